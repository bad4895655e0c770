package steer

import (
	"context"
	"sync"
	"time"
)

// worker does, in order, what the CDP reader and the gate cannot wait for.
type worker struct {
	ctx context.Context
	// afterwards runs each time that the worker has been woken.
	afterwards func()
	// start starts the goroutine, which a workbench without tabs never needs.
	start   func()
	woken   chan struct{}
	working sync.WaitGroup

	mu     sync.Mutex
	chores []func(context.Context)
}

func newWorker(ctx context.Context, afterwards func()) *worker {
	w := &worker{ctx: ctx, afterwards: afterwards, woken: make(chan struct{}, 1)}
	w.start = sync.OnceFunc(func() { w.working.Go(w.work) })
	return w
}

func (w *worker) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *worker) do(chore func(context.Context)) {
	w.mu.Lock()
	w.chores = append(w.chores, chore)
	w.mu.Unlock()
	w.wake()
}

// catchUp returns once the chores so far are done.
func (w *worker) catchUp(ctx context.Context) error {
	w.start()
	done := make(chan struct{})
	w.do(func(context.Context) { close(done) })
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-w.ctx.Done():
		return context.Cause(w.ctx)
	}
}

// rest lets a chore wait for a while, unless there is more to do.
func (w *worker) rest(d time.Duration) {
	select {
	case <-time.After(d):
	case <-w.woken:
		w.wake()
	}
}

func (w *worker) work() {
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.woken:
		}
		w.mu.Lock()
		chores := w.chores
		w.chores = nil
		w.mu.Unlock()
		for _, chore := range chores {
			ctx, cancel := context.WithTimeout(w.ctx, glanceLimit)
			chore(ctx)
			cancel()
		}
		w.afterwards()
	}
}

func (w *worker) wait() { w.working.Wait() }
