package compare

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Effects finds where what came of step i of A and step j of B differs.
func (p Pair) Effects(i, j int) []Difference {
	stepA := p.A.Steps[i]
	stepB := p.B.Steps[j]
	var outcome []Difference
	if stepA.Outcome != stepB.Outcome && (!stepA.Succeeded || !stepB.Succeeded) {
		outcome = []Difference{{What: "outcome", A: stepA.Outcome, B: stepB.Outcome}}
	}
	if !hasEffects(stepA) || !hasEffects(stepB) {
		return outcome
	}
	x := p.effectsAround(p.A, i)
	y := p.effectsAround(p.B, j)
	statuses, unpaired := diffRequests(x.requests, y.requests)
	found := slices.Concat(statuses, outcome, unpaired) // a new status is most often the cause of the rest
	found = append(found, diffURLs(x, y)...)
	found = append(found, diffAlerts(x, y)...)
	found = append(found, diffTexts("console error", toldOnlyBy(x.errors, y.errors), toldOnlyBy(y.errors, x.errors))...)
	if len(found) > 0 {
		return found
	}
	// When these happen is left to chance, so they count only if the other run has them nowhere.
	return append(p.newlyBroken(stepB, y), p.newErrors(y)...)
}

func hasEffects(s digest.Step) bool { return s.Reply != nil && !s.Plan }

// effect is something that happened; two with the same key are the same thing.
type effect struct{ key, text, result string }

// effectList holds what a step caused by its reply, what else happened before the
// next call, and what happened around the step and might have belonged to it.
type effectList struct{ told, late, near []effect }

func (l effectList) has(key string) bool {
	return slices.ContainsFunc(slices.Concat(l.told, l.late, l.near), func(e effect) bool { return e.key == key })
}

// addTold takes in what a reply told. What an earlier call caused only happened to arrive then.
func (l *effectList) addTold(s digest.Step, e effect, cause fact.Cause) {
	if cause.Call != 0 && cause.Call != s.Call {
		l.late = append(l.late, e)
		return
	}
	l.told = append(l.told, e)
}

// addNeighbour takes in what a step beside this one saw. told says whether its reply's share counts too.
func (l *effectList) addNeighbour(other effectList, told bool) {
	l.near = append(l.near, other.late...)
	if told {
		l.near = append(l.near, other.told...)
	}
}

type effects struct {
	// urls are where the tab was at the reply, and where it went from there by itself.
	urls                     []effect
	requests, alerts, errors effectList
	// unsettled is true if the reply did not wait for a request, and so tells nothing of what followed it.
	unsettled bool
	// overtaken is true if the next call did not wait for it either.
	overtaken bool
}

func (e *effects) addNeighbour(other effects, told bool) {
	e.requests.addNeighbour(other.requests, told)
	e.alerts.addNeighbour(other.alerts, told)
	e.errors.addNeighbour(other.errors, told)
}

// effectsAround takes in a step's neighbours, because an effect that is just in
// time for a reply in one run can be just after it in the other.
func (p Pair) effectsAround(run Run, i int) effects {
	step := run.Steps[i]
	e := p.ownEffects(step)
	e.overtaken = e.unsettled && p.overtaken(run, i)
	// What the human does in Chrome is logged as it happens, and nothing waits for its effects.
	if step.Human && step.Reply.URL == "" {
		e.unsettled = true
		e.overtaken = true
	}
	if i > 0 {
		before := p.ownEffects(run.Steps[i-1])
		// What a step that only reads reports is left over from the one before.
		e.addNeighbour(before, !step.Acts)
		if before.unsettled && p.overtaken(run, i-1) {
			e.unsettled = true
			e.overtaken = true
		}
	}
	if i+1 < len(run.Steps) {
		next := run.Steps[i+1]
		e.addNeighbour(p.ownEffects(next), !next.Acts || e.overtaken)
		if next.StartURL != "" && next.Tab == step.EndTab {
			e.urls = append(e.urls, address(next.StartURL, next))
		}
	}
	return e
}

func address(url string, s digest.Step) effect {
	return effect{key: loose.URL(url, s.Home), text: s.Short(url)}
}

// ownEffects leaves out the page's background, and what is to be ignored.
func (p Pair) ownEffects(s digest.Step) effects {
	var e effects
	if s.Reply == nil {
		return e
	}
	message := func(text string) effect { return effect{key: loose.Text(text, s.Home), text: text} }
	if s.Reply.URL != "" {
		e.urls = []effect{address(s.Reply.URL, s)}
	}
	for _, text := range s.Reply.Alerts {
		change := s.ChangeOf(text)
		background := p.A.BackgroundChange(change) || p.B.BackgroundChange(change)
		if !background && !p.ignoresMessage(text) && !isPassing(text, change) {
			e.alerts.addTold(s, message(text), change.Cause)
		}
	}
	for _, text := range s.Reply.Errors {
		logged := s.MessageOf(text)
		if p.countsMessage(s, logged) {
			e.errors.addTold(s, message(text), logged.Cause)
		}
	}
	for _, logged := range s.Console {
		if logged.Level == "error" && p.countsMessage(s, logged) && !e.errors.has(message(logged.Text).key) {
			e.errors.late = append(e.errors.late, message(logged.Text))
		}
	}
	e.requests, e.unsettled = p.ownRequests(s)
	return e
}

// isPassing is true of an alert that only a slow machine shows: a progress
// message, or the new title of a dialog that is about to close.
func isPassing(alert string, change digest.Change) bool {
	return loose.Progress(alert) || (change.Op == "CHANGED" && change.Node.Role == "dialog")
}

func (p Pair) countsMessage(s digest.Step, m digest.Message) bool {
	return !p.A.BackgroundMessage(s, m) && !p.B.BackgroundMessage(s, m) && !p.ignoresMessage(m.Text)
}

// newErrors finds the late console errors of B that A has nowhere.
func (p Pair) newErrors(e effects) []Difference {
	var found []Difference
	for _, late := range e.errors.late {
		logsIt := func(s digest.Step) bool { return p.ownEffects(s).errors.has(late.key) }
		if !slices.ContainsFunc(p.A.Steps, logsIt) {
			headline, _, _ := strings.Cut(late.text, "\n")
			found = append(found, Difference{What: "console error", A: None, B: digest.Quote(headline)})
		}
	}
	return found
}

func diffURLs(a, b effects) []Difference {
	if a.overtaken || b.overtaken || len(a.urls) == 0 || len(b.urls) == 0 {
		return nil
	}
	for _, url := range a.urls {
		if (effectList{told: b.urls}).has(url.key) {
			return nil
		}
	}
	return []Difference{{What: "URL", A: a.urls[len(a.urls)-1].text, B: b.urls[len(b.urls)-1].text}}
}

// diffAlerts trusts no reply that came too soon: it may lack an alert, or show a passing one such as "Saving…".
func diffAlerts(a, b effects) []Difference {
	if a.unsettled || b.unsettled {
		return nil
	}
	return diffTexts("alert", toldOnlyBy(a.alerts, b.alerts), toldOnlyBy(b.alerts, a.alerts))
}

// diffTexts sets what only one run has beside what only the other has.
func diffTexts(what string, onlyA, onlyB []string) []Difference {
	var found []Difference
	for i := range max(len(onlyA), len(onlyB)) {
		d := Difference{What: what, A: None, B: None}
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
