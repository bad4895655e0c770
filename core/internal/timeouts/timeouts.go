// Package timeouts holds the waits that a call sits through before it gives up.
// They travel in the call's context, so that a test can shorten them for one
// call on a workbench that other tests use too.
package timeouts

import (
	"context"
	"math"
	"time"
)

// Set is one value for each wait.
type Set struct {
	// Appear is how long a target gets to appear when the call gives no timeout.
	Appear time.Duration
	// Ready is how long an element gets to become enabled, shown and uncovered.
	Ready time.Duration
	// Hung is how long a page's script may keep its renderer from answering.
	Hung time.Duration
	// ReplayElement is how long a replay waits for an element to be there.
	ReplayElement time.Duration
	// Picture is how long a call's picture may take. With zero, the call gets none.
	Picture time.Duration

	// slowdown is what Stretch multiplies by, if it is set.
	slowdown float64
}

// Stretch returns a limit as it holds for this call. See Unattended.
func (s Set) Stretch(limit time.Duration) time.Duration {
	// A wait that is bound to fail sits through all of it.
	const mostAdded = time.Minute
	return min(time.Duration(float64(limit)*max(s.slowdown, 1)), limit+mostAdded)
}

// Default returns the waits of every call outside tests.
func Default() Set {
	return Set{
		Appear:        time.Second,
		Ready:         1500 * time.Millisecond,
		Hung:          4 * time.Second,
		ReplayElement: 5 * time.Second,
		Picture:       10 * time.Second,
	}
}

type key struct{}

// With returns a context whose calls use set.
func With(ctx context.Context, set Set) context.Context {
	return context.WithValue(ctx, key{}, set)
}

// Of returns the waits of the call that ctx belongs to.
func Of(ctx context.Context) Set {
	set, ok := ctx.Value(key{}).(Set)
	if !ok {
		return Default()
	}
	return set
}

// Patient is for steps that have worked before and have no agent to try them again.
// They get the time that a busy machine may need.
func Patient(ctx context.Context) context.Context {
	waits := Of(ctx)
	waits.Ready = max(waits.Ready, waits.ReplayElement)
	waits.Hung = max(waits.Hung, 4*waits.ReplayElement)
	return With(ctx, waits)
}

// Unattended is Patient for a replay's call. No client will give up on it, so its
// limits also stretch by as much as the machine is overloaded.
func Unattended(ctx context.Context) context.Context {
	waits := Of(Patient(ctx))
	now, lately := slowdowns(loadAverage(), cores())
	waits.slowdown = math.Round(max(now, lately))
	return With(ctx, waits)
}
