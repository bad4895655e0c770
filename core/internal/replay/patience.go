package replay

import (
	"context"
	"time"
)

// An agent takes seconds between calls and a replay takes none, so it has to
// wait for what the agent never noticed waiting for.
const (
	requestWait = 15 * time.Second       // for a request to be answered
	effectWait  = 2 * time.Second        // for any other effect that is missing
	noteWait    = 500 * time.Millisecond // for a line whose absence is only noted
	pollEvery   = 50 * time.Millisecond
	// longestPoll is the most that one poll counts for, however long it took.
	longestPoll = 2 * pollEvery
	// slowest is how many times its length a wait can be stretched.
	slowest = 10
)

// patience is a wait that is counted in turns of the page, and not by the clock.
// On a busy machine the turns take longer, and so the wait does too.
type patience struct {
	left        time.Duration
	last, limit time.Time
}

func patienceOf(length time.Duration) *patience {
	return &patience{left: length, last: time.Now(), limit: time.Now().Add(slowest * length)}
}

// pause lets the page take a turn, and reports whether there was any patience left for that.
func (r *Runner) pause(ctx context.Context, p *patience) bool {
	if p.left <= 0 || time.Now().After(p.limit) || r.Archive.lacksAnswer() {
		return false
	}
	select {
	case <-time.After(pollEvery):
	case <-ctx.Done():
		return false
	}
	r.passFrames(ctx, 1)
	p.left -= min(time.Since(p.last), longestPoll)
	p.last = time.Now()
	return true
}
