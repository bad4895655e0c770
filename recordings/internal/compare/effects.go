package compare

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Effects finds where what came of step i of a and step j of b differs.
func Effects(a Run, i int, b Run, j int) []Difference {
	stepA := a.At(i)
	stepB := b.At(j)
	var outcome []Difference
	if stepA.Outcome != stepB.Outcome && (!stepA.Succeeded || !stepB.Succeeded) {
		outcome = []Difference{{What: "outcome", A: stepA.Outcome, B: stepB.Outcome}}
	}
	if !hasEffects(stepA) || !hasEffects(stepB) {
		return outcome
	}
	x := effectsAround(a, i)
	y := effectsAround(b, j)
	statuses, unpaired := diffRequests(x.requests, y.requests)
	found := slices.Concat(statuses, outcome, unpaired) // a new status is most often the cause of the rest
	// A reply that did not wait for a request tells nothing of what followed it.
	if !x.unsettled && !y.unsettled {
		found = append(found, diffURLs(x.url, y.url)...)
		found = append(found, diffTexts("alert", x.alerts, y.alerts)...)
	}
	found = append(found, diffTexts("console error", x.errors, y.errors)...)
	if len(found) > 0 {
		return found
	}
	// When these happen is left to chance, so they count only if the other run has them nowhere.
	return append(newlyBroken(a, stepB, y), newErrors(a, y)...)
}

func hasEffects(s digest.Step) bool { return s.Reply != nil && !s.Plan }

// effect is something that happened; two with the same key are the same thing.
type effect struct{ key, text, result string }

// effectList holds what a reply told, what else happened before the next call,
// and what happened around the step and might have belonged to it.
type effectList struct{ told, late, near []effect }

func (l effectList) has(key string) bool {
	return slices.ContainsFunc(slices.Concat(l.told, l.late, l.near), func(e effect) bool { return e.key == key })
}

func (l *effectList) addNear(lists ...[]effect) {
	l.near = append(l.near, slices.Concat(lists...)...)
}

type effects struct {
	url                      effect
	requests, alerts, errors effectList
	unsettled                bool
}

// effectsAround takes in a step's neighbours, because an effect that is just in
// time for a reply in one run can be just after it in the other.
func effectsAround(run Run, i int) effects {
	step := run.At(i)
	e := ownEffects(step)
	// What the human does in Chrome is logged as it happens, and nothing waits for its effects.
	if step.Human && step.Reply.URL == "" {
		e.unsettled = true
	}
	if i > 0 {
		before := ownEffects(run.At(i - 1))
		e.unsettled = e.unsettled || before.unsettled
		e.requests.addNear(before.requests.late)
		e.errors.addNear(before.errors.late)
		// What a step that only reads reports is left over from the one before.
		if !step.Acts {
			e.alerts.addNear(before.alerts.told)
			e.requests.addNear(before.requests.told)
			e.errors.addNear(before.errors.told)
		}
	}
	if i+1 < run.Len && !run.At(i+1).Acts {
		after := ownEffects(run.At(i + 1))
		e.alerts.addNear(after.alerts.told)
		e.requests.addNear(after.requests.told, after.requests.late)
		e.errors.addNear(after.errors.told, after.errors.late)
	}
	return e
}

func ownEffects(s digest.Step) effects {
	var e effects
	if s.Reply == nil {
		return e
	}
	message := func(text string) effect { return effect{key: loose.Text(text, s.Home), text: text} }
	e.url = effect{key: loose.URL(s.Reply.URL, s.Home), text: s.Short(s.Reply.URL)}
	for _, text := range s.Reply.Alerts {
		e.alerts.told = append(e.alerts.told, message(text))
	}
	for _, text := range s.Reply.Errors {
		e.errors.told = append(e.errors.told, message(text))
	}
	for _, logged := range s.Console {
		if logged.Level == "error" && !e.errors.has(message(logged.Text).key) {
			e.errors.late = append(e.errors.late, message(logged.Text))
		}
	}
	e.requests, e.unsettled = ownRequests(s)
	return e
}

// newErrors finds the late console errors that the other run has nowhere.
func newErrors(other Run, e effects) []Difference {
	var found []Difference
	for _, late := range e.errors.late {
		if !logsError(other, late.key) {
			headline, _, _ := strings.Cut(late.text, "\n")
			found = append(found, Difference{What: "console error", A: none, B: digest.Quote(headline)})
		}
	}
	return found
}

func logsError(run Run, key string) bool {
	for i := range run.Len {
		if ownEffects(run.At(i)).errors.has(key) {
			return true
		}
	}
	return false
}

func diffURLs(a, b effect) []Difference {
	if a.key == b.key || a.text == "" || b.text == "" {
		return nil
	}
	return []Difference{{What: "URL", A: a.text, B: b.text}}
}

func diffTexts(what string, a, b effectList) []Difference {
	onlyA := toldOnlyBy(a, b)
	onlyB := toldOnlyBy(b, a)
	var found []Difference
	for i := range max(len(onlyA), len(onlyB)) {
		d := Difference{What: what, A: none, B: none}
		if i < len(onlyA) {
			d.A = onlyA[i]
		}
		if i < len(onlyB) {
			d.B = onlyB[i]
		}
		found = append(found, d)
	}
	return found
}

func toldOnlyBy(these, those effectList) []string {
	var texts []string
	for _, e := range these.told {
		quoted := digest.Quote(e.text)
		if !those.has(e.key) && !slices.Contains(texts, quoted) {
			texts = append(texts, quoted)
		}
	}
	return texts
}
