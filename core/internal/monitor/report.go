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
	// ActionErrors are the console errors that the action caused.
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
	if now.console == since.console && now.network == since.network && now == action {
		return Report{Next: now}
	}
	m.awaitAnswers(ctx, since.network)
	var report Report
	m.requestLog.report(&report, since.network, action)
	m.consoleLog.report(&report, since.console, action)
	m.requestLog.endCall()
	m.consoleLog.endCall()
	m.out.flush()
	return report
}

func (c *consoleLog) report(into *Report, since consoleMark, action Mark) {
	errors, now := c.errorsAfter(min(since.messages, action.console.messages))
	into.Next.console = now
	into.ErrorCount = now.errors - since.errors
	for _, raw := range errors {
		m := c.hub.redactMessage(raw)
		cameAfter := raw.number > int64(action.console.messages)
		m.Earlier = !action.isOwn(raw.Cause, cameAfter)
		if raw.number > int64(since.messages) {
			into.Errors = append(into.Errors, m)
		}
		if cameAfter && !m.Earlier {
			into.ActionErrors = append(into.ActionErrors, m)
		}
	}
}

func (l *requestLog) report(into *Report, since networkMark, action Mark) {
	l.mu.Lock()
	l.failures.pinNext()
	into.Next.network = l.now
	into.FailureCount = l.now.failures - since.failures
	failures := after(since.step, failedAt, l.failures.kept())
	into.Failures = rowsOf(failures)
	for i, r := range failures {
		into.Failures[i].Earlier = !l.causedBy(action, r)
	}
	into.Pending = l.pending(func(r *request) bool {
		matters := (r.primary() || r.Type == "Script") && !r.ThirdParty
		return matters && r.awaited() && r.began > action.network.step && l.causedBy(action, r)
	})
	for _, r := range after(action.network.step, beganAt, l.documents.items, l.all.items) {
		if r.primary() && len(into.ActionRequests) < maxEffects {
			into.ActionRequests = append(into.ActionRequests, r.Exchange)
		}
	}
	origin := l.app.origin
	l.mu.Unlock()

	l.hub.present(into.Failures, origin)
	l.hub.present(into.Pending.First, origin)
	for i, exchange := range into.ActionRequests {
		into.ActionRequests[i].URL = l.hub.redactor.URL(exchange.URL)
	}
}

// causedBy reports whether an action set a request off. The log is locked.
func (l *requestLog) causedBy(action Mark, r *request) bool {
	// What the last page was doing as the action left it has no known cause.
	ofLastPage := l.followsCauses && r.Type != "Document" && r.frame == l.topFrame && r.loader != l.loader
	return action.isOwn(r.Cause, r.began > action.network.step && !ofLastPage)
}

// Pending returns the requests that keep the tab from being idle.
func (l *requestLog) Pending() Pending {
	l.mu.Lock()
	pending := l.pending(func(r *request) bool { return r.busy() && !r.Incidental() })
	origin := l.app.origin
	l.mu.Unlock()
	l.hub.present(pending.First, origin)
	return pending
}

// pending returns the unfinished requests that matter. The log is locked.
func (l *requestLog) pending(matters func(*request) bool) Pending {
	var pending []*request
	for _, r := range l.live {
		if r.failed == 0 && matters(r) {
			pending = append(pending, r)
		}
	}
	pending = after(0, beganAt, pending)
	return Pending{First: rowsOf(pending[:min(len(pending), reportedPending)]), Count: len(pending)}
}

// awaitAnswers gives the bodies that a reply depends on time to come: those of the failures
// that it will name, and those that may hold an API's errors.
func (l *requestLog) awaitAnswers(ctx context.Context, since networkMark) {
	wanted := locked(l, func() []*request { return l.unreadAnswers(since) })
	if len(wanted) == 0 {
		return
	}
	wait := func(limit time.Duration, unready func(*request) bool) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		// Without its body, the line still says what failed.
		_ = l.await(ctx, func() bool { return !slices.ContainsFunc(wanted, unready) })
	}
	wait(arrivalWait, func(r *request) bool { return r.failed != 0 && r.busy() })
	wait(copyWait, func(r *request) bool { return r.copying })

	ctx, cancel := context.WithTimeout(ctx, copyWait)
	defer cancel()
	for _, r := range wanted {
		seen := locked(l, func() request { return *r })
		if seen.Size == 0 || seen.Size > maxRecordedBody || seen.content.body != nil || seen.bodiless {
			continue
		}
		data, err := l.bodies.soFar(ctx, &seen)
		if err != nil {
			continue
		}
		data, body := l.hub.redactBody(seen.MIME, data)
		l.keepBody(r, data, body)
		l.update(func() { l.record(r) })
	}
}

// unreadAnswers lists what awaitAnswers waits for. The log is locked.
func (l *requestLog) unreadAnswers(since networkMark) []*request {
	if l.now.step == since.step {
		return nil
	}
	failed := after(since.step, failedAt, l.failures.kept())
	wanted := slices.DeleteFunc(failed[:min(len(failed), pinnedRun)], func(r *request) bool { return !r.primary() })
	for _, r := range l.all.items {
		isNews := r.answered > since.step || r.ended > since.step
		if r.isAPI && isNews && r.failed == 0 && r.content.body == nil {
			wanted = append(wanted, r)
		}
	}
	return wanted
}
