package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// arguments returns step i's for this run. If a tab or an element is lost, it
// says so in out instead.
func (r *Runner) arguments(ctx context.Context, i int, out *Outcome) (map[string]any, error) {
	step := r.Script.all[i]
	named := textArg(step, "tab")
	tab := ""
	if named != "" || !managesTabs(step.Intent()) {
		tab = r.tab(cmp.Or(named, step.Tab), named != "")
	}
	if named != "" && tab == "" {
		out.Differences = []recordings.Difference{{What: "tab " + named, A: "open", B: "none"}}
		return nil, nil
	}
	args, err := r.retargeted(ctx, i, tab, out)
	if err != nil || len(out.Differences) > 0 {
		return nil, err
	}
	current, _ := r.ownTabs()
	if tab != "" && (named != "" || tab != current) {
		args["tab"] = tab
	}
	r.Script.rebaseArgs(args)
	// An assertion gets a moment to come true, and a wait that will fail need not last long.
	waits := args["assert"] == true || args["until"] != nil
	if waits && args["timeout"] == nil && step.Reply.Code == "" {
		args["timeout"] = min(2*timeouts.Of(ctx).ReplayElement+3*step.Reply.Duration, 45*time.Second).Milliseconds()
	}
	if strings.Contains(step.Address(), "[redacted]") {
		out.Notes = append(out.Notes, "a parameter of its URL was redacted, and is sent as recorded")
	}
	if step.Target.Acts && step.Why != "" {
		args["why"] = step.Why
	}
	return args, r.fillSecrets(step.Tool, tab, args)
}

// tab returns this run's tab for a recorded one. Tabs are met in the order in
// which they were opened, unless the step is simply on the current one.
func (r *Runner) tab(recorded string, named bool) string {
	tab, known := r.tabs[recorded]
	if known || recorded == "" {
		return tab
	}
	current, candidates := r.ownTabs()
	if !named {
		candidates = slices.Insert(candidates, 0, current)
	}
	taken := slices.Collect(maps.Values(r.tabs))
	for _, tab := range candidates {
		if tab != "" && !slices.Contains(taken, tab) {
			r.tabs[recorded] = tab
			return tab
		}
	}
	return ""
}

var refForm = regexp.MustCompile(`^e\d+$`)

// retargeted returns step i's arguments with this run's names for its elements.
func (r *Runner) retargeted(ctx context.Context, i int, tab string, out *Outcome) (args map[string]any, err error) {
	step := r.Script.all[i]
	args = step.ArgsWith(func(el recordings.Element) string {
		if err != nil || len(out.Differences) > 0 {
			return ""
		}
		var target string
		target, err = r.target(ctx, i, tab, el, out)
		return target
	})
	if r.Blobs == nil && err == nil && r.found.Locator.Tag == "select" {
		r.chooseByValue(ctx, tab, args)
	}
	movePath(step, args)
	ref := textArg(step, "target")
	if len(step.Target.Elements) == 0 && refForm.MatchString(ref) {
		// A wait does not resolve its target, but the tree knows what the ref was.
		args["target"], err = r.labelOfRef(ctx, i, ref)
	}
	return args, err
}

// chooseByValue names by its label the option whose value a Recorder file gives,
// since a field is given a label before a value.
func (r *Runner) chooseByValue(ctx context.Context, tab string, args map[string]any) {
	fields, _ := args["fields"].([]any)
	for _, item := range fields {
		field, _ := item.(map[string]any)
		value, _ := field["value"].(string)
		options, _, _ := r.matches(ctx, tab, ax.Target{CSS: fmt.Sprintf("%s option[value=%q]", r.found.Locator.CSS, value)})
		// An option without that attribute has its label as its value.
		if len(options) > 0 && options[0].Name != "" {
			field["value"] = options[0].Name
		}
	}
}

// movePath has a drag's path follow its first point, which moves with the canvas that it is on.
func movePath(step recordings.Step, args map[string]any) {
	for _, op := range step.Intent().Operations {
		start, _ := args[op.Arg].(string)
		was, _ := ax.ParseTarget(textArg(step, op.Arg)) // or it is no point
		now, _ := ax.ParseTarget(start)
		if len(op.Path) == 0 || was.Point == nil || now.Point == nil {
			continue
		}
		var path []any
		for _, point := range op.Path {
			path = append(path, fmt.Sprintf("%.1f,%.1f", point[0]+now.Point.X-was.Point.X, point[1]+now.Point.Y-was.Point.Y))
		}
		args["path"] = path
	}
}

// fillSecrets puts secrets back into a script or a stored value. The pipeline does
// so itself for what is typed or opened.
func (r *Runner) fillSecrets(tool, tab string, args map[string]any) (err error) {
	intent := intentWithSecrets(tool, args)
	if !carriesData(intent) {
		return nil
	}
	home := ""
	if intent.Everywhere {
		home = r.Script.origin // a start script may come before the first page
	}
	for name, arg := range args {
		text, isText := arg.(string)
		if !isText || name == "why" || intent.TakesSecrets(name) {
			continue
		}
		args[name], err = r.Agent.FillSecrets(text, tab, home)
		if err != nil {
			return err
		}
	}
	return nil
}

// intentWithSecrets asks the tool and not the recording, which could otherwise have a
// secret of this site put into the URL of another.
func intentWithSecrets(tool string, args map[string]any) engine.Intent {
	// A tool that would get only a secret's name refuses it.
	filled := maps.Clone(args)
	for name, arg := range args {
		if text, isText := arg.(string); isText {
			filled[name] = secrets.Replace(text, func(string) string { return "a:secret" }) // also fits user:password
		}
	}
	call, err := readCall(tool, filled)
	if err != nil {
		return engine.Intent{}
	}
	return call.args.Intent()
}

func carriesData(intent engine.Intent) bool {
	return intent.RawData || intent.Effect == engine.RunsScript || intent.Effect == engine.SendsCDP
}
