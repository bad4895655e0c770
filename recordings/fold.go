package recordings

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Fold gathers events into steps as they come, for any number of agents. Events
// of older recordings get the facts that they lack. The zero value is ready to
// use; it is not safe for concurrent use.
type Fold struct {
	// Keep is how many console messages and requests a step holds: the newest.
	// Zero keeps all.
	Keep int

	runs  map[string]*agentRun
	calls map[int64]*Step
	// requests has the step that each request began in, where it stays.
	requests map[string]*Step
	holds    []OpenHold
}

// agentRun is what the steps of one agent have in common.
type agentRun struct {
	calls  int
	home   string
	replay bool
	// latest is its newest call.
	latest int64
}

// OpenHold is a hold that has not been decided.
type OpenHold struct {
	Hold
	Agent string
	// Call is the call that waits, or the last one that did. A request may be held without one.
	Call  int64
	Since time.Time
}

// Steps folds the recording into its calls.
func (r *Recording) Steps() []Step { return Steps(r.events) }

// Steps folds one agent's events into its calls, in the order of their arrival.
// The steps share the events' payloads.
func Steps(events []Event) []Step {
	var fold Fold
	var begun []*Step
	var home string
	for _, e := range events {
		step := fold.Add(e)
		if step == nil {
			continue
		}
		if e.Kind == KindCall && e.Invocation != nil {
			begun = append(begun, step)
		}
		home = cmp.Or(home, step.home)
	}
	steps := slices.Grow([]Step(nil), len(begun))
	for i, step := range begun {
		step.N = i + 1
		step.home = home
		steps = append(steps, *step)
	}
	return steps
}

// Add folds an event in, and returns the step that it belongs to, or nil. A call
// has the same *Step throughout, which later events change.
func (f *Fold) Add(e Event) *Step {
	if f.calls == nil {
		f.runs = map[string]*agentRun{}
		f.calls = map[int64]*Step{}
		f.requests = map[string]*Step{}
	}
	switch {
	case e.Kind == KindStart && e.Run != nil:
		f.runOf(e.Agent).replay = e.Run.ReplayOf != ""
		return nil
	case e.Kind == KindEnd:
		f.leave(e.Agent)
		return nil
	case e.Kind == KindNotice && e.Notice != nil:
		f.noteDivergence(e)
	case e.Kind == KindCall && e.Invocation != nil:
		return f.begin(e)
	case e.Kind == KindHeld && e.Hold != nil:
		return f.hold(e)
	case e.Kind == KindDecision && e.Decision != nil:
		return f.decide(e)
	case e.Kind == KindRequest && e.Request != nil:
		return f.request(e)
	}
	step := f.calls[e.Call]
	if step != nil {
		f.update(step, e)
	}
	return step
}

// Step returns the step of a call, or nil if it is unknown or forgotten.
func (f *Fold) Step(call int64) *Step { return f.calls[call] }

// Holds returns what waits for the human, oldest first.
func (f *Fold) Holds() []OpenHold { return slices.Clone(f.holds) }

// Forget drops a call, so that a long run takes bounded memory.
func (f *Fold) Forget(call int64) {
	step := f.calls[call]
	if step == nil {
		return
	}
	for _, request := range step.Requests {
		delete(f.requests, request.ID)
	}
	delete(f.calls, call)
}

func (f *Fold) runOf(agent string) *agentRun {
	if f.runs[agent] == nil {
		f.runs[agent] = &agentRun{}
	}
	return f.runs[agent]
}

func (f *Fold) begin(e Event) *Step {
	parent := f.calls[e.Parent]
	if parent != nil && e.Parent != 0 {
		parent.plan = true
	}
	run := f.runOf(e.Agent)
	run.calls = cmp.Or(e.Step, run.calls+1)
	run.latest = e.Call
	step := &Step{
		N:          run.calls,
		Call:       e.Call,
		Parent:     e.Parent,
		Agent:      e.Agent,
		Tab:        e.Tab,
		Time:       e.Time,
		Invocation: *e.Invocation,
		home:       run.home,
		replay:     run.replay,
	}
	f.calls[e.Call] = step
	return step
}

