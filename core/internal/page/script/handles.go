package script

import (
	"fmt"
)

// These scripts deal in DOM nodes and other handles, which cannot pass through a Call.

// NodeOf is an expression whose value is the element itself.
func NodeOf(key Key) string { return fmt.Sprintf("pitwall.byID(%d)", key) }

const (
	// TakeDoubtful is an expression for the elements that may hide a closed shadow root or ElementInternals.
	TakeDoubtful = "pitwall.takeDoubtful()"
	// AdoptRoot is a function to call on a closed shadow root, so that reads go into it.
	AdoptRoot = "function () { pitwall.adoptRoot(this) }"
	// PickNode is a function to call on a node that the human picked. It gives
	// the element's key, or zero in any frame but the node's own.
	PickNode = "function () { return pitwall.pickNode(this) }"

	// FocusScore is an expression that is highest in the tab that the user has in front.
	FocusScore = `2 * document.hasFocus() + (document.visibilityState === "visible")`
	// Nothing is an expression that only shows whether the page's thread is free.
	Nothing = "0"

	// NewParts is an expression for a list in which the parts of a value gather.
	NewParts = "[]"
	// AddPart is a function to call on that list with each part.
	AddPart = "function (part) { this.push(part) }"
)

// PageData is the argument of JoinParts.
type PageData struct {
	Key string `json:"key"`
	// Kind is text, json or binary.
	Kind string `json:"kind"`
	Size int    `json:"size"`
}

// JoinParts is a function to call on the list of parts. It hands the whole value to the page.
func (s Sources) JoinParts() string {
	return "function (request) { (" + s.Data + ")(this, request) }"
}
