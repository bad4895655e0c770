package engine

import (
	"context"
	"slices"
	"sync"
)

// queue is a lock that is granted in the order it was asked for.
type queue struct {
	mu      sync.Mutex
	waiting []*place
}

// place is a place in a queue.
type place struct {
	queue *queue
	turn  chan struct{}
}

func (q *queue) join() *place {
	p := &place{queue: q, turn: make(chan struct{})}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting = append(q.waiting, p); len(q.waiting) == 1 {
		close(p.turn)
	}
	return p
}

func (p *place) wait(ctx context.Context) error {
	select {
	case <-p.turn:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// leave gives up the place, whether or not its turn has come. It may be called
// twice, and on nil.
func (p *place) leave() {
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
	if q.waiting = slices.Delete(q.waiting, i, i+1); i == 0 && len(q.waiting) > 0 {
		close(q.waiting[0].turn)
	}
}
