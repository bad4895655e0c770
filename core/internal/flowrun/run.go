package flowrun

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// Options say how a flow is run.
type Options struct {
	// Ignore is added to the flow's own patterns.
	Ignore flow.Ignore
	// Pick asks the human for an element that cannot be found.
	Pick bool
	// OnlyListedRisks stops at a risky step that Script.Risks did not list.
	OnlyListedRisks bool
}

// Runner runs the steps of one script as one agent.
type Runner struct {
	script  *Script
	agent   *engine.Agent
	options Options
	events  *events
	// tabs are those that the flow has met, in order: its t1, t2 and so on.
	tabs []string
	// foreignTabs are the others that the agent had when the flow began.
	foreignTabs []string
	// held is the step that waits for the human, if one does.
	held *attempt
	// unfolding is the last action, if it only opened a panel or a menu.
	unfolding *attempt
}

// attempt is a step on its way.
type attempt struct {
	step
	index  int
	args   map[string]any
	before flow.Page
	// element is the last that its targets matched.
	element *page.Element
	result  Result
}

// Result is what came of one step.
type Result struct {
	// Outcome is that of its call, and zero if it made none.
	Outcome  plan.Outcome
	Failures []Failure
	// Picks are the targets that the human chose anew.
	Picks []flow.Edit
	Notes []string
	// unsent is true if its call failed before anything reached the page.
	unsent bool
}

// Failure is one way in which a step did not go as written.
type Failure struct {
	At       flow.Position
	What     string
	Expected string
	Actual   string
	// Code is that of a call that failed, or could not be made.
	Code fault.Code
	// Mend would make the expectation hold. It is nil where nothing can take its place.
	Mend *flow.Edit
}

// Difference is the failure as a replay reports it.
func (f Failure) Difference() recordings.Difference {
	what := fmt.Sprintf("%s (%s:%d)", f.What, filepath.Base(f.At.File), f.At.Line)
	return recordings.Difference{What: what, A: f.Expected, B: f.Actual}
}

// OfCall is true if the step's call failed, or could not be made.
func (f Failure) OfCall() bool { return f.Code != "" }

// WhyNotMended tells the person what to do about a failure that no edit can cure.
func (f Failure) WhyNotMended() string {
	switch {
	case f.Code == fault.NotFound, f.Code == fault.Ambiguous:
		return "edit the target, or run with --watch and pick the element"
	case f.OfCall():
		return "the call itself failed"
	case slices.Contains(flow.Kinds, flow.Kind(f.What)):
		return "nothing has taken its place, so the check is kept; delete the line if that is intended"
	}
	return "add a pattern to ignore if that is intended"
}

// NewRunner begins a run.
func NewRunner(script *Script, agent *engine.Agent, options Options) *Runner {
	r := &Runner{script: script, agent: agent, options: options, events: newEvents(agent.Engine().Log, agent.Name)}
	current := agent.Current()
	if current != nil {
		r.tabs = []string{current.ID}
	}
	for _, t := range agent.Tabs() {
		r.foreignTabs = append(r.foreignTabs, t.ID)
	}
	return r
}

// Recording is the id of the run's own, once it has made a call.
func (r *Runner) Recording() string { return r.events.recording }

// Resize gives the agent's tabs the flow's viewport, on which layouts depend.
func (r *Runner) Resize(ctx context.Context) error {
	settings := r.agent.Settings()
	if _, err := fmt.Sscanf(r.script.Program.File.Viewport, "%dx%d", &settings.Width, &settings.Height); err != nil {
		return nil // it names none
	}
	return r.agent.Configure(ctx, settings)
}

// Step runs step i. If its call is held, calling Step again goes on waiting. An
// error means that the flow cannot go on.
func (r *Runner) Step(ctx context.Context, i int, call plan.Caller) (Result, error) {
	a := r.held
	r.held = nil
	if a == nil {
		a = r.begin(ctx, i)
		if err := r.aim(ctx, a, call); err != nil {
			return a.result, err
		}
	}
	if len(a.result.Failures) == 0 && a.tool != nil {
		r.act(ctx, a, call)
		r.noteUnfolding(a)
	}
	code := a.result.Outcome.Code
	switch {
	case code == fault.Held:
		r.held = a
		return a.result, nil
	case slices.Contains(fatal, code):
		return a.result, fault.New(code, "%s", a.result.Outcome.Said)
	case len(a.result.Failures) == 0, a.MayFail:
		a.result.Failures = nil
		r.check(ctx, a)
	}
	a.result.Failures = append(r.problems(a), a.result.Failures...)
	r.redact(a.result.Failures)
	return a.result, context.Cause(ctx)
}

// fatal are the failures that say nothing about the site.
var fatal = []fault.Code{fault.BrowserUnavailable, fault.BrowserRestarted, fault.Cancelled, fault.Denied, fault.Forbidden}

func (r *Runner) begin(ctx context.Context, i int) *attempt {
	r.events.read(ctx, i-1, 0)
	r.events.beginStep()
	a := &attempt{step: r.script.steps[i], index: i}
	_ = json.Unmarshal(schema.Encode(a.Args), &a.args) // a copy, in which tabs and targets may change
	a.Ignore = slices.Concat(a.Ignore, r.options.Ignore)
	t := r.agent.Current()
	if t != nil && a.intent.Effect != engine.Reads {
		a.before = pageOf(t.Baseline().Tree)
	}
	return a
}

