package replay

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// checkContent looks at what a step that went as recorded left on the page, and
// at what its script returned. Content changes from day to day, so unless the
// replay is strict it is only noted, and only a step that no longer does anything diverges.
func (r *Runner) checkContent(ctx context.Context, i int, got recordings.Step, out *Outcome) {
	changed := r.baseline.Result(i, got)
	// A step that opens a tab is recorded with that tab's page, which the next step checks.
	t, err := r.Agent.Tab(got.Tab)
	if err == nil && got.Reply.Outcome.OpenedTab == "" && (len(changed) == 0 || !r.Strict) {
		out.Differences = r.checkReaction(ctx, t, i, got)
		if len(out.Differences) > 0 {
			return
		}
		changed = append(changed, r.checkText(ctx, t, i)...)
	}
	const mostLines = 5
	shown := changed[:min(len(changed), mostLines)]
	if r.Strict {
		out.Differences = shown
		return
	}
	r.baseline.Note(changed)
	for _, d := range shown {
		out.Notes = append(out.Notes, "changed: "+d.String())
	}
	if len(changed) > len(shown) {
		out.Notes = append(out.Notes, fmt.Sprintf("changed: %d more", len(changed)-len(shown)))
	}
}

// onlyPresses is true of a step whose whole purpose is that the page should react.
func onlyPresses(intent recordings.Intent) bool {
	return len(intent.Operations) == 1 && intent.Does(recordings.DoClick, recordings.DoPress, recordings.DoHover)
}

// checkReaction finds a press that changed the page then and changes nothing now.
// The recorded change may have been the page's own, and so be there already.
func (r *Runner) checkReaction(ctx context.Context, t *desk.OwnedTab, i int, got recordings.Step) []recordings.Difference {
	want := r.Script.all[i]
	byStep := func(c recordings.Change) bool { return !c.Cause.Background }
	reacted := got.Reply.Effects.Navigated || slices.ContainsFunc(got.Reply.Effects.Changes, byStep)
	if reacted || want.Reply.Effects.Navigated || !onlyPresses(want.Intent()) {
		return nil
	}
	// What came and went, or only moved, cannot be looked for.
	changes := slices.DeleteFunc(r.baseline.Changes(i), func(c recordings.Change) bool {
		return ax.Op(c.Op) == ax.Gone || !slices.ContainsFunc(want.Reply.Effects.Changes, func(told recordings.Change) bool { return told == c })
	})
	if len(changes) == 0 {
		return nil
	}
	before := r.recordedForm(t.Baseline().Tree)
	reacts := func(nodes []recordings.Node) bool {
		cameAbout := func(c recordings.Change) bool {
			return r.baseline.Shows(i, c.Node, nodes, r.Script.origin) != (ax.Op(c.Op) == ax.Removed)
		}
		isGone := func(node recordings.Node) bool { return !slices.Contains(nodes, node) }
		return slices.ContainsFunc(changes, cameAbout) || (len(got.Reply.Effects.Changes) == 0 && slices.ContainsFunc(before, isGone))
	}
	if r.awaitPage(ctx, t, effectWait, reacts) {
		return nil
	}
	first := changes[0]
	first.Node.Ref = ""
	return []recordings.Difference{{What: "page", A: first.Op + " " + first.Node.String(), B: "no change"}}
}

// checkText finds the lines of the recorded page that this one lacks.
func (r *Runner) checkText(ctx context.Context, t *desk.OwnedTab, i int) []recordings.Difference {
	steps, j := r.watcher.steps(ctx, "")
	lacking := r.baseline.Lacking(i, steps, r.Script.origin)
	// A line that was there at the reply, or came and went before it, has been shown.
	shown := r.recordedForm(t.Baseline().Tree)
	for _, change := range steps[j].Reply.Effects.Changes {
		if ax.Op(change.Op) == ax.Gone {
			shown = append(shown, change.Node)
		}
	}
	found := lacking(shown)
	hasAll := func(nodes []recordings.Node) bool {
		found = lacking(slices.Concat(nodes, shown))
		return len(found) == 0
	}
	limit := noteWait
	if r.Strict {
		limit = timeouts.Of(ctx).ReplayElement
	}
	if len(found) == 0 || r.awaitPage(ctx, t, limit, hasAll) {
		return nil
	}
	return found
}

// awaitPage waits for a page to be as wanted. One that cannot be read,
// as behind a dialog, is given the benefit of the doubt.
func (r *Runner) awaitPage(ctx context.Context, t *desk.OwnedTab, limit time.Duration, wanted func([]recordings.Node) bool) bool {
	for wait := patienceOf(limit); ; {
		nodes, readable := r.look(ctx, t)
		if !readable || wanted(nodes) {
			return true
		}
		if !r.pause(ctx, wait) {
			return false
		}
	}
}

// look reads the whole of a tab, which may be nil.
func (r *Runner) look(ctx context.Context, t *desk.OwnedTab) (nodes []recordings.Node, readable bool) {
	if t == nil || t.Obstacle() != nil {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, requestWait)
	defer cancel()
	s, err := t.Look(ctx, page.Scope{})
	return r.recordedForm(s.Tree), err == nil
}

// recordedForm is a tree as a recording would have it, without what differs between two reads.
func (r *Runner) recordedForm(tree ax.Tree) []recordings.Node {
	redactor := r.Agent.Engine().Log.Redactor()
	nodes := make([]recordings.Node, len(tree))
	for i, n := range tree {
		nodes[i] = n.Recorded("")
		nodes[i].Name = redactor.Text(ax.Clip(nodes[i].Name, journal.LongestName))
		nodes[i].Cells = redactor.Text(nodes[i].Cells)
		nodes[i].Value = redactor.Text(nodes[i].Value)
		nodes[i].Context = ""
	}
	return nodes
}
