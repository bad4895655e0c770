// Package renderer is the ground that the other parts of a tab stand on. It
// knows the tab's sessions, frames and documents, sends them commands and
// script calls, and ends a wait when the page can no longer answer.
//
// Each type here has its own lock, and none is held while waiting. Methods that
// take a CDP event run on the CDP reader.
package renderer

import (
	"context"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// Config is what a Page is made from.
type Config struct {
	// ID is the tab's name, such as t1.
	ID     string
	Target target.ID
	Chrome *cdp.Browser
	// Sources are the page scripts.
	Sources script.Sources
	Refs    *ax.Refs
	// Changes is notified when the state of any of the browser's tabs has changed.
	Changes *Signal
	// DocumentNumbers is shared by the browser's tabs.
	DocumentNumbers *atomic.Int64
	// Forbids reports whether a page of this origin must not be read or acted on.
	Forbids func(origin string) bool
}

// Page is what a tab shows.
type Page struct {
	Config
	// Monitor is set when the tab comes into use.
	Monitor *monitor.Monitor

	Sessions *Sessions
	Frames   *Frames
	Health   *Health
	Watchdog *Watchdog

	// OpenedHere is true of a tab that Pitwall opened itself.
	OpenedHere atomic.Bool
	// Opener is the page in use that opened this one, if any.
	Opener atomic.Pointer[Page]
	// CurrentCall is the id of the call that is acting on the page, or zero.
	CurrentCall atomic.Int64

	touches atomic.Int64
}

// New makes the page of a tab that has just been noticed.
func New(config Config) *Page {
	p := &Page{Config: config, Sessions: &Sessions{}}
	p.Frames = newFrames(p)
	p.Watchdog = newWatchdog(p)
	p.Health = newHealth(p)
	return p
}

// Status is what is known of a tab without asking it.
type Status struct {
	URL, Title string
	// Readiness is loading, interactive, complete, crashed, hung or closed.
	Readiness string
	Dialog    *Dialog
	// Document changes with each new document in the main frame.
	Document int
	// Navigating is the address of a navigation that has not arrived yet.
	Navigating string
	// Touches counts the input, scripts and navigations sent to the tab.
	Touches int
}

// The values of Readiness.
const (
	Loading     = "loading"
	Interactive = "interactive"
	Complete    = "complete"
	Crashed     = "crashed"
	Hung        = "hung"
	Closed      = "closed"
)

// Status returns the page's cached state.
func (p *Page) Status() Status {
	main := p.Frames.Main()
	status := Status{
		URL:        main.URL,
		Title:      main.Title,
		Readiness:  main.Readiness,
		Dialog:     p.Health.Dialog(),
		Document:   main.Commits,
		Navigating: main.Navigating(),
		Touches:    p.Touches(),
	}
	switch {
	case p.Health.IsClosed():
		status.Readiness = Closed
	case p.Health.HasCrashed():
		status.Readiness = Crashed
	case p.Watchdog.IsHung():
		status.Readiness = Hung
	}
	return status
}

// Touch notes that something was sent that may have changed the page.
func (p *Page) Touch() { p.touches.Add(1) }

// Touches counts the calls of Touch.
func (p *Page) Touches() int { return int(p.touches.Load()) }

// loadingCall is the call that a new document is put down to: the one acting on
// the page or, for a popup, on its opener.
func (p *Page) loadingCall() int64 {
	call := p.CurrentCall.Load()
	opener := p.Opener.Load()
	if call == 0 && opener != nil {
		return opener.CurrentCall.Load()
	}
	return call
}

// Obstacle is the error for a page that cannot run anything now, or nil.
func (p *Page) Obstacle() error {
	if err := p.Health.Err(); err != nil {
		return err
	}
	return p.checkOrigin()
}

// checkOrigin fails for a page outside the allowlist. In the user's browser a
// new tab's first page can get there.
func (p *Page) checkOrigin() error {
	origin := WebOrigin(p.Frames.Main().Origin)
	if origin != "" && p.Forbids(origin) {
		return problem.OriginNotAllowed(p.ID, origin)
	}
	return nil
}

// WebOrigin is the scheme and host of an address, or "" if it is not on a site.
func WebOrigin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// IsReaction is true of an error that only shows the page reacting to input: it
// navigated, opened a dialog or closed before it could answer.
func (p *Page) IsReaction(err error) bool {
	if err == nil {
		return false
	}
	return problem.IsDocumentGone(err) || fault.CodeOf(err) == fault.DialogOpen || p.Health.IsClosed()
}

// UnlessReaction returns err, or nil if it is a reaction.
func (p *Page) UnlessReaction(err error) error {
	if p.IsReaction(err) {
		return nil
	}
	return err
}

// Deliver waits for input that has been sent. Input that the page reacts to has
// arrived although it is never acknowledged; interrupted then says that the
// page cannot be asked more.
func (p *Page) Deliver(ctx context.Context, sent ...*cdp.Pending) (interrupted bool, err error) {
	p.Touch()
	for _, command := range sent {
		if err := p.Session().Wait(ctx, command); err != nil {
			return p.IsReaction(err), p.UnlessReaction(err)
		}
	}
	return false, nil
}

// Main returns the main frame's document, waiting if it is between two.
func (p *Page) Main(ctx context.Context) (*Document, error) {
	var main *Document
	var obstacle error
	err := p.Changes.Until(ctx, func() bool {
		main = p.Frames.Main().Document
		obstacle = p.Health.Err()
		return main != nil || obstacle != nil
	})
	if obstacle != nil {
		return nil, obstacle
	}
	if err != nil {
		return nil, err
	}
	return main, p.checkOrigin()
}

// ShownDocuments lists the main document and those of all visible frames.
func (p *Page) ShownDocuments(ctx context.Context) ([]*Document, error) {
	main, err := p.Main(ctx)
	if err != nil {
		return nil, err
	}
	docs := []*Document{main}
	if p.Frames.Count() == 1 {
		return docs, nil
	}
	for i := 0; i < len(docs); i++ {
		iframes, err := AskUnlessSlow(ctx, docs[i], script.ShownFrames())
		if err != nil {
			return nil, err
		}
		for _, iframe := range iframes {
			child := docs[i].Child(ctx, iframe)
			if child != nil {
				docs = append(docs, child)
			}
		}
	}
	return docs, nil
}

// AwaitDrawn waits until the page has been drawn some more times.
func (p *Page) AwaitDrawn(ctx context.Context, times int) error {
	main, err := p.Main(ctx)
	if err != nil {
		return err
	}
	for range times {
		if err := main.Do(ctx, script.NextFrame()); err != nil {
			return err
		}
	}
	return nil
}

// Briefly waits for a condition, but not longer than limit, nor once the page
// cannot answer. It reports whether the condition held.
func (p *Page) Briefly(ctx context.Context, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	held := false
	_ = p.Changes.Until(ctx, func() bool {
		held = done()
		return held || p.Health.Err() != nil
	})
	return held
}

// Await waits for a condition that the page must bring about, unless it hangs.
// A dialog, a crash or the tab's end stops the wait too, without an error.
func (p *Page) Await(ctx context.Context, done func() bool) error {
	for !p.Briefly(ctx, checkEvery, done) && p.Health.Err() == nil {
		select {
		case <-ctx.Done():
			return p.Watchdog.explainEnd(ctx, p.Session())
		case <-p.Chrome.Done():
			return problem.Translate(cdp.ErrClosed)
		default:
		}
		if err := p.Watchdog.check(ctx, p.Session()); err != nil {
			return err
		}
	}
	return nil
}

// Poll tests a condition after each change to the page, and several times a
// second for what no mutation shows, until it holds or ctx ends. It lives
// through navigations.
func (p *Page) Poll(ctx context.Context, test func() (bool, error)) error {
	const eagerRounds = 4
	for round := 0; ; round++ {
		ok, err := test()
		if ok || err != nil && !problem.IsDocumentGone(err) {
			return err
		}
		main, err := p.Main(ctx)
		if err != nil {
			return err
		}
		if round >= eagerRounds {
			// A page that never stops changing is tested once a frame at most.
			err = main.Do(ctx, script.NextFrame())
		}
		if err == nil {
			err = main.Do(ctx, script.NextChange(50*time.Millisecond))
		}
		if problem.IsDocumentGone(err) {
			main.AwaitGone(ctx)
		} else if err != nil {
			return err
		}
	}
}
