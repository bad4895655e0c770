package replay

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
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
)

// patience is a wait of a given length, in turns of the page.
type patience struct {
	turns  *timeouts.Patience
	length time.Duration
}

func patienceOf(length time.Duration) *patience {
	return &patience{turns: timeouts.NewPatience(longestPoll), length: length}
}

// pause lets the page take a turn, and reports whether there was any patience left for that.
func (r *Runner) pause(ctx context.Context, p *patience) bool {
	if p.turns.Outlasts(p.length) || r.Archive.lacksAnswer() {
		return false
	}
	select {
	case <-time.After(pollEvery):
	case <-ctx.Done():
		return false
	}
	r.passFrames(ctx, 1)
	return true
}
