package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// detailWait is how long Detail waits for bodies.
const detailWait = 3 * time.Second

// Filter chooses messages or requests.
type Filter struct {
	Since   Mark
	Pattern Matcher
	// Level is the least severe level of message to keep.
	Level string
	// Failed keeps only requests that failed.
	Failed bool
}

func (f Filter) keeps(r Row) bool {
	if f.Failed && !r.Failed() {
		return false
	}
	return f.Pattern.matches(r.URL, r.address, r.Method+" "+r.URL, r.Method+" "+r.address)
}

// Totals counts all that happened since a filter's mark, matching or not.
type Totals struct {
	All, Errors int
	// Dropped counts those that are no longer kept.
	Dropped int
}

// Row is a request in a list. Its URL lacks the origin if that is the page's.
type Row struct {
	recordings.Exchange
	ID       string        `json:"id"`
	Type     string        `json:"type"`
	Size     int64         `json:"size"`
	Duration time.Duration `json:"duration_ns"`
	Pending  bool          `json:"pending,omitempty"`
	Mocked   bool          `json:"mocked,omitempty"`
	Frames   int           `json:"frames,omitempty"`
	// Excerpt is the start of a failed request's body.
	Excerpt string `json:"excerpt,omitempty"`

	// Earlier is true in a report if its call did not cause the request.
	Earlier bool `json:"-"`

	// address is the whole URL.
	address string
}

func rowsOf(requests []*request) []Row {
	rows := make([]Row, len(requests))
	for i, r := range requests {
		rows[i] = Row{
			Exchange: r.Exchange,
			ID:       r.ID,
			Type:     r.Type,
			Size:     r.Size,
			Duration: r.Duration,
			Pending:  r.Pending,
			Mocked:   r.mocked,
			Frames:   r.content.frameCount,
			Excerpt:  r.Excerpt,
		}
	}
	return rows
}

// present redacts rows in place, and takes the page's origin off their URLs.
func (h *Hub) present(rows []Row, origin string) {
	for i := range rows {
		row := &rows[i]
		row.address = h.redactor.URL(row.URL)
		row.URL = relative(row.address, origin)
		row.Excerpt = h.redactor.Text(row.Excerpt)
		row.APIError = h.redactor.Text(row.APIError)
		row.Operation = h.redactor.Text(row.Operation)
	}
}

// rows presents the requests that choose returns. It runs with the log locked.
func (l *requestLog) rows(choose func() []*request) []Row {
	l.mu.Lock()
	rows := rowsOf(choose())
	origin := l.app.origin
	l.mu.Unlock()
	l.hub.present(rows, origin)
	return rows
}

// kept lists the requests begun after a step, oldest first. The log is locked.
func (l *requestLog) kept(step int64) []*request {
	return after(step, beganAt, l.all.items, l.documents.items, l.failures.kept())
}

// Requests returns the kept requests that match, oldest first.
func (l *requestLog) Requests(ctx context.Context, f Filter) ([]Row, Totals) {
	since := f.Since.network
	l.awaitAnswers(ctx, since)
	var totals Totals
	rows := l.rows(func() []*request {
		totals = Totals{All: l.now.requests - since.requests, Errors: l.now.failures - since.failures}
		return l.kept(since.step)
	})
	totals.Dropped = totals.All - len(rows)
	return slices.DeleteFunc(rows, func(r Row) bool { return !f.keeps(r) }), totals
}

// WaitRequest returns the first matching request to reach a phase (request,
// response or finished) after the filter's mark. One that fails has reached
// them all.
func (l *requestLog) WaitRequest(ctx context.Context, f Filter, phase string) (Row, error) {
	reachedAt := func(r *request) int64 {
		switch {
		case phase == "request" && f.Failed:
			return r.failed
		case phase == "request":
			return r.began
		case phase == "response" && r.answered != 0:
			return r.answered
		}
		return r.ended
	}
	seen := f.Since.network.step
	unseen := func() []*request {
		if seen == l.now.step {
			return nil
		}
		reached := after(seen, reachedAt, l.kept(0))
		seen = l.now.step
		return reached
	}
	var found Row
	err := l.changes.await(ctx, func() bool {
		rows := l.rows(unseen)
		i := slices.IndexFunc(rows, f.keeps)
		if i >= 0 {
			found = rows[i]
		}
		return i >= 0
	})
	return found, err
}

// Detail is all that is known of a request, redacted.
type Detail struct {
	recordings.Request
	Row Row `json:"-"`
	// Sent and Received are nil where there is no body, or Chrome has let it go.
	Sent     *Body   `json:"sent,omitempty"`
	Received *Body   `json:"received,omitempty"`
	Frames   []Frame `json:"frames,omitempty"`
}

// Detail describes a request, asking Chrome for the bodies that are not at hand.
func (l *requestLog) Detail(ctx context.Context, id string) (Detail, error) {
	kept := locked(l, func() []*request { return l.kept(0) })
	i := slices.IndexFunc(kept, func(r *request) bool { return r.ID == id })
	if i < 0 {
		return Detail{}, fault.New(fault.NotFound, "This tab keeps no request %q. network_monitor lists them with their ids.", id)
	}
	ctx, cancel := context.WithTimeout(ctx, detailWait)
	defer cancel()
	_ = l.await(ctx, func() bool { return !kept[i].copying }) // else it is shown without its body

	var d Detail
	var r request
	rows := l.rows(func() []*request {
		r = *kept[i]
		d.Request = r.snapshot()
		d.Frames = slices.Clone(r.content.frames.items)
		return kept[i : i+1]
	})
	d.Row = rows[0]
	contentType := d.RequestHeaders["content-type"]
	l.hub.redactRequest(&d.Request)
	for i, f := range d.Frames {
		d.Frames[i].Data = l.hub.text(string(l.hub.redactor.Body("application/json", []byte(f.Data))))
	}
	post := r.content.post
	if post == nil && r.hasPost && !r.claimed {
		post = l.bodies.sent(ctx, &r)
	}
	if post != nil {
		_, d.Sent = l.hub.redactBody(contentType, post)
	}
	if r.content.body != nil {
		d.Received = new(*r.content.body)
		d.Received.Text = l.hub.redactor.Text(d.Received.Text)
	} else if r.answered != 0 && !r.bodiless {
		d.Received = l.bodySoFar(ctx, &r)
	}
	return d, nil
}
