package compare

import (
	"slices"
	"strconv"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
)

const (
	// autosave is how long after a reply a write or a new page still counts as part of the step.
	autosave = 3 * time.Second
	// prompt is the longest that a request took if it is expected to be answered again.
	prompt = 5 * time.Second
)

// Awaited is what a step of B has yet to do, of what A's did before its agent went on.
type Awaited struct {
	// UnderWay is true while a request has no answer.
	UnderWay bool
	// Unanswered are those requests that A has a prompt answer to.
	Unanswered []Difference
	// Unsent is true until the page has sent the writes and asked for the pages that followed in A.
	Unsent bool
}

// Awaited compares step j of B, which has only just been answered, with step i of A.
func (p Pair) Awaited(i, j int) Awaited {
	var awaited Awaited
	want := p.A.Steps[i]
	got := p.B.Steps[j]
	recorded := p.caused(p.A, i)
	sent := p.caused(p.B, j)
	for _, r := range sent {
		now := exchange(r.Exchange, got.Home)
		if now.result != digest.Pending {
			continue
		}
		at := slices.IndexFunc(recorded, func(was digest.Request) bool { return exchange(was.Exchange, want.Home).key == now.key })
		if at >= 0 && recorded[at].Result() == digest.Pending {
			continue // it was left open then too
		}
		awaited.UnderWay = true
		if at >= 0 && recorded[at].Status != 0 && recorded[at].Duration < prompt {
			awaited.Unanswered = append(awaited.Unanswered, Difference{What: now.text, A: strconv.Itoa(recorded[at].Status)})
		}
	}
	for _, was := range recorded {
		matters := was.Method != "GET" || was.Type == "Document"
		if !matters || want.Reply == nil || was.Started.Sub(want.Answered()) > autosave {
			continue
		}
		key := exchange(was.Exchange, want.Home).key
		at := slices.IndexFunc(sent, func(r digest.Request) bool { return exchange(r.Exchange, got.Home).key == key })
		if at < 0 {
			awaited.Unsent = true
			continue
		}
		sent = slices.Delete(sent, at, at+1)
	}
	return awaited
}

// caused lists the requests of a step that are neither polls nor ignored.
func (p Pair) caused(run Run, i int) []digest.Request {
	step := run.Steps[i]
	return slices.DeleteFunc(run.Of(i).Requests, func(r digest.Request) bool {
		return !p.countsRequest(step, r.Exchange) || p.mayPoll(step, r.Exchange)
	})
}

// overtaken reports whether what step i set off was still going on at the next call.
func (p Pair) overtaken(run Run, i int) bool {
	if i+1 == len(run.Steps) {
		return true
	}
	// The page needs a moment to act on an answer.
	const moment = 250 * time.Millisecond
	return slices.ContainsFunc(p.caused(run, i), func(r digest.Request) bool {
		return r.Result() == digest.Pending || r.Ended().Add(moment).After(run.Steps[i+1].Time)
	})
}
