package monitor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	reportedKinds   = 4 // different failures, and different errors, in one reply
	reportedPending = 3
	maxEffects      = 50
	maxErrorLine    = 300
	maxURLInLine    = 160
	// How long a reply waits for the body of a failed request to arrive, and
	// then for Chrome to hand it over.
	arrivalWait = 200 * time.Millisecond
	copyWait    = time.Second
)

// Report is what a reply says about console and network.
type Report struct {
	// Lines go into the reply.
	Lines []string
	// Requests are the documents, fetches and XHRs that the action began.
	Requests []recordings.Exchange
	// Errors are the different console errors since the action began.
	Errors []string
	// Next is where the next report starts.
	Next Mark
}

// Report tells what went wrong after since, the Next of the report before, and
// what the action, begun at its mark, has caused. When it returns, the events
// behind it have reached the sink.
func (t *Tab) Report(ctx context.Context, since, action Mark) Report {
	t.mu.Lock()
	now := t.now
	t.mu.Unlock()
	if now.seq == since.seq && now.seq == action.seq {
		return Report{Next: now}
	}
	if now.failures > since.failures {
		t.awaitExcerpts(ctx, since)
	}

	t.mu.Lock()
	now, origin := t.now, t.network.origin
	failures := rowsOf(t.failedAfter(since.seq))
	errors := after(min(since.seq, action.seq), messageSeq, t.console.errors.first.items, t.console.errors.latest.items)
	begun := after(action.seq, requestSeq, t.network.documents.items, t.network.all.items)
	begun = slices.DeleteFunc(begun, func(r *request) bool { return !r.primary() })
	requests := rowsOf(begun[:min(len(begun), maxEffects)])
	pending, pendingCount := t.pendingAfter(action.seq)
	t.logDropped()
	t.pinNext()
	t.mu.Unlock()
	t.flush()

	report := Report{Next: now}
	var failed, logged tally
	for _, row := range failures {
		row = t.hub.present(row, origin)
		address, _, _ := strings.Cut(row.URL, "?")
		failed.add(row.Method+address+row.outcome(), strings.TrimSpace(row.Brief()+" "+row.Excerpt))
	}
	for _, m := range errors {
		line := t.hub.redactMessage(m).Headline(maxErrorLine)
		if m.seq > since.seq {
			logged.add(line, "console error: "+line)
		}
		if m.seq > action.seq && len(report.Errors) < maxEffects && !slices.Contains(report.Errors, line) {
			report.Errors = append(report.Errors, line)
		}
	}
	report.Lines = append(failed.lines(now.failures-since.failures, "more failed request", "network_monitor"),
		logged.lines(now.errors-since.errors, "more console error", "console_logs")...)
	if pendingCount > 0 {
		report.Lines = append(report.Lines, "still pending: "+t.hub.listPending(pending, pendingCount, origin))
	}
	for _, row := range requests {
		row.URL = t.hub.redactor.URL(row.URL)
		report.Requests = append(report.Requests, row.Exchange)
	}
	return report
}

// Pending names the requests that keep the tab from being idle, if any.
func (t *Tab) Pending() string {
	t.mu.Lock()
	rows, total := t.pendingAfter(0)
	origin := t.network.origin
	t.mu.Unlock()
	return t.hub.listPending(rows, total, origin)
}

func (t *Tab) failedAfter(seq int64) []*request {
	return after(seq, func(r *request) int64 { return r.failed }, t.network.failures.first.items, t.network.failures.latest.items)
}

// pendingAfter returns the first few unfinished requests that matter to an
// agent, and how many there are.
func (t *Tab) pendingAfter(seq int64) ([]Row, int) {
	var pending []*request
	for _, r := range t.network.live {
		if r.began > seq && r.busy() && r.failed == 0 && (seq == 0 && !r.incidental() || r.primary() || r.Type == "Script") {
			pending = append(pending, r)
		}
	}
	pending = after(seq, requestSeq, pending)
	return rowsOf(pending[:min(len(pending), reportedPending)]), len(pending)
}

func (h *Hub) listPending(rows []Row, total int, origin string) string {
	var names []string
	for _, row := range rows {
		row = h.present(row, origin)
		names = append(names, ax.OneLine(row.Method+" "+row.URL, maxURLInLine))
	}
	list := strings.Join(names, ", ")
	if total > len(rows) {
		list += fmt.Sprintf(" and %d more", total-len(rows))
	}
	return list
}

// awaitExcerpts gives the failures that a reply will name time to get a body.
func (t *Tab) awaitExcerpts(ctx context.Context, since Mark) {
	t.mu.Lock()
	failed := t.failedAfter(since.seq)
	t.mu.Unlock()
	failed = failed[:min(len(failed), pinnedRun)]
	wait := func(limit time.Duration, unready func(*request) bool) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		// Without its body, the line still says what failed.
		_ = t.await(ctx, func() bool { return !slices.ContainsFunc(failed, unready) })
	}
	wait(arrivalWait, func(r *request) bool { return r.primary() && r.busy() })
	wait(copyWait, func(r *request) bool { return r.primary() && r.copying })

	ctx, cancel := context.WithTimeout(ctx, copyWait)
	defer cancel()
	for _, r := range failed {
		t.mu.Lock()
		seen := *r
		t.mu.Unlock()
		if seen.primary() && seen.Size > 0 && seen.content.body == nil && !seen.unfetched {
			if body := t.bodySoFar(ctx, &seen); body != nil {
				t.keepBody(r, body)
			}
		}
	}
}

// excerpt is the start of a body; of a page, the start of what it says.
func excerpt(mime, body string) string {
	if mime != "text/html" {
		return ax.OneLine(body, maxExcerpt)
	}
	var words []string
	skip := false
	for z := html.NewTokenizer(strings.NewReader(body)); ; {
		switch z.Next() {
		case html.ErrorToken:
			return ax.OneLine(strings.Join(slices.Compact(words), " "), maxExcerpt)
		case html.StartTagToken:
			name, _ := z.TagName()
			skip = string(name) == "script" || string(name) == "style"
		case html.TextToken:
			if text := strings.TrimSpace(string(z.Text())); text != "" && !skip {
				words = append(words, text)
			}
		default:
			skip = false
		}
	}
}

// tally counts lines by kind, and keeps the first of the first few kinds.
type tally struct {
	keys, first []string
	counts      []int
}

func (t *tally) add(key, line string) {
	if i := slices.Index(t.keys, key); i >= 0 {
		t.counts[i]++
	} else if len(t.keys) < reportedKinds {
		t.keys, t.first, t.counts = append(t.keys, key), append(t.first, line), append(t.counts, 1)
	}
}

func (t *tally) lines(total int, noun, tool string) []string {
	var lines []string
	for i, line := range t.first {
		if t.counts[i] > 1 {
			line += " ×" + strconv.Itoa(t.counts[i])
		}
		lines = append(lines, line)
		total -= t.counts[i]
	}
	if total > 0 {
		lines = append(lines, fmt.Sprintf("… %s (%s)", ax.Count(total, noun), tool))
	}
	return lines
}
