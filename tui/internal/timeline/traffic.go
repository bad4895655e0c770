package timeline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Message is a console message and the call it came with, if any.
type Message struct {
	*recordings.Console
	Row *Row
}

// Request is the latest state of a request and the call it came with, if any.
type Request struct {
	*recordings.Request
	Row *Row
}

// Status is a request's status, or what there is in place of one.
func Status(x recordings.Exchange) string {
	switch {
	case x.Status != 0:
		return strconv.Itoa(x.Status)
	case x.Failure != "":
		return x.Failure
	}
	return "pending"
}

// IsFailure is true of a request that failed. A missing favicon, or a request
// that the page itself gave up, is no fault of the page.
func IsFailure(x recordings.Exchange) bool {
	if !x.Failed() || strings.HasSuffix(x.URL, "/favicon.ico") {
		return false
	}
	return x.Status >= 400 || !strings.Contains(x.Failure, "ERR_ABORTED")
}

// history is a list whose oldest entries can be dropped. A position counts those too.
type history[T any] struct {
	entries []T
	dropped int
}

// end is the position after the last entry.
func (h *history[T]) end() int { return h.dropped + len(h.entries) }

func (h *history[T]) upTo(position int) []T { return h.entries[:max(position-h.dropped, 0)] }

func (h *history[T]) dropOldest(n int) {
	h.entries = slices.Delete(h.entries, 0, n)
	h.dropped += n
}

func (r *Run) message(e *recordings.Event) {
	a, row := r.addToLatest(e)
	m := &Message{Console: e.Console, Row: row}
	a.messages.entries = append(a.messages.entries, m)
	if row == nil {
		return
	}
	row.Messages = append(row.Messages, m)
	row.messageEnd = a.messages.end()
	a.Last.messageEnd = a.messages.end()
}

func (r *Run) request(e *recordings.Event) {
	q := r.requests[e.Request.ID]
	if q == nil {
		q = r.newRequest(e)
	}
	r.touch(q.Row)
	q.Request = e.Request
}

func (r *Run) newRequest(e *recordings.Event) *Request {
	a, row := r.addToLatest(e)
	q := &Request{Row: row}
	r.requests[e.Request.ID] = q
	a.requests.entries = append(a.requests.entries, q)
	if row != nil {
		row.Requests = append(row.Requests, q)
		row.requestEnd = a.requests.end()
		a.Last.requestEnd = a.requests.end()
	}
	return q
}
