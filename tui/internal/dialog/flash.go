package dialog

import (
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// Flash is a passing message in the status line.
type Flash struct {
	loop  *loop.Loop
	line  draw.Line
	timer loop.Timer
	// hold is the one that the message is about, or zero.
	hold int64
}

// NewFlash has no message yet.
func NewFlash(l *loop.Loop) *Flash { return &Flash{loop: l} }

// Line is the message, or nil.
func (f *Flash) Line() draw.Line { return f.line }

// Clear takes the message away.
func (f *Flash) Clear() { f.line = nil }

// Success says that something was done.
func (f *Flash) Success(text string) {
	f.show(draw.Line{draw.Good.Span("✓ "), draw.Text.Span(text)}, 4*time.Second)
}

// Lasting is Success for something that the user may need to copy. It stays until the next key.
func (f *Flash) Lasting(text string) {
	f.Success(text)
	f.timer.Stop()
}

// Decided is Success for what came of a hold.
func (f *Flash) Decided(hold int64, text string) {
	f.Success(text)
	f.hold = hold
}

// MakeWayFor takes away a message about another hold, which would seem to be about this one.
func (f *Flash) MakeWayFor(hold int64) {
	if f.hold != 0 && f.hold != hold {
		f.Clear()
	}
}

// Note says something that is neither a success nor a failure.
func (f *Flash) Note(text string) {
	f.show(draw.Line{draw.Dim.Span("· "), draw.Text.Span(text)}, 6*time.Second)
}

// Error says that something failed.
func (f *Flash) Error(err error) { f.show(draw.Bad.Line("✗ "+err.Error()), 15*time.Second) }

func (f *Flash) show(line draw.Line, d time.Duration) {
	f.line = line
	f.hold = 0
	f.timer.Set(f.loop, d, f.Clear)
}
