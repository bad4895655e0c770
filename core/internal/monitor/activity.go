package monitor

import (
	"context"
	"slices"
	"time"
)

// ErrorCount counts the console errors of the current document.
func (t *Tab) ErrorCount() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.now.errors - t.console.errorsBefore
}

// MessageCount counts all console messages so far.
func (t *Tab) MessageCount() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.now.messages
}

// Loading counts the scripts and stylesheets begun since a mark and unfinished.
func (t *Tab) Loading(since Mark) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := 0
	for _, r := range t.network.live {
		if r.began > since.seq && r.busy() && (r.Type == "Script" || r.Type == "Stylesheet") {
			n++
		}
	}
	return n
}

// Document returns the HTTP status of a recent navigation, or zero, and why it
// failed, if it did.
func (t *Tab) Document(loaderID string) (status int, failure string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.network.documents.items {
		if r.loader == loaderID {
			status, failure = r.Status, r.Failure
		}
	}
	return status, failure
}

// AwaitsDocument reports whether a frame has asked for a document and has no answer yet.
func (t *Tab) AwaitsDocument(frame string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.network.documents.items, func(r *request) bool { return r.frame == frame && r.Pending && r.answered == 0 })
}

// AwaitsXHR reports whether an XMLHttpRequest is unfinished.
func (t *Tab) AwaitsXHR() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.network.all.items, func(r *request) bool { return r.Type == "XHR" && r.Pending })
}

// Idle waits until no request has been in flight for the quiet time. Sockets,
// event streams and media, which need not end, do not count.
func (t *Tab) Idle(ctx context.Context, quiet time.Duration) error {
	for {
		t.mu.Lock()
		left, changed := quiet-time.Since(t.network.lastActive), t.nextChange()
		for _, r := range t.network.live {
			if r.busy() {
				left = stall / 4 // no event says that a body has stalled
				break
			}
		}
		t.mu.Unlock()
		if left <= 0 {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(left):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
