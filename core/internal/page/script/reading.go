package script

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Cause is what made a change, as js/causes.js numbers it. Above zero it is a call's id.
type Cause int64

// The causes that are not calls.
const (
	CausedByBackground Cause = -2
	CausedByLoad       Cause = 0
)

// Lines is one document's part of a snapshot.
type Lines struct {
	URL    string `json:"url"`
	Title  string `json:"title"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// PDFs are the addresses of those that the document is or embeds.
	PDFs []string `json:"pdfs"`
	// Doubtful counts the elements that TakeDoubtful would give.
	Doubtful int `json:"doubtful"`
	// Order has the key and then the depth of every line.
	Order []int `json:"order"`
	// Changed has the lines that differ from the version that was asked about.
	Changed []Line `json:"changed"`
	Version int    `json:"version"`
	// Partial is true when a budget left some of the document unread.
	Partial bool   `json:"partial"`
	Unread  Unread `json:"unread"`
	// Blank says why there are no lines.
	Blank         ax.Blank      `json:"blank"`
	RemovedUnread int           `json:"removedUnread"`
	Toasts        []Toast       `json:"toasts"`
	Causes        map[Key]Cause `json:"causes"`
}

// Line is one line of a snapshot.
type Line struct {
	Key Key `json:"key"`
	ax.Node
}

// Unread counts what a partial read left out.
type Unread struct {
	Controls int `json:"controls"`
	Rows     int `json:"rows"`
}

// Toast is a message that came and went between two reads.
type Toast struct {
	ax.Node
	Cause Cause `json:"cause"`
}

// ReadRequest says how to bring the baseline up to date.
type ReadRequest struct {
	// Since is the version of the lines that the caller has.
	Since int `json:"since"`
	// Allowance, if set, starts afresh and reads that many lines beyond the viewport.
	Allowance int `json:"allowance,omitzero"`
	// TextCounts has text count towards the allowance.
	TextCounts bool `json:"textCounts,omitzero"`
	// Adopt takes what has scrolled into view into the baseline.
	Adopt bool `json:"adopt,omitzero"`
}

// Read moves the document's baseline to how it is now.
func Read(request ReadRequest) Call[Lines] { return call[Lines]("read", request) }

// LookRequest narrows a Look.
type LookRequest struct {
	Root     Key    `json:"id,omitzero"`
	Query    string `json:"query"`
	Viewport bool   `json:"viewport"`
}

// Look reads without a budget and leaves the baseline where it is.
func Look(request LookRequest) Call[Lines] { return longCall[Lines]("look", request) }

// ShowsText tells whether the document shows the text, in any letter case.
func ShowsText(text string) Call[bool] { return longCall[bool]("showsText", args{"text": text}) }

// TakesInput is false while Chrome drops the input to a document that has not painted yet.
func TakesInput() Call[bool] { return call[bool]("takesInput", nil) }

// ShownFrames lists the visible iframes.
func ShownFrames() Call[[]Key] { return call[[]Key]("shownFrames", nil) }

// WithInternals lists the custom elements whose role only Chrome knows.
func WithInternals() Call[[]Key] { return call[[]Key]("withInternals", nil) }

// AdoptInternals passes on Chrome's role and name of an element, and tells whether they were news.
func AdoptInternals(key Key, role, name string) Call[bool] {
	return call[bool]("adoptInternals", args{"id": key, "role": role, "name": name})
}
