package replay

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// tab returns this run's tab for a recorded one. Tabs are met in the order in
// which they were opened, unless the step is simply on the current one.
func (r *Runner) tab(recorded string, named bool) string {
	if tab, known := r.tabs[recorded]; known || recorded == "" {
		return tab
	}
	current, all := r.ownTabs()
	if !named {
		all = append([]string{current}, all...)
	}
	for _, tab := range all {
		taken := false
		for _, other := range r.tabs {
			taken = taken || other == tab
		}
		if !taken && tab != "" {
			r.tabs[recorded] = tab
			return tab
		}
	}
	return ""
}

// arguments returns step i's for this run. If an element is lost, it says so in
// out instead.
func (r *Runner) arguments(ctx context.Context, i int, out *Outcome) (args map[string]any, err error) {
	step := r.Script.all[i]
	recorded := step.ArgsWith(func(el recordings.Element) string { return el.Ref })
	named, _ := recorded["tab"].(string)
	tab := ""
	if named != "" || !managesTabs(step.Intent()) {
		tab = r.tab(cmp.Or(named, step.Tab), named != "")
	}
	if named != "" && tab == "" {
		out.Differences = []recordings.Difference{{What: "tab " + named, A: "open", B: "none"}}
		return nil, nil
	}
	args = step.ArgsWith(func(el recordings.Element) string {
		if err != nil || len(out.Differences) > 0 {
			return ""
		}
		var target string
		target, err = r.target(ctx, i, tab, el, out)
		return target
	})
	if ref, _ := args["target"].(string); len(step.Target.Elements) == 0 && refForm.MatchString(ref) {
		// A wait does not resolve its target, but the tree knows what the ref was.
		args["target"], err = r.labelOfRef(ctx, i, ref)
		if err != nil {
			return nil, err
		}
	}
	if current, _ := r.ownTabs(); tab != "" && (named != "" || tab != current) {
		args["tab"] = tab
	}
	r.Script.rebaseArgs(args)
	// An assertion gets a moment to come true, and a wait that will fail need not last long.
	if (args["assert"] == true || args["until"] != nil) && args["timeout"] == nil && step.Reply.Code == "" {
		args["timeout"] = min(2*elementWait+3*step.Reply.Duration, 45*time.Second).Milliseconds()
	}
	if address := step.Address(); strings.Contains(address, "[redacted]") {
		out.Notes = append(out.Notes, "a parameter of its URL was redacted, and is sent as recorded")
	}
	if err == nil {
		err = r.fillSecrets(step, tab, args)
	}
	if step.Target.Acts && step.Why != "" {
		args["why"] = step.Why
	}
	return args, err
}

// fillSecrets puts secrets back into a script or a stored value. The pipeline does
// so itself for what is typed or opened.
func (r *Runner) fillSecrets(step recordings.Step, tab string, args map[string]any) (err error) {
	if !step.Intent().RawData {
		return nil
	}
	for name, arg := range args {
		text, isText := arg.(string)
		if !isText || name == "why" {
			continue
		}
		args[name], err = r.Agent.FillSecrets(text, tab)
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	refForm = regexp.MustCompile(`^e\d+$`)
)

// target finds a recorded element again and returns what to call it.
func (r *Runner) target(ctx context.Context, i int, tab string, want recordings.Element, out *Outcome) (string, error) {
	s := search{
		want:  want,
		twins: func() int { return twinsIn(r.treeBefore(ctx, i), want) },
		find: func(ctx context.Context, t ax.Target) ([]recordings.Element, int, error) {
			return r.matches(ctx, tab, t)
		},
	}
	var seen sighting
	var err error
	for start := time.Now(); ; {
		if seen, err = s.run(ctx); seen.matches == 1 {
			if seen.fallback != "" && !slices.Contains(out.Notes, seen.fallback) {
				out.Notes = append(out.Notes, seen.fallback)
			}
			return aim(r.Script.all[i], want, seen.element), nil
		}
		if code := fault.CodeOf(err); code == fault.BrowserUnavailable || code == fault.BrowserRestarted {
			return "", err
		}
		if waited := time.Since(start); waited > timeouts.Of(ctx).ReplayElement || seen.matches > 1 && waited > effectWait {
			break
		}
		select {
		case <-time.After(pollEvery):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	got := "not found"
	if err != nil {
		got = err.Error()
	} else if seen.matches > 1 {
		got = fmt.Sprintf("ambiguous: %d elements match", seen.matches)
	}
	if r.Pick {
		ref := r.askToPick(ctx, fmt.Sprintf("Step %d needs %s (%s). Which is it now?", out.N, label(want), got))
		if ref != "" {
			out.Notes = append(out.Notes, label(want)+" was picked by the human")
			return ref, nil
		}
	}
	out.Differences = []recordings.Difference{{What: "element", A: label(want), B: got}}
	return "", nil
}

// aim is the element's ref, unless the step went to a point of something that
// has no name, such as a canvas. Then it is the same point of it.
func aim(step recordings.Step, want, got recordings.Element) string {
	was := regexp.MustCompile(`"` + regexp.QuoteMeta(want.Arg) + `":\s*"([^"]*)"`).FindSubmatch(step.Args)
	drawn := got.Locator.Tag == "canvas" || slices.Contains([]string{"canvas", "img", "slider"}, got.Role)
	// Every imported click has a point, and most have no name.
	if was == nil || !drawn && (want.Name != "" || want.Ref == "") {
		return got.Ref
	}
	if t, err := ax.ParseTarget(string(was[1])); err == nil && t.Point != nil {
		return fmt.Sprintf("%.1f,%.1f", t.Point.X-want.Box.X+got.Box.X, t.Point.Y-want.Box.Y+got.Box.Y)
	}
	return got.Ref
}
