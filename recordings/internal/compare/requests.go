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
func ownRequests(s digest.Step) (list effectList, unsettled bool) {
	for _, r := range s.Requests {
		if r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR" {
			list.late = append(list.late, exchange(r.Exchange, s.Home))
		}
	}
	for _, x := range s.Reply.Requests {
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
		list.told = append(list.told, told)
	}
	return list, unsettled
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
			unpaired = append(unpaired, Difference{What: x.text, A: x.result, B: none})
		}
	}
	for j, y := range b.told {
		if !pairedY[j] && missing(y, a) {
			unpaired = append(unpaired, Difference{What: y.text, A: none, B: y.result})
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
func newlyBroken(other Run, s digest.Step, e effects) []Difference {
	var found []Difference
	for _, r := range s.Requests {
		now := exchange(r.Exchange, s.Home)
		ownAsset := (r.Type == "Script" || r.Type == "Stylesheet") && loose.Origin(r.URL) == s.Home
		failed := r.Status >= 400 || (r.Status == 0 && !inconclusive(now.result))
		broken := (ownAsset && failed) || (r.Status >= 500 && e.requests.has(now.key))
		if !broken {
			continue
		}
		was := resultIn(other, now)
		if was != now.result && !inconclusive(was) {
			found = append(found, Difference{What: now.text, A: was, B: now.result})
		}
	}
	return found
}

// resultIn is the request's own result if the run has that too, or else the run's last for it.
func resultIn(run Run, request effect) string {
	last := none
	for i := range run.Len {
		step := run.At(i)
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
