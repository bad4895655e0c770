package host

import (
	"sync"
	"time"
)

// startGrace gives whoever started a background workbench the time to connect.
const startGrace = 10 * time.Second

// presence counts the agents and viewers that keep a workbench alive.
type presence struct {
	mu      sync.Mutex
	all     int
	viewers int
	linger  time.Duration
	timer   *time.Timer
}

// whenUnused calls end once nobody has been present for linger, and inUse has no objection.
func (p *presence) whenUnused(linger time.Duration, inUse func() bool, end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.linger = linger
	p.timer = time.AfterFunc(max(linger, startGrace), func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		switch {
		case p.all > 0 || p.timer == nil:
		case inUse():
			p.timer.Reset(max(linger, time.Second))
		default:
			end()
		}
	})
}

func (p *presence) enter(viewer bool) (leave func()) {
	count := func(n int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.all += n
		if viewer {
			p.viewers += n
		}
		if p.all == 0 && p.timer != nil {
			p.timer.Reset(p.linger)
		}
	}
	count(1)
	return sync.OnceFunc(func() { count(-1) })
}

func (p *presence) viewing() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.viewers
}

func (p *presence) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}
