package fold

import (
	"maps"
	"slices"
)

// Limits say how much of a run to keep: rows in all, and the rest for each agent.
type Limits struct{ Rows, Messages, Requests int }

// excess is how many of n to drop. Waiting for a quarter too many keeps trimming rare.
func excess(n, limit int) int {
	if n <= limit+limit/4 {
		return 0
	}
	return n - limit
}

// Trim drops the oldest of whatever has outgrown its limit, and reports whether
// it did. The totals stay. A dropped row has the index -1.
func (r *Run) Trim(keep Limits) bool {
	trimmed := r.trimRows(excess(len(r.Rows), keep.Rows))
	for _, a := range r.Agents {
		trimmed = a.trimMessages(excess(len(a.messages), keep.Messages)) || trimmed
		trimmed = r.trimRequests(a, excess(len(a.requests), keep.Requests)) || trimmed
	}
	return trimmed
}

func (r *Run) trimRows(n int) bool {
	if n == 0 {
		return false
	}
	var kept []*Row
	for i, row := range r.Rows {
		// A plan stays or goes with its steps, and what runs or waits stays.
		stays := i >= n || r.open[row] || row.Hold != nil || row == r.Latest || row.last().Index >= n
		if row.Parent != nil {
			stays = row.Parent.Index >= 0
		}
		if row.Index = -1; stays {
			row.Index, kept = len(kept), append(kept, row)
		}
	}
	dropped := func(row *Row) bool { return row != nil && row.Index < 0 }
	for _, row := range r.Rows {
		if dropped(row.before) || dropped(row) {
			row.before = nil
		}
	}
	maps.DeleteFunc(r.calls, func(_ int64, row *Row) bool { return dropped(row) })
	for _, a := range r.Agents {
		if a.Left && dropped(a.Last) {
			a.trimMessages(len(a.messages))
			r.trimRequests(a, len(a.requests))
		}
	}
	gone := len(r.Rows) - len(kept)
	r.Rows, r.Trimmed = kept, r.Trimmed+gone
	return gone > 0
}

func (a *Agent) trimMessages(n int) bool {
	for _, m := range a.messages[:n] {
		if m.Row != nil {
			m.Row.Messages = shift(m.Row.Messages)
		}
	}
	a.messages, a.lostMessages = slices.Delete(a.messages, 0, n), a.lostMessages+n
	return n > 0
}

func (r *Run) trimRequests(a *Agent, n int) bool {
	for _, q := range a.requests[:n] {
		if delete(r.requests, q.ID); q.Row != nil {
			q.Row.Requests = shift(q.Row.Requests)
		}
	}
	a.requests, a.lostRequests = slices.Delete(a.requests, 0, n), a.lostRequests+n
	return n > 0
}

// shift lets go of a list's first entry without moving the others.
func shift[T any](list []*T) []*T {
	list[0] = nil
	return list[1:]
}
