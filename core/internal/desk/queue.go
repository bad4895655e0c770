package desk

import (
	"context"
	"slices"
	"sync"
)

// Queue is a lock that is granted in the order it was asked for.
type Queue struct {
	mu      sync.Mutex
	waiting []*Place
}

// Place is a place in a queue.
type Place struct {
	queue *Queue
	turn  chan struct{}
}

// Join takes the last place.
func (q *Queue) Join() *Place {
	p := &Place{queue: q, turn: make(chan struct{})}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, p)
	if len(q.waiting) == 1 {
		close(p.turn)
	}
	return p
}

// Wait returns when the place is the first.
func (p *Place) Wait(ctx context.Context) error {
	select {
	case <-p.turn:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Leave gives up the place, whether or not its turn has come. It may be called
// twice, and on nil.
func (p *Place) Leave() {
	if p == nil {
		return
	}
	q := p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, p)
	if i < 0 {
		return
	}
	q.waiting = slices.Delete(q.waiting, i, i+1)
	if i == 0 && len(q.waiting) > 0 {
		close(q.waiting[0].turn)
	}
}
