package script

import (
	"time"
)

// Begin says that what starts from now on is the doing of the call with this id.
func Begin(callID int64) Call[None] { return call[None]("begin", args{"call": callID}) }

// Resume is Begin for a call that also waits for what the last action has started.
func Resume(callID int64) Call[None] {
	return call[None]("begin", args{"call": callID, "resumes": true})
}

// BeginScript says that the current call is about to run a script.
func BeginScript() Call[None] { return call[None]("beginScript", nil) }

// CatchUp does nothing. Its answer shows that all earlier calls have run.
func CatchUp() Call[None] { return call[None]("catchUp", nil) }

// Settled is what an action left behind in one document.
type Settled struct {
	// Pending is "work" or "animation" if the limit ran out on one.
	Pending string `json:"pending"`
	// Timer is the delay in ms of a timer that was too long to wait for.
	Timer int `json:"timer"`
	// Rejections are the browser's own objections to a form.
	Rejections  []string `json:"rejections"`
	Downloading bool     `json:"downloading"`
}

// Settle waits, up to a limit, for the requests, timers and animations that the action started.
func Settle(limit time.Duration) Call[Settled] {
	return call[Settled]("settle", args{"limit": limit.Milliseconds()})
}

// SettleRequest says how to end an action.
type SettleRequest struct {
	LimitMS int64 `json:"limit"`
	// Loading is true in a document that the action loaded.
	Loading bool `json:"loading"`
	// Quiet says that no input was sent, so an untouched page needs no frame.
	Quiet bool `json:"quiet"`
	// Read, if set, is the read that would follow.
	Read *ReadRequest `json:"read,omitzero"`
}

// SettledLines is Settled with the lines that were read then, if the page is small.
type SettledLines struct {
	Settled
	Lines *Lines `json:"lines"`
}

// SettleAndRead is Settle, ends the action and may read the page.
func SettleAndRead(request SettleRequest) Call[SettledLines] {
	return call[SettledLines]("settleAndRead", request)
}

// NextFrame waits until the page is next drawn.
func NextFrame() Call[None] { return call[None]("nextFrame", nil) }

// NextChange waits, up to a limit, until the document changes.
func NextChange(limit time.Duration) Call[None] {
	return call[None]("nextChange", args{"ms": limit.Milliseconds()})
}

// HasMutated tells whether the document has changed since Begin.
func HasMutated() Call[bool] { return call[bool]("hasMutated", nil) }

// Effects are what an action did that a diff does not show.
type Effects struct {
	Scrolled *Scrolled `json:"scrolled"`
	// Scroller is nil if it was the page that scrolled.
	Scroller  *Description  `json:"scroller"`
	Focus     *Description  `json:"focus"`
	Title     string        `json:"title"`
	Selection *SelectedText `json:"selection"`
	Format    *Format       `json:"format"`
	Looks     []Restyled    `json:"looks"`
	// MoreLooks counts the elements that Looks has no room for.
	MoreLooks int `json:"moreLooks"`
}

// SelectedText is the text that is selected now.
type SelectedText struct {
	// Text is its start.
	Text   string `json:"text"`
	Length int    `json:"length"`
}

// Format is what an editor switched on and off for a text or, if that is empty, at the caret.
type Format struct {
	Text string   `json:"text"`
	On   []string `json:"on"`
	Off  []string `json:"off"`
}

// Restyled is an element that looks different although no line of it has changed.
type Restyled struct {
	// Element is nil for the page as a whole.
	Element *Description `json:"element"`
	// Changes are empty for a canvas whose pixels cannot be read.
	Changes []string `json:"changes"`
}

// EffectsRequest chooses the Effects that take time to find.
type EffectsRequest struct {
	Scrolling bool `json:"scrolling"`
	// Wordless asks for the selection, formats and looks.
	Wordless bool `json:"wordless"`
}

// QuietEffects gives the action's Effects.
func QuietEffects(request EffectsRequest) Call[Effects] {
	return call[Effects]("quietEffects", request)
}

// ClearTimers cancels all of the page's timers.
func ClearTimers() Call[None] { return call[None]("clearTimers", nil) }
