package monitor

import (
	"context"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// signal wakes those who wait for something to happen in a tab.
type signal struct {
	mu      sync.Mutex
	changed chan struct{}
	closed  bool
}

// next returns a channel that is closed at the next notify.
func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

func (s *signal) notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *signal) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.notify()
}

func (s *signal) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

// await calls done at each change until it returns true.
func (s *signal) await(ctx context.Context, done func() bool) error {
	for {
		changed := s.next()
		if done() {
			return nil
		}
		if s.isClosed() {
			return fault.New(fault.NotFound, "The tab was closed.")
		}
		// A flood keeps changed ready, which must not outlast the context.
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
