// Package loop lets the parts of the screen use Bubble Tea's update loop: to send
// the terminal something, to work in the background and to set a timer.
package loop

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Result is what background work or a timer hands back. It runs on the update
// loop, so it may change the screen's state.
type Result func()

// Clock is the screen's only source of time. Tests bring their own.
type Clock interface {
	Now() time.Time
	// After returns a command that yields then after d.
	After(d time.Duration, then Result) tea.Cmd
}

// RealClock is the Clock of a running program.
type RealClock struct{}

// Now is the time of day.
func (RealClock) Now() time.Time { return time.Now() }

// After waits on a real timer.
func (RealClock) After(d time.Duration, then Result) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return then })
}

// Loop collects the commands of one update.
type Loop struct {
	clock  Clock
	ctx    context.Context
	cancel func()
	// working is read-locked by each piece of background work, so that Close can wait.
	working sync.RWMutex
	pending []tea.Cmd
}

// New makes a loop whose background work ends with ctx.
func New(ctx context.Context, clock Clock) *Loop {
	ctx, cancel := context.WithCancel(ctx)
	return &Loop{clock: clock, ctx: ctx, cancel: cancel}
}

// Close stops the background work and waits for it.
func (l *Loop) Close() {
	l.cancel()
	l.working.Lock()
	defer l.working.Unlock()
	l.pending = nil
}

// Now is the time by the loop's clock.
func (l *Loop) Now() time.Time { return l.clock.Now() }

// Run has Bubble Tea run a command after this update.
func (l *Loop) Run(cmd tea.Cmd) { l.pending = append(l.pending, cmd) }

// Flush hands over the commands that have been collected.
func (l *Loop) Flush() tea.Cmd {
	cmds := l.pending
	l.pending = nil
	return tea.Batch(cmds...)
}

// Go does work off the update loop. The work must not touch the screen's state,
// but the Result that it returns may.
func (l *Loop) Go(work func(context.Context) Result) {
	l.Run(func() tea.Msg {
		l.working.RLock()
		defer l.working.RUnlock()
		if l.ctx.Err() != nil {
			return nil
		}
		return work(l.ctx)
	})
}

// After runs then on the update loop once d has passed.
func (l *Loop) After(d time.Duration, then Result) { l.Run(l.clock.After(d, then)) }

// Timer is a timer that can be set again, which cancels what it was set for.
type Timer struct{ generation int }

// Set runs then after d, unless the timer is set again or stopped first.
func (t *Timer) Set(l *Loop, d time.Duration, then Result) {
	t.Stop()
	generation := t.generation
	l.After(d, func() {
		if t.generation == generation {
			then()
		}
	})
}

// Stop cancels what the timer was set for.
func (t *Timer) Stop() { t.generation++ }
