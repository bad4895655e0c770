package flowrun

import (
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// noteUnfolding remembers the last action if all that it does is to open a panel or a menu.
func (r *Runner) noteUnfolding(a *attempt) {
	if a.intent.Effect == engine.Reads || a.result.Outcome.Call == 0 || a.result.unsent {
		return
	}
	r.unfolding = nil
	onlyClicks := len(a.intent.Operations) == 1 && a.intent.Operations[0].Verb == recordings.DoClick
	if onlyClicks && a.element != nil && a.unfolds() {
		r.unfolding = a
	}
}

// unfolds is true of a step whose element was collapsed, or is expected to be expanded.
func (a *attempt) unfolds() bool {
	collapsed := flow.ElementPattern{Role: a.element.Role, Name: flow.Literal(a.element.Name), With: []string{"collapsed"}}
	expands := func(e flow.Expectation) bool {
		pattern, err := flow.ParseElement(e.Value)
		return e.Kind == flow.Element && err == nil && slices.Contains(pattern.With, "expanded")
	}
	return slices.ContainsFunc(a.before.Nodes(), collapsed.Matches) || slices.ContainsFunc(a.Expect, expands)
}

// unfoldAgain gives a step that failed a second try if the page has meanwhile drawn
// that panel anew, and so closed it. A page may do so whenever it hears from its server.
func (r *Runner) unfoldAgain(ctx context.Context, i int, failed Result, call plan.Caller) (Result, error) {
	opener := r.unfolding
	notOfContent := func(f Failure) bool {
		closedMeanwhile := failed.unsent && f.Code == fault.NotFound
		return !flow.Kind(f.What).OnPage() && !closedMeanwhile
	}
	if opener == nil || slices.ContainsFunc(failed.Failures, notOfContent) || r.events.wrote(opener.index) || !r.wasDrawnAnew(ctx, opener) {
		return failed, nil
	}
	if opener.index != i {
		reopened, err := r.Step(ctx, opener.index, call)
		if err != nil || len(reopened.Failures) > 0 {
			return failed, err
		}
	}
	result, err := r.Step(ctx, i, call)
	result.Notes = append(result.Notes, "the page drew "+opener.intent.Slots[0].Target+" anew, so it was opened again")
	return result, err
}

func (r *Runner) wasDrawnAnew(ctx context.Context, a *attempt) bool {
	t := r.tabOf(a)
	if t == nil || t.Obstacle() != nil {
		return false
	}
	target, _ := ax.ParseTarget(a.intent.Slots[0].Target) // the tool has checked it
	found, total, _ := search(ctx, t, target)             // what cannot be found cannot be opened
	return total == 1 && found[0].Doc == a.element.Doc && found[0].Key != a.element.Key
}
