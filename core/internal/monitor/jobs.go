package monitor

import (
	"context"
	"sync"
)

// jobs is a set of goroutines. Unlike a sync.WaitGroup, it may be added to while
// it is waited for: the CDP reader starts jobs whenever Chrome speaks.
type jobs struct {
	mu      sync.Mutex
	running int
	// idle is closed when the last job ends.
	idle chan struct{}
}

func (j *jobs) start(job func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.running == 0 {
		j.idle = make(chan struct{})
	}
	j.running++
	go func() {
		defer j.done()
		job()
	}()
}

func (j *jobs) done() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.running--
	if j.running == 0 {
		close(j.idle)
	}
}

func (j *jobs) wait(ctx context.Context) {
	j.mu.Lock()
	idle := j.idle
	j.mu.Unlock()
	if idle == nil {
		return
	}
	select {
	case <-idle:
	case <-ctx.Done():
	}
}
