package monitor

import (
	"context"
	"net/http"
	"slices"
	"time"
)

// Loading reports whether a script or stylesheet begun since a mark is unfinished. It is asked
// at every event, while a page may have thousands under way, so it stops at the first.
func (l *requestLog) Loading(since Mark) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.live {
		if (r.Type == "Script" || r.Type == "Stylesheet") && r.busySince(since) {
			return true
		}
	}
	return false
}

// Fetching counts the fetches and XHRs that may be an action's, begun since a mark and unfinished.
func (l *requestLog) Fetching(since Mark) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	count := 0
	for _, r := range l.live {
		if (r.Type == "Fetch" || r.Type == "XHR") && since.isOwn(r.Cause, true) && r.busySince(since) {
			count++
		}
	}
	return count
}

func (r *request) busySince(mark Mark) bool { return r.began > mark.network.step && r.busy() }

// Document returns the HTTP status of a recent navigation, or zero, and why it
// failed, if it did.
func (l *requestLog) Document(loaderID string) (status int, failure string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.lastOfLoader(loaderID); r != nil {
		return r.Status, r.Failure
	}
	return 0, ""
}

// PostedTo returns the URL that answered a recent navigation's POST with its document, or "".
func (l *requestLog) PostedTo(loaderID string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.lastOfLoader(loaderID); r != nil && r.Method == http.MethodPost {
		return r.URL
	}
	return ""
}

// lastOfLoader returns the request that ended a navigation's redirects, or nil. The caller holds the lock.
func (l *requestLog) lastOfLoader(loaderID string) *request {
	for _, r := range slices.Backward(l.documents.items) {
		if string(r.loader) == loaderID {
			return r
		}
	}
	return nil
}

// AwaitsDocument reports whether a frame has asked for a document and has no answer yet.
func (l *requestLog) AwaitsDocument(frame string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.documents.items, func(r *request) bool {
		return string(r.frame) == frame && r.Pending && r.answered == 0
	})
}

// AwaitsXHR reports whether an XMLHttpRequest is unfinished.
func (l *requestLog) AwaitsXHR() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.all.items, func(r *request) bool { return r.Type == "XHR" && r.Pending })
}

// Idle waits until no request has been in flight for the quiet time. Sockets,
// event streams and media, which need not end, do not count.
func (l *requestLog) Idle(ctx context.Context, quiet time.Duration) error {
	for {
		changed := l.changes.next()
		left := l.untilIdle(quiet)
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

// untilIdle is how long to wait before looking again, if nothing changes.
func (l *requestLog) untilIdle(quiet time.Duration) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.live {
		if r.busy() {
			return stall / 4 // no event says that a body has stalled
		}
	}
	return quiet - time.Since(l.lastActive)
}
