package monitor

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Filter chooses messages or requests.
type Filter struct {
	Since   Mark
	Pattern Matcher
	// Level is the least severe level of message to keep.
	Level string
	// Failed keeps only requests that failed.
	Failed bool
}

func severity(level string) int {
	switch level {
	case "error":
		return 3
	case "warning", "warn":
		return 2
	case "info", "log":
		return 1
	}
	return 0
}

// Totals counts all that happened since a filter's mark, matching or not.
type Totals struct {
	All, Errors int
	// Dropped counts those that are no longer kept.
	Dropped int
}

func (h *Hub) redactMessage(m *Message) Message {
	return Message{Level: m.Level, Text: h.text(m.Text), Source: h.redactor.Text(m.Source)}
}

// Messages returns the kept messages that match, oldest first.
func (t *Tab) Messages(f Filter) ([]Message, Totals) {
	t.mu.Lock()
	c := &t.console
	kept := after(f.Since.seq, messageSeq, c.others.items, c.errors.first.items, c.errors.latest.items)
	totals := Totals{All: t.now.messages - f.Since.messages, Errors: t.now.errors - f.Since.errors}
	t.mu.Unlock()
	totals.Dropped = totals.All - len(kept)
	found := []Message{}
	for _, raw := range kept {
		if severity(raw.Level) < severity(f.Level) {
			continue
		}
		// Patterns see redacted text, or they could spell out a secret.
		if m := t.hub.redactMessage(raw); f.Pattern.matches(m.Text, m.Source) {
			found = append(found, m)
		}
	}
	return found, totals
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

	address         string
	answered, ended int64
}

func rowsOf(requests []*request) []Row {
	rows := make([]Row, len(requests))
	for i, r := range requests {
		rows[i] = Row{
			Exchange: r.Exchange, ID: r.ID, Type: r.Type, Size: r.Size, Duration: r.Duration,
			Pending: r.Pending, Mocked: r.mocked, Frames: r.content.frameCount, Excerpt: r.excerpt,
			answered: r.answered, ended: r.ended,
		}
	}
	return rows
}

func (h *Hub) present(row Row, origin string) Row {
	row.address = h.redactor.URL(row.URL)
	row.URL, row.Excerpt = relative(row.address, origin), h.redactor.Text(row.Excerpt)
	return row
}

func (r Row) outcome() string {
	switch {
	case r.Status != 0:
		return strings.TrimSpace(strconv.Itoa(r.Status) + " " + r.Failure)
	case r.Failure != "":
		return r.Failure
	case r.Pending:
		return "pending"
	}
	return "done"
}

// Brief is the request on one line: POST /api/items 500.
func (r Row) Brief() string {
	return ax.OneLine(r.Method, 20) + " " + ax.OneLine(r.URL, maxURLInLine) + " " + ax.OneLine(r.outcome(), maxErrorLine)
}

func (f Filter) keeps(r Row) bool {
	return (r.Failed() || !f.Failed) && f.Pattern.matches(r.URL, r.address, r.Method+" "+r.URL, r.Method+" "+r.address)
}

func (t *Tab) keptRequests(seq int64) []*request {
	n := &t.network
	return after(seq, requestSeq, n.all.items, n.documents.items, n.failures.first.items, n.failures.latest.items)
}

// Requests returns the kept requests that match, oldest first.
func (t *Tab) Requests(ctx context.Context, f Filter) ([]Row, Totals) {
	t.awaitExcerpts(ctx, f.Since)
	t.mu.Lock()
	rows, origin := rowsOf(t.keptRequests(f.Since.seq)), t.network.origin
	totals := Totals{All: t.now.requests - f.Since.requests, Errors: t.now.failures - f.Since.failures}
	t.mu.Unlock()
	totals.Dropped = totals.All - len(rows)
	for i, row := range rows {
		rows[i] = t.hub.present(row, origin)
	}
	return slices.DeleteFunc(rows, func(r Row) bool { return !f.keeps(r) }), totals
}

// watch calls look with what is new at each change, until it returns true.
func (t *Tab) watch(ctx context.Context, since Mark, look func(since Mark) bool) error {
	for {
		var now Mark
		if err := t.await(ctx, func() bool { now = t.now; return now.seq > since.seq }); err != nil {
			return err
		}
		if look(since) {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		since = now
	}
}

// WaitMessage returns the first matching message after the filter's mark.
func (t *Tab) WaitMessage(ctx context.Context, f Filter) (Message, error) {
	var found []Message
	err := t.watch(ctx, f.Since, func(since Mark) bool {
		f.Since = since
		found, _ = t.Messages(f)
		return len(found) > 0
	})
	if err != nil {
		return Message{}, err
	}
	return found[0], nil
}

// WaitRequest returns the first matching request to reach a phase (request,
// response or finished) after the filter's mark. One that fails has reached
// them all.
func (t *Tab) WaitRequest(ctx context.Context, f Filter, phase string) (Row, error) {
	reached := func(r *request) int64 {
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
	var found Row
	err := t.watch(ctx, f.Since, func(since Mark) bool {
		t.mu.Lock()
		rows, origin := rowsOf(after(since.seq, reached, t.keptRequests(0))), t.network.origin
		t.mu.Unlock()
		for _, row := range rows {
			if found = t.hub.present(row, origin); f.keeps(found) {
				return true
			}
		}
		return false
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
func (t *Tab) Detail(ctx context.Context, id string) (Detail, error) {
	t.mu.Lock()
	kept := t.keptRequests(0)
	t.mu.Unlock()
	i := slices.IndexFunc(kept, func(r *request) bool { return r.ID == id })
	if i < 0 {
		return Detail{}, fault.New(fault.NotFound, "This tab keeps no request %q. network_monitor lists them with their ids.", id)
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = t.await(ctx, func() bool { return !kept[i].copying }) // else it is shown without its body
	t.mu.Lock()
	r, origin := *kept[i], t.network.origin
	d := Detail{Request: r.snapshot(), Frames: slices.Clone(r.content.frames.items)}
	t.mu.Unlock()

	t.hub.redactRequest(&d.Request)
	d.Row = t.hub.present(rowsOf([]*request{&r})[0], origin)
	for i, f := range d.Frames {
		d.Frames[i].Data = t.hub.text(string(t.hub.redactor.Body("application/json", []byte(f.Data))))
	}
	post := r.content.post
	if post == nil && r.hasPost {
		post, _ = awaitBody(ctx, t.conn.Send(r.session, "Network.getRequestPostData", map[string]string{"requestId": r.chromeID}))
	}
	if post != nil {
		_, d.Sent = t.hub.redactBody(r.RequestHeaders["content-type"], post)
	}
	if r.content.body != nil {
		d.Received = new(*r.content.body)
		d.Received.Text = t.hub.redactor.Text(d.Received.Text)
	} else if r.answered != 0 && !r.unfetched {
		d.Received = t.bodySoFar(ctx, &r)
	}
	return d, nil
}
