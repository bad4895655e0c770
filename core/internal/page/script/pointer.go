package script

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// The problems that keep the pointer from an element.
const (
	Disabled = "disabled"
	Moving   = "moving"
	Covered  = "covered"
	Hidden   = "hidden"
)

// Aimed is a point that hits an element, or the problem that there is with it.
type Aimed struct {
	ax.Point
	Scrolled bool         `json:"scrolled"`
	Problem  string       `json:"problem"`
	Cover    *Description `json:"cover"`
	// Decoration is true when the cover is only a part of the field's own look.
	Decoration bool `json:"decoration"`
	// Parked is true of a control that is kept out of sight for screen readers.
	Parked bool `json:"parked"`
}

// AimRequest says what to check before input.
type AimRequest struct {
	Key Key `json:"id"`
	// Phrase, if set, is the words in the element to aim at.
	Phrase string `json:"phrase,omitzero"`
	// Enabled requires that the element is not disabled.
	Enabled bool `json:"enabled"`
	// Guarded arms the press guard, which blocks a press that misses the element.
	Guarded bool `json:"guarded"`
	// Steady watches for movement by script.
	Steady bool `json:"steady"`
	// Align, from 1 to 3, first scrolls the element into view in one of three ways.
	Align int `json:"align,omitzero"`
}

// Aim scrolls an element clear and finds a point that hits it.
func Aim(request AimRequest) Call[Aimed] { return call[Aimed]("aim", request) }

// FramePoint is a point on one side of an iframe.
type FramePoint struct {
	Frame Key `json:"id"`
	ax.Point
	// Inward maps from the parent into the frame; otherwise it is the other way.
	Inward  bool `json:"inward,omitzero"`
	Guarded bool `json:"guarded,omitzero"`
}

// ThroughFrame maps a point across the edge of an iframe. It runs in the iframe's parent.
func ThroughFrame(point FramePoint) Call[Aimed] { return call[Aimed]("throughFrame", point) }

// MiddleOf gives the middle of an element, or of a phrase in it. With reveal it scrolls there if need be.
func MiddleOf(key Key, phrase string, reveal bool) Call[ax.Point] {
	return call[ax.Point]("middleOf", args{"id": key, "phrase": phrase, "reveal": reveal})
}

// PhrasePlace is where a phrase is in an element's text.
type PhrasePlace struct {
	Shown bool `json:"shown"`
	// At is from the element's top left corner. It is nil if the phrase is all of the text.
	At *ax.Point `json:"at"`
}

// PlaceOfPhrase looks for a phrase in an element's text.
func PlaceOfPhrase(key Key, phrase string) Call[PhrasePlace] {
	return call[PhrasePlace]("placeOfPhrase", args{"id": key, "phrase": phrase})
}

// HasSelectedText tells whether any text is selected.
func HasSelectedText() Call[bool] { return call[bool]("hasSelectedText", nil) }

// Verdict is what the press guard saw of a press.
type Verdict string

// The verdicts.
const (
	Unseen    Verdict = ""
	Missed    Verdict = "missed"
	Pressed   Verdict = "pressed"
	Released  Verdict = "released"
	Unclicked Verdict = "unclicked"
)

// HeldPressLanded tells whether a press that is still held has landed, and if so ends the guard.
func HeldPressLanded() Call[bool] { return call[bool]("heldPressLanded", nil) }

// FocusParked gives a parked control the focus, which may bring it into sight.
func FocusParked(key Key) Call[None] { return call[None]("focusParked", about(key)) }

// ActivateParked clicks a control without the pointer, as a screen reader does.
func ActivateParked(key Key) Call[None] { return call[None]("activateParked", about(key)) }

// Disarm ends the press guard.
func Disarm() Call[Verdict] { return call[Verdict]("disarm", nil) }

// WasHovered tells whether the pointer reached the element.
func WasHovered(key Key) Call[bool] { return call[bool]("wasHovered", about(key)) }

// BeginDrag starts watching what a drag does to one of its two elements.
func BeginDrag(key Key) Call[None] { return call[None]("beginDrag", about(key)) }

// TookDrag tells whether the page took an HTML5 drag.
func TookDrag() Call[bool] { return call[bool]("tookDrag", nil) }

// Scrolled is how far a scroll got.
type Scrolled struct {
	Moved    int `json:"moved"`
	Position int `json:"position"`
	End      int `json:"end"`
	// Around is true when the element does not scroll but something around it did.
	Around bool `json:"around"`
	// Frame is the largest iframe of a document in which nothing scrolls.
	Frame Key `json:"frame"`
}

// ScrollSome scrolls an element or, with a zero key, the page's main scroller.
func ScrollSome(key Key, direction string, amount int) Call[Scrolled] {
	request := about(key)
	request["direction"] = direction
	request["amount"] = amount
	return call[Scrolled]("scrollSome", request)
}

// Reveal scrolls an element into view.
func Reveal(key Key) Call[None] { return call[None]("reveal", about(key)) }