func (r *Runner) act(ctx context.Context, a *attempt, call plan.Caller) {
	var reply *recordings.Reply
	start := time.Now()
	for tries := 1; ; tries++ {
		a.result.Outcome = call(a.Tool, schema.Encode(a.withShared()))
		r.events.calls[a.result.Outcome.Call] = a.index
		r.events.read(ctx, a.index, 0)
		reply = cmp.Or(r.events.replies[a.result.Outcome.Call], &recordings.Reply{})
		if reply.Outcome.Action != recordings.ActionNotSent || !a.triesAgain(tries, time.Since(start)) {
			break
		}
	}
	r.meetTabs()
	out := a.result.Outcome
	a.result.unsent = out.Code != "" && reply.Outcome.Action == recordings.ActionNotSent
	// On a busy machine a page may outlast the call, and what is expected of it then decides.
	outlasted := out.Code == fault.Timeout || out.Code == fault.PageHung
	onlySlow := outlasted && !a.result.unsent && a.args["until"] == nil && len(a.Expect) > 0
	if out.Code == "" || out.Code == fault.Held || onlySlow {
		return
	}
	a.fail(Failure{At: a.At, What: "outcome", Expected: "ok", Actual: string(out.Code), Code: out.Code})
}

// triesAgain is true of a call that sent nothing because the page was not ready for it.
func (a *attempt) triesAgain(tries int, waited time.Duration) bool {
	switch a.result.Outcome.Code {
	case fault.StaleRef: // the page rendered the element again between finding it and using it
		return tries < 3
	case fault.Disabled, fault.Covered:
		return !a.MayFail && waited < a.patience() && tries <= int(a.patience()/time.Second)
	}
	return false
}

func (a *attempt) fail(f Failure) { a.result.Failures = append(a.result.Failures, f) }

// withShared adds the step's reason and patience to its arguments.
func (a *attempt) withShared() map[string]any {
	if !a.tool.OnPage() {
		return a.args
	}
	timeout := a.patience()
	if a.tool.Scope != engine.WatchesTab {
		timeout = max(timeout, a.tool.Timeout, flow.DefaultTimeout)
	}
	args := map[string]any{"timeout": timeout.Milliseconds()}
	if a.Why != "" {
		args["why"] = a.Why
	}
	maps.Copy(args, a.args)
	return args
}

// meetTabs notes the tabs that have opened since the flow's first.
func (r *Runner) meetTabs() {
	number := func(id string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(id, "t")) // the workbench names them so
		return n
	}
	tabs := r.agent.Tabs()
	slices.SortFunc(tabs, func(a, b *desk.OwnedTab) int { return number(a.ID) - number(b.ID) })
	for _, t := range tabs {
		if !slices.Contains(r.tabs, t.ID) && !slices.Contains(r.foreignTabs, t.ID) {
			r.tabs = append(r.tabs, t.ID)
		}
	}
}

// placeTab puts this run's tab in the place of the flow's.
func (r *Runner) placeTab(a *attempt) {
	named, _ := a.args["tab"].(string)
	if named == "" {
		return
	}
	r.meetTabs()
	n, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(named), "t"))
	if err != nil || n < 1 || n > len(r.tabs) {
		a.fail(Failure{At: a.placeOfArg("tab"), What: "tab", Expected: named, Actual: "not open", Code: fault.NotFound})
		return
	}
	a.args["tab"] = r.tabs[n-1]
}

// tabOf is the tab that a step works on, or nil.
func (r *Runner) tabOf(a *attempt) *desk.OwnedTab {
	named, _ := a.args["tab"].(string)
	if named == "" || a.tool.Scope == engine.HoldsDesk {
		return r.agent.Current()
	}
	t, _ := r.agent.Tab(named) // one that has closed shows nothing
	return t
}

func (r *Runner) redact(failures []Failure) {
	redactor := r.agent.Engine().Log.Redactor()
	for i, f := range failures {
		failures[i].Actual = redactor.Text(f.Actual)
		if f.Mend != nil {
			f.Mend.New = flow.SecretForm.ReplaceAllString(redactor.Text(f.Mend.New), "*")
		}
	}
}

// Run runs the steps as calls of the agent's own, for as long as report says to go on.
func (r *Runner) Run(ctx context.Context, report func(i int, result Result, took time.Duration) (goOn bool)) error {
	opened := false
	for i, s := range r.script.steps {
		start := time.Now()
		call := r.caller(ctx, s)
		result, err := r.Step(ctx, i, call)
		if err == nil && len(result.Failures) > 0 {
			result, err = r.unfoldAgain(ctx, i, result, call)
		}
		if !opened && result.Outcome.Code == fault.NavigationFailed && len(result.Failures) > 0 {
			err = errors.New(result.Outcome.Text) // the site is down
		}
		opened = opened || s.address() != ""
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return fmt.Errorf("step %d (%s) at %s: %w", i+1, s.Step, s.At, err)
		}
		if !report(i, result, time.Since(start)) {
			break
		}
	}
	return nil
}

// caller makes a step's calls, and goes on waiting for as long as the gate holds one.
func (r *Runner) caller(ctx context.Context, s step) plan.Caller {
	unconfirmed := r.options.OnlyListedRisks && s.writtenRisk() == ""
	return func(tool string, args json.RawMessage) plan.Outcome {
		answer := r.agent.Outwait(timeouts.Unattended(ctx), engine.Request{Tool: tool, Args: args, Unconfirmed: unconfirmed})
		code := fault.Code(answer.Code)
		said := reply.WithoutCode(answer.Text, code)
		return plan.Outcome{Call: answer.Call, Code: code, Text: answer.Text, Data: answer.Data, Said: said}
	}
}
