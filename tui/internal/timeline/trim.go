package timeline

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
	dropped := r.trimRows(excess(len(r.Rows), keep.Rows))
	for _, a := range r.Agents {
		messages := excess(len(a.messages.entries), keep.Messages)
		requests := excess(len(a.requests.entries), keep.Requests)
		if a.Left && a.Last.dropped() {
			messages = len(a.messages.entries)
			requests = len(a.requests.entries)
		}
		r.trimTraffic(a, messages, requests)
		dropped += messages + requests
	}
	return dropped > 0
}

func (r *Row) dropped() bool { return r != nil && r.Index < 0 }

// trimRows drops those of the first n rows that can go, and counts them.
func (r *Run) trimRows(n int) int {
	if n == 0 {
		return 0
	}
	var kept []*Row
	for _, row := range r.Rows {
		if !r.stays(row, n) {
			row.Index = -1
			continue
		}
		row.Index = len(kept)
		kept = append(kept, row)
	}
	for _, row := range r.Rows {
		if row.dropped() || row.previous.dropped() {
			row.previous = nil
		}
		if row.dropped() && r.calls[row.ID] == row {
			delete(r.calls, row.ID)
			r.fold.Forget(row.ID)
		}
	}
	dropped := len(r.Rows) - len(kept)
	r.Rows = kept
	r.Trimmed += dropped
	return dropped
}

// stays keeps what runs or waits. A plan stays or goes with its steps.
func (r *Run) stays(row *Row, firstKept int) bool {
	if row.Plan != nil {
		return !row.Plan.dropped()
	}
	busy := r.running[row] || row.Held != nil
	return busy || row == r.Latest || row.lastStep().Index >= firstKept
}

func (r *Run) trimTraffic(a *Agent, messages, requests int) {
	for _, m := range a.messages.entries[:messages] {
		if m.Row != nil {
			m.Row.Messages = shift(m.Row.Messages)
		}
	}
	a.messages.dropOldest(messages)
	for _, q := range a.requests.entries[:requests] {
		delete(r.requests, q.ID)
		if q.Row != nil {
			q.Row.Requests = shift(q.Row.Requests)
		}
	}
	a.requests.dropOldest(requests)
}

// shift lets go of a list's first entry without moving the others.
func shift[T any](list []*T) []*T {
	list[0] = nil
	return list[1:]
}
