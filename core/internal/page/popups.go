package page

import (
	"context"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
)

// popups are the tabs that a tab has asked for, and those that have opened.
type popups struct {
	mu      sync.Mutex
	asked   int
	lastURL string
	opened  []*Tab
}

func (p *popups) ask(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked++
	p.lastURL = address
}

func (p *popups) add(t *Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.opened = append(p.opened, t)
}

func (p *popups) countAsked() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.asked
}

// arrived is false while a popup that was asked for since countAsked gave before has not opened.
func (p *popups) arrived(before int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.asked == before || len(p.opened) > 0
}

func (p *popups) lastIsOnTheWeb() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.HasPrefix(p.lastURL, "http")
}

// Popups returns the tabs that this one has opened since it was last called.
func (t *Tab) Popups() []*Tab {
	t.popups.mu.Lock()
	defer t.popups.mu.Unlock()
	opened := t.popups.opened
	t.popups.opened = nil
	return opened
}

// AwaitFirstPage waits until a popup shows what it was opened for.
func (t *Tab) AwaitFirstPage(ctx context.Context) error {
	limit := settleLimit / 2 // one that its opener writes into never navigates
	if t.Opener() != nil && t.Opener().popups.lastIsOnTheWeb() {
		limit = parseLimit
	}
	t.page.Briefly(ctx, limit, func() bool {
		main := t.page.Frames.Main()
		return main.Commits > 0 || main.Navigation != renderer.Idle
	})
	opening := &Action{tab: t, Mark: t.Monitor.Mark()}
	_, err := opening.Settle(ctx)
	return err
}