// update folds the events that mean nothing without their call.
func (f *Fold) update(step *Step, e Event) {
	switch {
	case e.Kind == KindTarget && e.Target != nil:
		step.Tool = cmp.Or(e.Target.Tool, step.Tool)
		step.Target = withIntent(step.Invocation, e.Target)
		step.Tab = cmp.Or(e.Tab, step.Tab)
		if len(e.Target.Args) > 0 {
			step.Args = e.Target.Args
		}
		if strings.Contains(step.Why, Withheld) {
			step.Why, _ = step.args()["why"].(string)
		}
		f.visit(step, step.Address())
		f.visit(step, e.Target.URL)
	case e.Kind == KindReply && e.Reply != nil:
		step.Reply = withOutcome(step.Tool, step.Target, e.Reply)
		step.Tab = cmp.Or(step.Tab, e.Tab)
		step.EndTab = e.Tab
		f.visit(step, e.Reply.URL)
	case e.Kind == KindPage && e.Page != nil:
		step.Page = mergePages(step.Page, *e.Page)
	case e.Kind == KindCortex && e.Cortex != nil:
		step.Cortex = e.Cortex
	case e.Kind == KindThought && e.Thought != nil:
		step.Thought = e.Thought
	case e.Kind == KindConsole && e.Console != nil:
		step.Console = append(step.Console, e.Console)
		step.Console = step.Console[f.excess(len(step.Console)):]
	case e.Kind == KindDownload && e.Download != nil:
		earlier := func(d *Download) bool { return d.ID == e.Download.ID }
		step.Downloads = append(slices.DeleteFunc(step.Downloads, earlier), e.Download)
	}
}

// noteDivergence keeps a replay's error with its latest call, which may well have succeeded.
func (f *Fold) noteDivergence(e Event) {
	run := f.runs[e.Agent]
	if run == nil || !run.replay || e.Notice.Level != "error" {
		return
	}
	if step := f.calls[run.latest]; step != nil {
		step.divergences = append(step.divergences, e.Notice.Text)
	}
}

// visit takes the first web address of a run for its origin.
func (f *Fold) visit(step *Step, address string) {
	run := f.runs[step.Agent]
	if run == nil {
		return // its agent has left
	}
	if run.home == "" {
		run.home = loose.Origin(address)
	}
	step.home = run.home
}

// mergePages joins the tree and the picture, which come in separate events.
func mergePages(was, now Page) Page {
	merged := Page{
		URL:     cmp.Or(now.URL, was.URL),
		Title:   cmp.Or(now.Title, was.Title),
		Tree:    now.Tree,
		Nodes:   now.Nodes,
		Picture: cmp.Or(now.Picture, was.Picture),
		Layout:  was.Layout,
		Outline: was.Outline,
		Width:   cmp.Or(now.Width, was.Width),
		Height:  cmp.Or(now.Height, was.Height),
	}
	if now.Picture != "" {
		merged.Layout = now.Layout
		merged.Outline = now.Outline
	}
	if now.Tree == "" && now.Nodes == "" {
		merged.Tree = was.Tree
		merged.Nodes = was.Nodes
	}
	return merged
}

// excess is how many of a step's n messages or requests are too many.
func (f *Fold) excess(n int) int {
	if f.Keep <= 0 {
		return 0
	}
	return max(n-f.Keep, 0)
}

func (f *Fold) request(e Event) *Step {
	step := f.requests[e.Request.ID]
	if step != nil {
		for i, earlier := range slices.Backward(step.Requests) {
			if earlier.ID == e.Request.ID {
				step.Requests[i] = e.Request
				break
			}
		}
		return step
	}
	step = f.calls[e.Call]
	if step == nil {
		return nil
	}
	f.requests[e.Request.ID] = step
	step.Requests = append(step.Requests, e.Request)
	excess := f.excess(len(step.Requests))
	for _, dropped := range step.Requests[:excess] {
		delete(f.requests, dropped.ID)
	}
	step.Requests = step.Requests[excess:]
	return step
}

func (f *Fold) holdIndex(id int64) int {
	return slices.IndexFunc(f.holds, func(h OpenHold) bool { return h.ID == id })
}

// hold opens a hold, or moves it to the call that goes on waiting.
func (f *Fold) hold(e Event) *Step {
	i := f.holdIndex(e.Hold.ID)
	if i < 0 {
		i = len(f.holds)
		f.holds = append(f.holds, OpenHold{Agent: e.Agent, Since: e.Time})
	}
	f.release(f.holds[i])
	f.holds[i].Hold = *e.Hold
	f.holds[i].Call = e.Call
	step := f.calls[e.Call]
	if step != nil {
		step.Held = e.Hold
	}
	return step
}

// release notes that a hold's call no longer waits for it.
func (f *Fold) release(hold OpenHold) {
	step := f.calls[hold.Call]
	if step != nil && step.Held != nil && step.Held.ID == hold.ID {
		step.Held = nil
	}
}

func (f *Fold) decide(e Event) *Step {
	step := f.calls[e.Call]
	i := f.holdIndex(e.Decision.Hold)
	if i >= 0 {
		step = cmp.Or(f.calls[f.holds[i].Call], step)
		f.release(f.holds[i])
		f.holds = slices.Delete(f.holds, i, i+1)
	}
	if step != nil {
		step.Decisions = append(step.Decisions, *e.Decision)
	}
	return step
}

func (f *Fold) leave(agent string) {
	delete(f.runs, agent)
	for _, hold := range f.holds {
		if hold.Agent == agent {
			f.release(hold)
		}
	}
	f.holds = slices.DeleteFunc(f.holds, func(h OpenHold) bool { return h.Agent == agent })
}
