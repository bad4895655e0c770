package recordings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// CompareEffects finds where what came of a[i] and of b[j] differs: outcome,
// URL, request statuses, alerts and console errors. It takes the whole runs
// because an effect that is just in time for a reply in one run can be just
// after it in the other, and that is no difference.
func CompareEffects(a []Step, i int, b []Step, j int) []Difference {
	var found []Difference
	if x, y := a[i].outcome(), b[j].outcome(); x != y && (!a[i].succeeded() || !b[j].succeeded()) {
		found = append(found, Difference{"outcome", x, y})
	}
	if a[i].Reply == nil || b[j].Reply == nil || a[i].plan || b[j].plan {
		return found
	}
	x, y := effectsOf(a, i), effectsOf(b, j)
	statuses, others := diffRequests(x, y)
	found = slices.Concat(statuses, found, others) // a new status is most often the cause of the rest
	// A reply that did not wait for a request tells nothing of what followed it.
	if x.url.key != y.url.key && x.url.text != "" && y.url.text != "" && !x.unsettled && !y.unsettled {
		found = append(found, Difference{"URL", x.url.text, y.url.text})
	}
	if !x.unsettled && !y.unsettled {
		found = append(found, diffTexts("alert", x.alerts, y.alerts)...)
	}
	found = append(found, diffTexts("console error", x.errors, y.errors)...)
	if len(found) > 0 {
		return found
	}
	return newTrouble(a, b[j], y)
}

// newTrouble finds what went wrong in a step without its reply telling, and
// nowhere in the other run: a late error, a late 5xx, or a script or stylesheet
// of the site's own that did not load. When such things happen is left to chance.
func newTrouble(other []Step, s Step, fx effects) (found []Difference) {
	for _, r := range s.Requests {
		e := exchange(r.Exchange, s.home)
		asset := (r.Type == "Script" || r.Type == "Stylesheet") && loose.Origin(r.URL) == s.home
		broken := asset && (r.Status >= 400 || strings.HasPrefix(e.result, "failed")) || r.Status >= 500 && fx.requests.has(e.key)
		if !broken {
			continue
		}
		was := none
		for _, o := range other {
			for _, r := range o.Requests {
				if before := exchange(r.Exchange, o.home); before.key == e.key && was != e.result {
					was = before.result
				}
			}
		}
		if was != e.result && was != pending && was != "cancelled" {
			found = append(found, Difference{e.text, was, e.result})
		}
	}
	for _, e := range fx.errors.late {
		if !slices.ContainsFunc(other, func(o Step) bool { return ownEffects(o).errors.has(e.key) }) {
			headline, _, _ := strings.Cut(e.text, "\n")
			found = append(found, Difference{"console error", none, string(marshal(headline))})
		}
	}
	return found
}

// effect is something that happened; two with the same key are the same thing.
type effect struct{ key, text, result string }

// effectList holds what a reply told, what else happened before the next call,
// and what happened around the step and might have belonged to it.
type effectList struct{ told, late, near []effect }

func (l effectList) has(key string) bool {
	return slices.ContainsFunc(slices.Concat(l.told, l.late, l.near), func(e effect) bool { return e.key == key })
}

type effects struct {
	url                      effect
	requests, alerts, errors effectList
	unsettled                bool
}

const pending = "pending"

func effectsOf(steps []Step, i int) effects {
	e := ownEffects(steps[i])
	if i > 0 {
		before := ownEffects(steps[i-1])
		e.requests.near, e.errors.near = before.requests.late, before.errors.late
		e.unsettled = e.unsettled || before.unsettled
	}
	// What the human does in Chrome is logged as it happens, and nothing waits for its effects.
	if s := steps[i]; s.Human && s.Reply.URL == "" {
		e.unsettled = true
	}
	if i+1 < len(steps) && !steps[i+1].acts() {
		after := ownEffects(steps[i+1])
		e.alerts.near = after.alerts.told
		e.requests.near = slices.Concat(e.requests.near, after.requests.told, after.requests.late)
		e.errors.near = slices.Concat(e.errors.near, after.errors.told, after.errors.late)
	}
	// What a step that only reads reports is left over from the one before.
	if i > 0 && !steps[i].acts() {
		before := ownEffects(steps[i-1])
		e.alerts.near = append(e.alerts.near, before.alerts.told...)
		e.requests.near = append(e.requests.near, before.requests.told...)
		e.errors.near = append(e.errors.near, before.errors.told...)
	}
	return e
}

