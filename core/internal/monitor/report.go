package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	reportedPending = 3
	maxEffects      = 50
	// How long a reply waits for the body of a failed request to arrive, and
	// then for Chrome to hand it over.
	arrivalWait = 200 * time.Millisecond
	copyWait    = time.Second
)

// Report is what happened in the console and on the network. It is redacted.
type Report struct {
	// Failures are the requests that failed since the last report, as far as they are
	// kept. FailureCount counts them all.
	Failures     []Row
	FailureCount int
	// Errors are the console errors since the last report, likewise.
	Errors     []Message
	ErrorCount int
	// Pending is what the action began and has not finished.
	Pending Pending
	// ActionRequests are the documents, fetches and XHRs since the action began.
	ActionRequests []recordings.Exchange
	// ActionErrors are the console errors since then.
	ActionErrors []Message
	// Next is where the next report starts.
	Next Mark
}

// Pending is the first few of some unfinished requests, and how many there are.
type Pending struct {
	First []Row
	Count int
}

// Report tells what went wrong after since, the Next of the report before, and
// what has happened since an action's mark. When it returns, the events behind it
// have reached the sink.
func (m *Monitor) Report(ctx context.Context, since, action Mark) Report {
	now := m.Mark()
	if now == since && now == action {
		return Report{Next: now}
	}
	if now.network.failures > since.network.failures {
		m.awaitExcerpts(ctx, since.network)
	}
	var report Report
	m.requestLog.report(&report, since.network, action.network)
	m.consoleLog.report(&report, since.console, action.console)
	m.requestLog.endCall()
	m.consoleLog.endCall()
	m.out.flush()
	return report
}

func (c *consoleLog) report(into *Report, since, action consoleMark) {
	errors, now := c.errorsAfter(min(since.messages, action.messages))
	into.Next.console = now
	into.ErrorCount = now.errors - since.errors
	for _, raw := range errors {
		m := c.hub.redactMessage(raw)
		if raw.number > int64(since.messages) {
			into.Errors = append(into.Errors, m)
		}
		if raw.number > int64(action.messages) {
			into.ActionErrors = append(into.ActionErrors, m)
		}
	}
}

func (l *requestLog) report(into *Report, since, action networkMark) {
	l.mu.Lock()
	l.failures.pinNext()
	into.Next.network = l.now
	into.FailureCount = l.now.failures - since.failures
	into.Failures = rowsOf(after(since.step, failedAt, l.failures.kept()))
	into.Pending = l.pendingAfter(action.step)
	for _, r := range after(action.step, beganAt, l.documents.items, l.all.items) {
		if r.primary() && len(into.ActionRequests) < maxEffects {
			into.ActionRequests = append(into.ActionRequests, r.Exchange)
		}
	}
	origin := l.origin
	l.mu.Unlock()

	l.hub.present(into.Failures, origin)
	l.hub.present(into.Pending.First, origin)
	for i, exchange := range into.ActionRequests {
		into.ActionRequests[i].URL = l.hub.redactor.URL(exchange.URL)
	}
}

// Pending returns the requests that keep the tab from being idle.
func (l *requestLog) Pending() Pending {
	l.mu.Lock()
	pending := l.pendingAfter(0)
	origin := l.origin
	l.mu.Unlock()
	l.hub.present(pending.First, origin)
	return pending
}

// pendingAfter returns the unfinished requests that matter to an agent. From the
// tab's beginning, its assets do too. The log is locked.
func (l *requestLog) pendingAfter(step int64) Pending {
	var pending []*request
	for _, r := range l.live {
		matters := r.primary() || r.Type == "Script" || step == 0 && !r.incidental()
		if matters && r.busy() && r.failed == 0 {
			pending = append(pending, r)
		}
	}
	pending = after(step, beganAt, pending)
	return Pending{First: rowsOf(pending[:min(len(pending), reportedPending)]), Count: len(pending)}
}

// awaitExcerpts gives the failures that a reply will name time to get a body.
func (l *requestLog) awaitExcerpts(ctx context.Context, since networkMark) {
	failed := locked(l, func() []*request { return after(since.step, failedAt, l.failures.kept()) })
	failed = failed[:min(len(failed), pinnedRun)]
	wait := func(limit time.Duration, unready func(*request) bool) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		// Without its body, the line still says what failed.
		_ = l.await(ctx, func() bool { return !slices.ContainsFunc(failed, unready) })
	}
	wait(arrivalWait, func(r *request) bool { return r.primary() && r.busy() })
	wait(copyWait, func(r *request) bool { return r.primary() && r.copying })

	ctx, cancel := context.WithTimeout(ctx, copyWait)
	defer cancel()
	for _, r := range failed {
		seen := locked(l, func() request { return *r })
		unread := seen.Size > 0 && seen.content.body == nil && !seen.bodiless
		if !seen.primary() || !unread {
			continue
		}
		body := l.bodySoFar(ctx, &seen)
		if body != nil {
			l.keepBody(r, body)
		}
	}
}
