package page

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// leaveLimit bounds what is asked of a page or of Chrome before leaving it.
const leaveLimit = 2 * time.Second

func (b *Browser) newFilter() *monitor.BrowserFilter {
	// In the user's browser, a request of no tab in use is the user's own.
	return monitor.NewBrowserFilter(b.Conn, func(url string) bool { return !b.IsUsers() && b.config.Forbids(url) })
}

// Guard has the requests that match ruled on even if they get past their tab's own
// filter. In the user's browser it takes only documents, so as not to slow the user
// down, and an extension cannot have it. wait returns once it is in force.
func (b *Browser) Guard(patterns []monitor.Pattern) (wait func(context.Context) error) {
	hasDocuments := slices.ContainsFunc(patterns, func(p monitor.Pattern) bool { return p.Type == "" || p.Type == "Document" })
	switch {
	case !b.IsUsers():
		return b.filter.Cover(patterns)
	case b.Info.Kind == cdp.Attached && hasDocuments:
		return b.filter.Cover([]monitor.Pattern{{Type: "Document"}})
	}
	return b.filter.Cover(nil)
}

func (t *Tab) startMonitor() *monitor.Monitor {
	b := t.browser
	return b.config.Hub.Follow(monitor.Config{
		Conn:          b.Conn,
		BrowserFilter: b.filter,
		Sink:          t.sink,
		TopFrame:      t.TargetID(),
		NoScript:      b.config.NoSettleHook,
	})
}

// beforeClose keeps a tab that is about to close from sending what rules would stop.
// Chrome ends the tab's session before its pages unload.
func (t *Tab) beforeClose(ctx context.Context) {
	if !t.InUse() {
		return
	}
	t.Monitor.BlockHeld()
	if t.browser.IsUsers() {
		t.hush(ctx)
	}
}

func (t *Tab) hush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, leaveLimit)
	defer cancel()
	t.Monitor.Hush(ctx)
}

// beforeRelease blocks what a tab holds, and takes it out from under the rules.
func (t *Tab) beforeRelease() {
	t.Monitor.BlockHeld()
	t.Monitor.Release()
}

// beforeClose blocks what the tabs hold, which Chrome would send once the connection
// ends. If the browser ends with it, their pages send nothing on their way out either.
func (b *Browser) beforeClose() {
	ctx, cancel := context.WithTimeout(context.Background(), leaveLimit)
	defer cancel()
	var tabs sync.WaitGroup
	for _, t := range b.Tabs() {
		if !t.InUse() {
			continue
		}
		tabs.Go(func() {
			t.Monitor.BlockHeld()
			if !b.IsUsers() {
				t.hush(ctx)
			}
		})
	}
	tabs.Wait()
	// Once this is answered, Chrome has read all that was sent before it.
	_ = wire.Do(ctx, wire.Session{Conn: b.Conn}, browser.GetVersion, wire.None{})
}
