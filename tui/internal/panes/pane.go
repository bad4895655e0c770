// Package panes has the panes and overlays, and the Deck that lays them out.
//
// A pane is one file, with a Spec and a type that implements Pane, and one line
// in Table. Its tab, number key, place in the layout, own keys, help, mouse,
// filter, share in the search and copying all follow from that.
package panes

import (
	"image"

	"github.com/pitwall-dev/pitwall/tui/internal/commands"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/live"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/terminal"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Table lists every pane and overlay. The calls come first, and the other panes
// are numbered in this order.
func Table() []Spec {
	return []Spec{
		callsSpec(),
		callSpec(),
		pageSpec(),
		diffSpec(),
		networkSpec(),
		consoleSpec(),
		cortexSpec(),
		screenSpec(),
		welcomeSpec(),
		helpSpec(),
		compareSpec(),
		reportSpec(),
		notesSpec(),
		problemsSpec(),
	}
}

// Place is where a pane goes in a large terminal. In a small one, the panes
// beside the calls are all tabs of one frame.
type Place int

// The places.
const (
	// Main is a tab of the large frame beside the calls.
	Main Place = iota
	// Side is a small frame of its own, below the main one.
	Side
	// UnderCalls is below the calls in a tall terminal, and otherwise Main.
	UnderCalls
	// Timeline is the place of the calls.
	Timeline
	// Welcome takes the place of all the panes until the first agent connects.
	Welcome
	// Overlay takes the place of all the panes until it is closed.
	Overlay
	// BriefOverlay is only as high as its rows, and leaves the panes in view above it.
	BriefOverlay
)

func (p Place) isOverlay() bool { return p == Overlay || p == BriefOverlay }

// Spec describes a pane.
type Spec struct {
	Name  string
	Place Place
	// New makes the pane for one session.
	New func(*Deck) Pane

	// Key opens an overlay, if it is set. The deck gives it its condition and its action.
	Key keys.Binding
	// Opens says that enter opens what is under the cursor.
	Opens bool
	// NoFilter is for a pane that has no rows to filter.
	NoFilter bool
	// ScrollsCalls says that scrolling the pane moves through the calls, one at a time.
	ScrollsCalls bool
	// Problems counts those of one call that the pane shows, for its tab. It may be nil.
	Problems func(call *timeline.Row) int
	// Wants is how many rows a side pane could fill at a call. It may be nil.
	Wants func(call *timeline.Row) int
	// Mentions lets a search of the run find what the pane shows. It may be nil.
	Mentions session.Matcher
}

// Pane is the content of a frame, and the user's place in it. Embedding a List
// gives all but Draw.
type Pane interface {
	// Draw returns the rows in view. It may add to the box around them.
	Draw(room Room, box *draw.Box) []draw.Line
	// Scroll moves the cursor, or the view if there is no cursor.
	Scroll(by int)
	// Click takes a cell counted from the top left of the rows, and reports
	// whether that was the entry under the cursor.
	Click(at image.Point) (onCursor bool)
	// Open opens the entry under the cursor.
	Open()
	// Reset forgets the user's place. With keepCursor, a pane that has a cursor keeps it.
	Reset(keepCursor bool)
	Filter() string
	SetFilter(text string)
	// Copy returns the lines for the clipboard, if there are any.
	Copy() []string
	// Keys are the pane's own. They apply while it has the keyboard.
	Keys() []keys.Binding
}

// Room is where a pane is drawn: the inside of its frame, in cells of the screen.
type Room struct {
	image.Rectangle
	Focused bool
	// Sought are the words of the search of the run, for the pane to point out.
	Sought []string
}

// TextWidth leaves a margin on both sides.
func (r Room) TextWidth() int { return r.Dx() - 2 }

// Services are the parts of the screen that all sessions share.
type Services struct {
	Loop     *loop.Loop
	Terminal *terminal.Terminal
	Flash    *dialog.Flash
	Prompts  *dialog.Prompts
	Commands *commands.Sender
	Frames   *live.Feed
	Getenv   func(string) string
	// Clipboard puts text on the system's clipboard.
	Clipboard func(text string) error
	// KeyTable returns the whole key table.
	KeyTable func() keys.Table
	// Touring is true in the demo, whose tour tells the user what to do.
	Touring bool
	// Connect and LastRun are what the welcome offers. LastRun may be nil.
	Connect []Snippet
	LastRun draw.Line
}
