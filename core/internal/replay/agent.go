package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/recordings"
)

// call runs a tool, and goes on waiting for as long as the gate holds it.
func (r *Runner) call(ctx context.Context, tool string, args map[string]any) engine.Reply {
	return r.send(ctx, engine.Request{Tool: tool}, args)
}

// repeat is call for a recorded step.
func (r *Runner) repeat(ctx context.Context, step recordings.Step, args map[string]any) engine.Reply {
	unconfirmed := r.OnlyListedRisks && r.Script.listedRisk(step) == ""
	return r.send(lenient(ctx, step), engine.Request{Tool: step.Tool, Unconfirmed: unconfirmed}, args)
}

func (r *Runner) send(ctx context.Context, request engine.Request, args map[string]any) engine.Reply {
	request.Args, _ = json.Marshal(args) // they were read from JSON
	return r.Agent.Outwait(ctx, request)
}

// matches looks into a tab, or the current one, without making a call. It
// returns the first few matches and the number of all.
func (r *Runner) matches(ctx context.Context, tab string, target ax.Target) (found []recordings.Element, total int, err error) {
	t := r.Agent.Current()
	if tab != "" {
		t, err = r.Agent.Tab(tab)
	}
	if t == nil || err != nil {
		return nil, 0, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, requestWait, fault.New(fault.Timeout, "The page could not be read."))
	defer cancel()
	if err := cmp.Or(t.Obstacle(), t.EnsureBaseline(ctx)); err != nil {
		return nil, 0, err
	}
	elements, total, err := t.Search(ctx, target)
	redactor := r.Agent.Engine().Log.Redactor()
	for _, e := range elements {
		e.Tell()
		el := journal.Element("", e)
		// The recorded name and context were redacted too.
		el.Name = redactor.Text(el.Name)
		el.Context = redactor.Text(el.Context)
		found = append(found, el)
	}
	return found, total, err
}

// currentURL is the current tab's address as a recording would have it, or "".
func (r *Runner) currentURL() string {
	t := r.Agent.Current()
	if t == nil {
		return ""
	}
	return r.Agent.Engine().Log.Redactor().URL(t.Status().URL)
}

func (r *Runner) dialogOpen() bool {
	t := r.Agent.Current()
	return t != nil && t.Status().Dialog != nil
}

func (r *Runner) passFrames(ctx context.Context, n int) {
	ctx, cancel := context.WithTimeout(ctx, effectWait)
	defer cancel()
	t := r.Agent.Current()
	if t != nil && t.Obstacle() == nil {
		_ = t.AwaitDrawn(ctx, n) // a page that has gone has nothing more to do
	}
}

// ownTabs returns the agent's current tab and all of its tabs, oldest first.
func (r *Runner) ownTabs() (current string, all []string) {
	for _, t := range r.Agent.Tabs() {
		current = t.ID
		all = append(all, t.ID)
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return current, all
}

// notify adds a row to the replay's timeline and recording.
func (r *Runner) notify(level, format string, args ...any) {
	r.Agent.Engine().Notify(r.Agent.Name, level, fmt.Sprintf(format, args...))
}
