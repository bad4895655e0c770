package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

const cancelled = "cancelled"

func exchange(x digest.Exchange, home string) effect {
	e := effect{
		key:    x.Method + " " + loose.URL(x.URL, home),
		text:   x.Method + " " + loose.Short(x.URL, home),
		result: digest.Pending,
	}
	switch {
	case x.Status == 304: // depends on the cache and not on the site
		e.result = "200"
	case x.Status != 0:
		e.result = strconv.Itoa(x.Status)
	case strings.Contains(x.Failure, "ERR_ABORTED") || strings.Contains(x.Failure, "cancel"):
		e.result = cancelled
	case x.Failure != "":
		e.result = "failed (" + x.Failure + ")"
	}
	return e
}

// inconclusive is true of a result that says nothing about the site.
func inconclusive(result string) bool { return result == digest.Pending || result == cancelled }

// ownRequests lists a step's documents, fetches and XHRs with their final
// results, and says whether any was still pending at the reply.
func (p Pair) ownRequests(s digest.Step) (list effectList, unsettled bool) {
	for _, r := range s.Requests {
		switch {
		case !r.IsCall():
		case p.countsRequest(s, r.Exchange):
			list.late = append(list.late, exchange(r.Exchange, s.Home))
		case r.Method == "GET":
			// A poll that happens to ask the same makes up for a request of the step's.
			list.near = append(list.near, exchange(r.Exchange, s.Home))
		}
	}
	for _, x := range s.Reply.Requests {
		if !p.countsRequest(s, x) || p.mayPoll(s, x) {
			continue
		}
		told := exchange(x, s.Home)
		pending := told.result == digest.Pending
		unsettled = unsettled || pending
		at := slices.IndexFunc(list.late, func(late effect) bool {
			return late.text == told.text && (pending || late.result == told.result)
		})
		if at >= 0 {
			told = list.late[at]
			list.late = slices.Delete(list.late, at, at+1)
		}
		list.addTold(s, told, x.Cause)
	}
	return list, unsettled
}

// countsRequest is false of the page's background, and of what is to be ignored.
func (p Pair) countsRequest(s digest.Step, x digest.Exchange) bool {
	return !p.ignoresRequest(x) && !p.A.BackgroundRequest(s, x) && !p.B.BackgroundRequest(s, x)
}

// mayPoll is true of a read that the pages also make by themselves. The first turns
// of a poll descend from the call that loaded the page, or from the last answer,
// so only a status says anything of such a request.
func (p Pair) mayPoll(s digest.Step, x digest.Exchange) bool {
	return x.Method == "GET" && (p.A.Polls(s, x) || p.B.Polls(s, x))
}

func (p Pair) ignoresRequest(x digest.Exchange) bool {
	return p.Ignore != nil && p.Ignore.Request(x.Method, x.URL)
}

// diffRequests pairs requests off by method and URL, those that agree first.
// It returns the pairs that disagree, and the requests left over.
func diffRequests(a, b effectList) (statuses, unpaired []Difference) {
	xs := slices.Concat(a.told, a.late)
	ys := slices.Concat(b.told, b.late)
	pairedX := make([]bool, len(xs))
	pairedY := make([]bool, len(ys))
	for _, mustAgree := range []bool{true, false} {
		for i, x := range xs {
			for j, y := range ys {
				free := !pairedX[i] && !pairedY[j]
				agree := x.result == y.result
				if !free || x.key != y.key || (mustAgree && !agree) {
					continue
				}
				pairedX[i] = true
				pairedY[j] = true
				if !agree && !inconclusive(x.result) && !inconclusive(y.result) {
					statuses = append(statuses, Difference{What: x.text, A: x.result, B: y.result})
				}
			}
		}
	}
	for i, x := range a.told {
		if !pairedX[i] && missing(x, b) {
			unpaired = append(unpaired, Difference{What: x.text, A: x.result, B: None})
		}
	}
	for j, y := range b.told {
		if !pairedY[j] && missing(y, a) {
			unpaired = append(unpaired, Difference{What: y.text, A: None, B: y.result})
		}
	}
	return statuses, unpaired
}

// missing reports whether a request that has no pair counts as a difference.
// Reading something once more or less is harmless; writing it is not.
func missing(request effect, other effectList) bool {
	if !strings.HasPrefix(request.key, "GET ") {
		other = effectList{near: other.near}
	}
	return request.result != cancelled && !other.has(request.key)
}

// newlyBroken finds a late 5xx, or a script or stylesheet of the site's own that
// did not load, unless the other run has the same somewhere.
func (p Pair) newlyBroken(s digest.Step, e effects) []Difference {
	var found []Difference
	for _, r := range s.Requests {
		now := exchange(r.Exchange, s.Home)
		ownAsset := (r.Type == "Script" || r.Type == "Stylesheet") && loose.Origin(r.URL) == s.Home
		failed := r.Status >= 400 || (r.Status == 0 && !inconclusive(now.result))
		broken := (ownAsset && failed) || (r.Status >= 500 && e.requests.has(now.key))
		if !broken || !p.countsRequest(s, r.Exchange) {
			continue
		}
		was := resultIn(p.A, now)
		if was != now.result && !inconclusive(was) {
			found = append(found, Difference{What: now.text, A: was, B: now.result})
		}
	}
	return found
}

// resultIn is the request's own result if the run has that too, or else the run's last for it.
func resultIn(run Run, request effect) string {
	last := None
	for _, step := range run.Steps {
		for _, r := range step.Requests {
			other := exchange(r.Exchange, step.Home)
			if other.key != request.key {
				continue
			}
			if other.result == request.result {
				return other.result
			}
			last = other.result
		}
	}
	return last
}
