package replay

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// checkContent looks at what a step that went as recorded left on the page, and
// at what its script returned. Content changes from day to day, so unless the
// replay is strict, only a step that no longer does anything diverges.
func (r *Runner) checkContent(ctx context.Context, want, got recordings.Step, out *Outcome) {
	if want.Tool == "evaluate" {
		was, _, _ := strings.Cut(want.Reply.Text, "\n")
		now, _, _ := strings.Cut(got.Reply.Text, "\n")
		switch d := (recordings.Difference{What: "result", A: ax.Clip(was, 200), B: ax.Clip(now, 200)}); {
		case was == "[left out]" || recordings.Alike(r.Script.rebase(was), now):
		case r.Strict:
			out.Differences = append(out.Differences, d)
			return
		default:
			out.Notes = append(out.Notes, "changed: "+d.String())
		}
	}
	// A step that opens a tab is recorded with that tab's page, which the next step checks.
	t, err := r.Agent.Tab(got.Tab)
	if err != nil || strings.Contains(got.Reply.Text, "Opened new tab") {
		return
	}
	if out.Differences = r.checkReaction(ctx, t, want, got); len(out.Differences) == 0 && r.Strict {
		out.Differences = r.checkText(ctx, t, want)
	}
}

// checkReaction finds a press that changed the page then and changes nothing now.
// The recorded change may have been the page's own, and so be there already.
func (r *Runner) checkReaction(ctx context.Context, t *engine.Tab, want, got recordings.Step) []recordings.Difference {
	then, now := want.Reply.Effects, got.Reply.Effects
	if len(then.Changes) == 0 || len(now.Changes) > 0 || then.Navigated || now.Navigated ||
		!slices.Contains([]string{"click", "press_key", "hover"}, want.Tool) {
		return nil
	}
	var added, removed []string
	for _, c := range then.Changes {
		switch line := r.Script.rebase(withoutRef(c.Line)); ax.Op(c.Op) {
		case ax.New, ax.Changed:
			added = append(added, changeNote.ReplaceAllString(line, ""))
		case ax.Removed:
			removed = append(removed, line)
		}
	}
	if len(added)+len(removed) == 0 || r.awaitPage(ctx, t, effectWait, func(tree ax.Tree, lines []string) bool {
		return len(missing(added, lines)) < len(added) || len(added) == 0 && len(missing(removed, lines)) > 0 || len(ax.Diff(t.Baseline().Tree, tree)) > 0
	}) {
		return nil
	}
	first := then.Changes[0]
	return []recordings.Difference{{What: "page", A: first.Op + " " + withoutRef(first.Line), B: "no change"}}
}

// checkText finds the lines of the recorded page that this one lacks.
func (r *Runner) checkText(ctx context.Context, t *engine.Tab, want recordings.Step) (found []recordings.Difference) {
	const most = 5
	midway := func(x recordings.Exchange) bool { return x.Status == 0 && x.Failure == "" }
	if want.Page.Tree == "" || slices.ContainsFunc(want.Reply.Effects.Requests, midway) {
		return nil
	}
	tree, err := r.Blobs.Blob(ctx, want.Page.Tree)
	if err != nil {
		return []recordings.Difference{{What: "page", A: fmt.Sprint("unreadable: ", err), B: "none"}}
	}
	var recorded, gone, now []string
	for line := range strings.Lines(string(tree)) {
		if line = withoutRef(strings.TrimSpace(line[1:])); !strings.HasPrefix(line, "…") {
			recorded = append(recorded, r.Script.rebase(line))
		}
	}
	if r.awaitPage(ctx, t, elementWait, func(_ ax.Tree, lines []string) bool {
		gone, now = missing(recorded, lines), lines
		return len(gone) == 0
	}) {
		return nil
	}
	instead := missing(now, recorded)
	for i, line := range gone[:min(len(gone), most)] {
		if found = append(found, recordings.Difference{What: "page", A: line, B: "none"}); i < len(instead) {
			found[i].B = instead[i]
		}
	}
	return found
}

// awaitPage waits for a page to be as wanted. One that cannot be read,
// as behind a dialog, is given the benefit of the doubt.
func (r *Runner) awaitPage(ctx context.Context, t *engine.Tab, limit time.Duration, wanted func(tree ax.Tree, lines []string) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit+requestWait)
	defer cancel()
	for start := time.Now(); ; r.watcher.read(ctx, pollEvery) {
		if t.Obstacle() != nil {
			return true
		}
		s, err := t.Look(ctx, page.Scope{})
		if err != nil {
			return true
		}
		lines := make([]string, len(s.Tree))
		for i, n := range s.Tree {
			n.Name = ax.Clip(n.Name, engine.RecordedName)
			lines[i] = r.Agent.Engine().Log.Redactor().Text(n.Line(""))
		}
		if ok := wanted(s.Tree, lines); ok || time.Since(start) > limit {
			return ok
		}
	}
}

var (
	leadingRef = regexp.MustCompile(`^\[e\d+\] `)
	changeNote = regexp.MustCompile(`( \(no longer \w+\)| value="")+$`)
)

func withoutRef(line string) string { return leadingRef.ReplaceAllString(line, "") }

// missing returns the wanted lines that nothing in have is like.
func missing(wanted, have []string) []string {
	// Alike is slow, so it sees only lines that agree in all but their numbers.
	exact, byShape := map[string]bool{}, map[string][]string{}
	for _, line := range have {
		exact[line], byShape[shapeOf(line)] = true, append(byShape[shapeOf(line)], line)
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(line string) bool {
		return exact[line] || slices.ContainsFunc(byShape[shapeOf(line)], func(other string) bool { return recordings.Alike(line, other) })
	})
}

var numbered = regexp.MustCompile(`(?i)\w*\d\w*|\b[ap]m\b|\W`)

func shapeOf(line string) string { return numbered.ReplaceAllString(line, "") }
