package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// launchTimeout stays under the minute after which clients abandon a call.
const launchTimeout = 45 * time.Second

// Browser returns the browser, or nil while there is none.
func (e *Engine) Browser() *page.Browser {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.browser
}

func (e *Engine) lockBrowser(ctx context.Context) (unlock func(), err error) {
	select {
	case e.launching <- struct{}{}:
		return func() { <-e.launching }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// NeedBrowser returns the browser, starting it if there is none.
func (e *Engine) NeedBrowser(ctx context.Context) (*page.Browser, error) {
	if b := e.Browser(); b != nil {
		return b, nil
	}
	unlock, err := e.lockBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if b := e.Browser(); b != nil || e.ctx.Err() != nil {
		return b, context.Cause(e.ctx)
	}
	limited, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	b, err := e.launch(limited)
	if ctx.Err() != nil && err != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fault.New(fault.BrowserUnavailable, "%s.", strings.TrimSuffix(err.Error(), "."))
	}
	e.mu.Lock()
	e.browser = b
	e.mu.Unlock()
	for _, note := range b.Info.Notes {
		e.Notify("", "info", note)
	}
	e.logState()
	e.workers.Go(func() {
		<-b.Done()
		e.noteIfGone(b)
	})
	return b, nil
}

// noteIfGone forgets a browser whose connection has ended by itself.
func (e *Engine) noteIfGone(b *page.Browser) {
	select {
	case <-b.Done():
	default:
		return
	}
	// The next one must not start before this one has let go of its profile.
	unlock, _ := e.lockBrowser(context.Background())
	defer unlock()
	if e.forget(b, nil, "The browser went away") {
		e.Notify("", "error", "The browser went away. The next call starts it again.")
		_ = b.Close() // only its leftovers remain
	}
}

func (e *Engine) launch(ctx context.Context) (*page.Browser, error) {
	chrome, err := cdp.Open(ctx, fenced(e.config.Browser, e.config.Gate.AllowOrigins))
	if err != nil {
		return nil, err
	}
	b, err := page.New(ctx, chrome, page.Config{
		Names: &e.names, Hub: e.hub, Downloads: e.Downloads, NoSettleHook: e.config.NoSettleHook,
		Forbids: e.steering.forbids, Adopt: e.adopt, Closed: e.tabClosed,
		Prepare: func(t *page.Tab) {
			e.tab(t).unplug()
			e.steering.prepare(e.tab(t))
			e.tab(t).fitToOwner()
		},
		Event: func(t *page.Tab, event cdp.Event) { e.steering.see(t, event) },
	})
	if err == nil {
		err = e.steering.guard(b)(ctx)
	}
	if err != nil {
		_ = chrome.Close() // err is the news
	}
	return b, err
}

// CloseBrowser ends the browser, or lets go of an attached one. Agents other
// than by, which may be nil, learn of it at their next call.
func (e *Engine) CloseBrowser(ctx context.Context, by *Agent) error {
	unlock, err := e.lockBrowser(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if b := e.Browser(); b != nil && e.forget(b, by, "The browser was closed") {
		return b.Close()
	}
	return nil
}

// forget drops a browser with its tabs, and reports whether it was the current one.
func (e *Engine) forget(b *page.Browser, by *Agent, how string) bool {
	e.mu.Lock()
	if e.browser != b {
		e.mu.Unlock()
		return false
	}
	for _, a := range e.agents {
		if a != by && len(a.tabs) > 0 {
			a.lost = lostMessage(how, a.tabs, b.Info.Kind == cdp.Launched && e.config.Browser.UserDataDir == "")
			if b.IsUsers() {
				a.lost += " If only the connection dropped, virtual_desk lists those tabs under new ids."
			}
		}
		a.tabs, a.browserContext = nil, ""
	}
	e.browser = nil
	clear(e.tabs)
	e.mu.Unlock()
	e.logState()
	return true
}

func lostMessage(how string, tabs []*Tab, cookiesToo bool) string {
	var names []string
	for _, t := range tabs[max(0, len(tabs)-5):] {
		names = append(names, t.ID+" "+ax.Plain(ax.Clip(t.Status().URL, 100)))
	}
	lost := "all refs"
	if cookiesToo {
		lost = "all refs, cookies and sign-ins"
	}
	return fmt.Sprintf("%s. Lost: your tabs (%s), %s. Navigate to start again.", how, strings.Join(names, ", "), lost)
}

// takeLoss returns, once, the news that the agent's browser is gone.
func (a *Agent) takeLoss() error {
	e := a.engine
	if b := e.Browser(); b != nil {
		e.noteIfGone(b)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if a.lost == "" {
		return nil
	}
	defer func() { a.lost = "" }()
	return fault.New(fault.BrowserRestarted, "%s", a.lost)
}

func describeBrowser(info cdp.Info) string {
	text := fmt.Sprintf("%s, %s", info.Product, info.Kind)
	if info.Headless {
		text += ", headless"
	}
	return text
}
