package renderer

import (
	"context"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog. The page is
// frozen while one is open.
type Dialog struct {
	Type, Message, Default string
	// URL is that of the frame that opened it.
	URL string
}

// AsksToLeave is true of a beforeunload dialog.
func (d *Dialog) AsksToLeave() bool { return d.Type == string(cdppage.DialogTypeBeforeunload) }

func (d *Dialog) String() string {
	if d.AsksToLeave() {
		return `beforeunload "Leave this page?"`
	}
	text := ax.Label(d.Type, ax.Clip(d.Message, 500))
	if d.Default != "" {
		text += " default=" + ax.Quote(ax.Clip(d.Default, 100))
	}
	return text
}

// Health knows what is certain to keep a page from answering: an open dialog, a
// crash or the tab's end. A hang is only ever suspected, which is the Watchdog's job.
type Health struct {
	page *Page

	mu      sync.Mutex
	dialog  *Dialog
	crashed bool
	closed  bool
	// responsive ends, with the reason as its cause, when the page stops answering.
	responsive context.Context
	interrupt  context.CancelCauseFunc
}

func newHealth(p *Page) *Health {
	h := &Health{page: p}
	h.responsive, h.interrupt = context.WithCancelCause(context.Background())
	return h
}

func (h *Health) context() context.Context {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.responsive
}

// Err is why the page cannot answer, or nil.
func (h *Health) Err() error { return context.Cause(h.context()) }

// Dialog returns the open dialog, or nil.
func (h *Health) Dialog() *Dialog {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dialog
}

// HasCrashed is true from a crash until the next document.
func (h *Health) HasCrashed() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.crashed
}

// IsClosed is true once the tab has gone.
func (h *Health) IsClosed() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.closed
}

// DialogOpened ends all waits for the page.
func (h *Health) DialogOpened(d *Dialog) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dialog = d
	h.interrupt(problem.DialogOpen(d))
}

// DialogClosed lets the page be asked again.
func (h *Health) DialogClosed() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dialog = nil
	if !h.crashed {
		h.resume()
	}
}

// Crash ends all waits for the page.
func (h *Health) Crash() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.crashed = true
	h.interrupt(problem.Crashed(h.page.ID))
}

// Close ends all waits for the page, for good.
func (h *Health) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	h.interrupt(problem.Closed(h.page.ID))
}

// DocumentChanged forgets what was wrong with the old document.
func (h *Health) DocumentChanged() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.crashed = false
	h.dialog = nil
	h.resume()
}

// Resume lets commands be waited for again, as one that replaces a crashed page must be.
func (h *Health) Resume() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.resume()
}

func (h *Health) resume() {
	if h.responsive.Err() != nil && !h.closed {
		h.responsive, h.interrupt = context.WithCancelCause(context.Background())
		h.page.Watchdog.forgetAll()
	}
}
