package session

import (
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

const (
	// longestPause cuts short the minutes in which a recorded agent did nothing.
	longestPause = 10 * time.Second
	topSpeed     = 32
)

// Player steps through a recording at its own pace, or a multiple of it.
type Player struct {
	Speed int

	session *Session
	playing bool
	timer   loop.Timer
}

// Playing is true until the player is stopped or reaches the end.
func (p *Player) Playing() bool { return p.playing }

// Stop leaves the selection where it is.
func (p *Player) Stop() {
	p.playing = false
	p.timer.Stop()
}

// Play starts at the selected row, or at the first if no call follows that.
func (p *Player) Play() {
	selection := p.session.Selection
	if p.session.Rows.Len() == 0 || selection.Row == nil {
		return
	}
	if selection.nearest(1, (*timeline.Row).IsCall) == nil {
		selection.GoTo(p.session.Rows.At(0))
	}
	selection.Follow = false
	p.scheduleNext()
}

// SetSpeed takes a multiple of the recorded pace, and keeps it within bounds.
func (p *Player) SetSpeed(speed int) {
	p.Speed = max(min(speed, topSpeed), 1)
	if p.playing {
		p.scheduleNext()
	}
}

func (p *Player) scheduleNext() {
	selection := p.session.Selection
	next := selection.nearest(1, func(*timeline.Row) bool { return true })
	if next == nil {
		p.Stop()
		return
	}
	p.playing = true
	pause := min(next.Time.Sub(selection.Row.Time), longestPause)
	p.timer.Set(p.session.loop, pause/time.Duration(p.Speed), func() {
		selection.set(next)
		p.scheduleNext()
	})
}
