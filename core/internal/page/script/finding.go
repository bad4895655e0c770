package script

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Description is an element as its own document knows it.
type Description struct {
	Key  Key    `json:"id"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Context is its row, or other text that tells it from its namesakes.
	Context string             `json:"context"`
	Box     recordings.Box     `json:"box"`
	Locator recordings.Locator `json:"locator"`
	Shown   bool               `json:"shown"`
	// Origin is that of its frame.
	Origin string `json:"origin"`
	// Secret is the kind of secret that a field takes, if any, and Params are
	// the names that the field's value may be sent under.
	Secret string   `json:"secret"`
	Params []string `json:"params"`
	// Entered is what such a field holds already. It is for the redactor alone.
	Entered string `json:"entered"`
	// Submit is the name of the button that submits its form.
	Submit string `json:"submit"`
	// Inside is the control that it is a part of, or the label of.
	Inside *Control `json:"inside"`
	// Caret is set only by DescribeFocused.
	Caret Caret `json:"caret"`
}

// Control names something that an input can set off.
type Control struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

// Describe describes an element.
func Describe(key Key) Call[Description] { return call[Description]("describe", about(key)) }

// DescribeFocused describes the element with the focus. Its key is zero if there is none.
func DescribeFocused() Call[Description] { return call[Description]("describeFocused", nil) }

// Wanted is an element to describe, and the input whose Receiver is wanted too, if any.
type Wanted struct {
	Key   Key    `json:"id"`
	Input *Input `json:"input"`
}

// Described answers a Wanted. Element is nil if the element has gone.
type Described struct {
	Element  *Description `json:"element"`
	Receiver *Receiver    `json:"receiver"`
	Unique   []string     `json:"unique"`
}

// DescribeAll describes several elements at once and, with unique, gives their UniqueTargets too.
func DescribeAll(wanted []Wanted, unique bool) Call[[]Described] {
	return longCall[[]Described]("describeAll", args{"wanted": wanted, "unique": unique})
}

// Matches are the best matches of a target in one document.
type Matches struct {
	// Rank is lower for a closer kind of match.
	Rank  int `json:"rank"`
	Total int `json:"total"`
	// Found has the first few.
	Found []Description `json:"found"`
}

// Find looks for a role, text or CSS target.
func Find(wanted ax.Target) Call[Matches] { return longCall[Matches]("find", wanted) }

// UniqueTargets gives, for each element, the targets that match it alone in its document.
func UniqueTargets(keys []Key) Call[[][]string] { return longCall[[][]string]("uniqueTargets", keys) }

// AnyMatches says of each target whether it matches anything in a document.
func AnyMatches(targets []ax.Target) Call[[]bool] { return longCall[[]bool]("anyMatches", targets) }

// FindAt describes the element at a point, or the control that it is part of.
func FindAt(at ax.Point) Call[Description] { return call[Description]("findAt", at) }

// MarkupOf gives the start of an element's HTML, without secret values.
func MarkupOf(key Key) Call[string] { return call[string]("markupOf", about(key)) }