func (s Step) acts() bool { return s.Target != nil && s.Target.Acts }

func ownEffects(s Step) (e effects) {
	if s.Reply == nil {
		return e
	}
	message := func(text string) effect { return effect{key: loose.Text(text, s.home), text: text} }
	e.url = effect{key: loose.URL(s.Reply.URL, s.home), text: loose.Short(s.Reply.URL, s.home)}
	for _, text := range s.Reply.Effects.Alerts {
		e.alerts.told = append(e.alerts.told, message(text))
	}
	for _, text := range s.Reply.Effects.Errors {
		e.errors.told = append(e.errors.told, message(text))
	}
	for _, c := range s.Console {
		if m := message(c.Text); c.Level == "error" && !e.errors.has(m.key) {
			e.errors.late = append(e.errors.late, m)
		}
	}
	for _, r := range s.Requests {
		if r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR" {
			e.requests.late = append(e.requests.late, exchange(r.Exchange, s.home))
		}
	}
	for _, x := range s.Reply.Effects.Requests {
		told := exchange(x, s.home)
		e.unsettled = e.unsettled || told.result == pending
		if at := slices.IndexFunc(e.requests.late, func(l effect) bool {
			return l.text == told.text && (told.result == pending || l.result == told.result)
		}); at >= 0 {
			told = e.requests.late[at]
			e.requests.late = slices.Delete(e.requests.late, at, at+1)
		}
		e.requests.told = append(e.requests.told, told)
	}
	return e
}

func exchange(x Exchange, home string) effect {
	e := effect{key: x.Method + " " + loose.URL(x.URL, home), text: x.Method + " " + loose.Short(x.URL, home), result: pending}
	switch {
	case x.Status == 304: // depends on the cache and not on the site
		e.result = "200"
	case x.Status != 0:
		e.result = fmt.Sprint(x.Status)
	case strings.Contains(x.Failure, "ERR_ABORTED") || strings.Contains(x.Failure, "cancel"):
		e.result = "cancelled"
	case x.Failure != "":
		e.result = "failed (" + x.Failure + ")"
	}
	return e
}

// diffRequests pairs requests off by method and URL, those that agree first.
// It returns the pairs that disagree, and the requests left over.
func diffRequests(a, b effects) (statuses, found []Difference) {
	xs, ys := slices.Concat(a.requests.told, a.requests.late), slices.Concat(b.requests.told, b.requests.late)
	pairedX, pairedY := make([]bool, len(xs)), make([]bool, len(ys))
	unknown := func(e effect) bool { return e.result == pending || e.result == "cancelled" }
	for _, agreeing := range []bool{true, false} {
		for i, x := range xs {
			for j, y := range ys {
				if pairedX[i] || pairedY[j] || x.key != y.key || agreeing && x.result != y.result {
					continue
				}
				pairedX[i], pairedY[j] = true, true
				if !agreeing && !unknown(x) && !unknown(y) {
					statuses = append(statuses, Difference{x.text, x.result, y.result})
				}
			}
		}
	}
	// Reading something once more or less is harmless; writing it is not.
	missing := func(e effect, other effectList) bool {
		if !strings.HasPrefix(e.key, "GET ") {
			other = effectList{near: other.near}
		}
		return e.result != "cancelled" && !other.has(e.key)
	}
	for i, x := range a.requests.told {
		if !pairedX[i] && missing(x, b.requests) {
			found = append(found, Difference{x.text, x.result, none})
		}
	}
	for j, y := range b.requests.told {
		if !pairedY[j] && missing(y, a.requests) {
			found = append(found, Difference{y.text, none, y.result})
		}
	}
	return statuses, found
}

func diffTexts(what string, a, b effectList) (found []Difference) {
	only := func(these, those effectList) (texts []string) {
		for _, e := range these.told {
			if quoted := string(marshal(e.text)); !those.has(e.key) && !slices.Contains(texts, quoted) {
				texts = append(texts, quoted)
			}
		}
		return texts
	}
	xs, ys := only(a, b), only(b, a)
	for i := range max(len(xs), len(ys)) {
		d := Difference{what, none, none}
		if i < len(xs) {
			d.A = xs[i]
		}
		if i < len(ys) {
			d.B = ys[i]
		}
		found = append(found, d)
	}
	return found
}
