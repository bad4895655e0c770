package replay

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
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
// replay is strict, only a step that no longer does anything diverges.
func (r *Runner) checkContent(ctx context.Context, want, got recordings.Step, out *Outcome) {
	changed, differs := r.compareResults(want, got)
	if differs && r.Strict {
		out.Differences = append(out.Differences, changed)
		return
	}
	if differs {
		out.Notes = append(out.Notes, "changed: "+changed.String())
	}
	// A step that opens a tab is recorded with that tab's page, which the next step checks.
	t, err := r.Agent.Tab(got.Tab)
	if err != nil || got.Reply.Outcome.OpenedTab != "" {
		return
	}
	out.Differences = r.checkReaction(ctx, t, want, got)
	if len(out.Differences) == 0 && r.Strict {
		out.Differences = r.checkText(ctx, t, want)
	}
}

// compareResults finds no difference where the recording has no result, as when it was left out.
func (r *Runner) compareResults(want, got recordings.Step) (d recordings.Difference, differs bool) {
	was := want.Reply.Outcome.Result
	now := got.Reply.Outcome.Result
	if was == "" || recordings.Alike(r.Script.rebase(was), now) {
		return d, false
	}
	return recordings.Difference{What: "result", A: ax.Clip(was, 200), B: ax.Clip(cmp.Or(now, "none"), 200)}, true
}

// onlyPresses is true of a step whose whole purpose is that the page should react.
func onlyPresses(intent recordings.Intent) bool {
	return len(intent.Operations) == 1 && intent.Does(recordings.DoClick, recordings.DoPress, recordings.DoHover)
}

// checkReaction finds a press that changed the page then and changes nothing now.
// The recorded change may have been the page's own, and so be there already.
func (r *Runner) checkReaction(ctx context.Context, t *desk.OwnedTab, want, got recordings.Step) []recordings.Difference {
	then := want.Reply.Effects
	now := got.Reply.Effects
	reacted := len(now.Changes) > 0 || now.Navigated
	if reacted || then.Navigated || !onlyPresses(want.Intent()) {
		return nil
	}
	var added, removed []string
	for _, c := range then.Changes {
		switch ax.Op(c.Op) {
		case ax.New, ax.Changed:
			added = append(added, r.Script.rebase(lineOf(c.Node)))
		case ax.Removed:
			removed = append(removed, r.Script.rebase(lineOf(c.Node)))
		}
	}
	if len(added)+len(removed) == 0 {
		return nil
	}
	reacts := func(tree ax.Tree, lines []string) bool {
		switch {
		case len(ax.Diff(t.Baseline().Tree, tree)) > 0:
			return true
		case len(added) > 0:
			return len(missing(added, lines)) < len(added)
		}
		return len(missing(removed, lines)) > 0
	}
	if r.awaitPage(ctx, t, effectWait, reacts) {
		return nil
	}
	first := then.Changes[0]
	return []recordings.Difference{{What: "page", A: first.Op + " " + lineOf(first.Node), B: "no change"}}
}

// checkText finds the lines of the recorded page that this one lacks.
func (r *Runner) checkText(ctx context.Context, t *desk.OwnedTab, want recordings.Step) []recordings.Difference {
	const most = 5
	if slices.ContainsFunc(want.Reply.Effects.Requests, isPending) {
		return nil
	}
	tree, err := recordings.ReadTree(ctx, r.Blobs, want.Page)
	if err != nil {
		return []recordings.Difference{{What: "page", A: fmt.Sprint("unreadable: ", err), B: "none"}}
	}
	var recorded, gone, now []string
	for _, node := range tree.Nodes {
		recorded = append(recorded, r.Script.rebase(lineOf(node)))
	}
	hasAll := func(_ ax.Tree, lines []string) bool {
		now = lines
		gone = missing(recorded, lines)
		return len(gone) == 0
	}
	if len(recorded) == 0 || r.awaitPage(ctx, t, timeouts.Of(ctx).ReplayElement, hasAll) {
		return nil
	}
	instead := missing(now, recorded)
	var found []recordings.Difference
	for i, line := range gone[:min(len(gone), most)] {
		d := recordings.Difference{What: "page", A: line, B: "none"}
		if i < len(instead) {
			d.B = instead[i]
		}
		found = append(found, d)
	}
	return found
}

// awaitPage waits for a page to be as wanted. One that cannot be read,
// as behind a dialog, is given the benefit of the doubt.
func (r *Runner) awaitPage(ctx context.Context, t *desk.OwnedTab, limit time.Duration, wanted func(tree ax.Tree, lines []string) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit+requestWait)
	defer cancel()
	start := time.Now()
	for {
		if t.Obstacle() != nil {
			return true
		}
		s, err := t.Look(ctx, page.Scope{})
		if err != nil {
			return true
		}
		lines := make([]string, len(s.Tree))
		for i, n := range s.Tree {
			n.Name = ax.Clip(n.Name, journal.LongestName)
			lines[i] = r.Agent.Engine().Log.Redactor().Text(lineOf(n.Recorded("")))
		}
		if wanted(s.Tree, lines) {
			return true
		}
		if time.Since(start) > limit {
			return false
		}
		r.watcher.read(ctx, pollEvery)
	}
}

// lineOf prints a node in the form that holds from run to run.
func lineOf(node recordings.Node) string {
	node.Ref = ""
	return node.String()
}

// missing returns the wanted lines that nothing in have is like.
func missing(wanted, have []string) []string {
	// Alike is slow, so it sees only lines that agree in all but their numbers.
	exact := map[string]bool{}
	byShape := map[string][]string{}
	for _, line := range have {
		shape := shapeOf(line)
		exact[line] = true
		byShape[shape] = append(byShape[shape], line)
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(line string) bool {
		return exact[line] || slices.ContainsFunc(byShape[shapeOf(line)], func(other string) bool { return recordings.Alike(line, other) })
	})
}

var numbered = regexp.MustCompile(`(?i)\w*\d\w*|\b[ap]m\b|\W`)

func shapeOf(line string) string { return numbered.ReplaceAllString(line, "") }
