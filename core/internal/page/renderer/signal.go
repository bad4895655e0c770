package renderer

import (
	"context"
	"sync"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
)

// Signal wakes those who wait for a change of state in a browser.
type Signal struct {
	ended <-chan struct{}

	mu      sync.Mutex
	changed chan struct{}
}

// NewSignal makes a signal whose waits all fail once ended is closed.
func NewSignal(ended <-chan struct{}) *Signal {
	return &Signal{ended: ended, changed: make(chan struct{})}
}

// Notify has every waiter test its condition again.
func (s *Signal) Notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// Until waits for a condition, which is tested with no lock held.
func (s *Signal) Until(ctx context.Context, done func() bool) error {
	for {
		// Taken before the test, so that a change just after it is not missed.
		changed := s.next()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-s.ended:
			return problem.Translate(cdp.ErrClosed)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
