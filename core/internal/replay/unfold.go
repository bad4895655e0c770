package replay

import (
	"context"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// unfolding is a step that only opened a panel or a menu, and the ref that it clicked in this run.
type unfolding struct {
	index int
	ref   string
}

// noteUnfolding is told of each action that is sent.
func (r *Runner) noteUnfolding(i int) {
	step := r.Script.all[i]
	expands := func(c recordings.Change) bool {
		return c.Node.Ref == step.Target.Elements[0].Ref && slices.Contains(strings.Fields(c.Node.States), "expanded")
	}
	writes := func(x recordings.Exchange) bool { return x.Method != "GET" }
	effects := step.Reply.Effects
	r.unfolding = nil
	onlyClicks := onlyPresses(step.Intent()) && len(step.Target.Elements) == 1
	if onlyClicks && slices.ContainsFunc(effects.Changes, expands) && !slices.ContainsFunc(effects.Requests, writes) {
		r.unfolding = &unfolding{index: i, ref: r.found.Ref}
	}
}

// unfoldAgain gives a step that diverged a second try if the page has meanwhile drawn
// that panel anew, and so closed it. A page may do so whenever it hears from its server.
func (r *Runner) unfoldAgain(ctx context.Context, i int, out *Outcome) error {
	opener := r.unfolding
	notOfContent := func(d recordings.Difference) bool { return d.What != "page" && d.What != "element" }
	mayBeClosed := r.foundHidden || !slices.ContainsFunc(out.Differences, notOfContent)
	if opener == nil || !mayBeClosed || !r.isGone(ctx, opener.ref) {
		return nil
	}
	if opener.index != i {
		var reopened Outcome
		if err := r.step(ctx, opener.index, &reopened); err != nil || len(reopened.Differences) > 0 {
			return err
		}
	}
	out.Differences = nil
	out.Reply = ""
	out.Notes = append(out.Notes, "the page drew "+label(r.Script.all[opener.index].Target.Elements[0])+" anew, so it was opened again")
	return r.step(ctx, i, out)
}

func (r *Runner) isGone(ctx context.Context, ref string) bool {
	t := r.Agent.Current()
	if t == nil || t.Obstacle() != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, requestWait)
	defer cancel()
	_, err := t.Peek(ctx, ref)
	return fault.CodeOf(err) == fault.StaleRef
}
