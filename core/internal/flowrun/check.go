package flowrun

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// check waits until each of a step's expectations has held, and notes those that never do.
func (r *Runner) check(ctx context.Context, a *attempt) {
	var open []int
	for i, e := range a.Expect {
		if !ignored(e, a) {
			open = append(open, i)
		}
	}
	sight := flow.Sight{Before: a.before}
	reply := r.events.replies[a.result.Outcome.Call]
	if reply != nil {
		sight.Result = reply.Outcome.Result
		sight.Brought = broughtBy(a.result.Outcome.Call, reply)
	}
	open = slices.DeleteFunc(open, func(i int) bool { return heldAtReply(a.Expect[i], reply, sight.Brought) })
	holds := func(i int) bool { return sight.Holds(a.Expect[i]) }
	needsPage := func(i int) bool { return a.Expect[i].Kind.OnPage() || a.Expect[i].Kind == flow.Alert }
	leadsToPage := func(i int) bool { return a.Expect[i].Kind == flow.URL || a.Expect[i].Kind == flow.Request }
	isFinal := func(i int) bool { return a.Expect[i].Kind == flow.Result }
	pageWasRead := false
	patience := timeouts.NewPatience(longestTurn)
	for wait := time.Duration(0); len(open) > 0; wait = pollEvery {
		isLast := r.outOfPatience(ctx, a, patience)
		r.events.read(ctx, a.index, wait)
		isLast = isLast || r.hasProblems(a) || !slices.ContainsFunc(open, func(i int) bool { return !isFinal(i) })
		r.glance(a, &sight)
		open = slices.DeleteFunc(open, func(i int) bool { return !needsPage(i) && holds(i) })
		open = slices.DeleteFunc(open, func(i int) bool {
			return a.Expect[i].Kind == flow.Alert && flow.Sight{Alerts: sight.Alerts}.Holds(a.Expect[i])
		})
		// Until its requests are answered and it has arrived, the page may still be the old one.
		arrived := !slices.ContainsFunc(open, leadsToPage)
		if (arrived || isLast) && slices.ContainsFunc(open, needsPage) {
			pageWasRead = r.look(ctx, a, &sight)
			open = slices.DeleteFunc(open, func(i int) bool { return (pageWasRead && holds(i)) || cameAndWent(a.Expect[i], reply) })
		}
		if isLast {
			break
		}
	}
	for _, i := range open {
		a.fail(a.unmet(i, sight, pageWasRead || !needsPage(i)))
	}
	if len(open) == 0 && slices.ContainsFunc(a.Expect, func(e flow.Expectation) bool { return e.Kind == flow.Request }) {
		r.passFrames(ctx, a)
	}
}

// heldAtReply is true of a line that the step brought, although a slow machine may look for it too late.
// While a request is under way the page may only be guessing at its answer.
func heldAtReply(e flow.Expectation, reply *recordings.Reply, brought []recordings.Node) bool {
	if reply == nil || reply.Outcome.Read != nil || (e.Kind != flow.Text && e.Kind != flow.Element) {
		return false
	}
	pending := func(x recordings.Exchange) bool { return x.Status == 0 && x.Failure == "" }
	says := func(node recordings.Node) bool { return flow.NewPage([]recordings.Node{node}).Holds(e) }
	return !slices.ContainsFunc(reply.Effects.Requests, pending) && slices.ContainsFunc(brought, says)
}

// cameAndWent is true of text that the step showed only for a moment.
func cameAndWent(e flow.Expectation, reply *recordings.Reply) bool {
	return e.Kind == flow.Text && reply != nil && slices.ContainsFunc(reply.Effects.Changes, func(change recordings.Change) bool {
		return ax.Op(change.Op) == ax.Gone && flow.Contains(e.Value, change.Node.Name)
	})
}

func broughtBy(call int64, reply *recordings.Reply) []recordings.Node {
	var nodes []recordings.Node
	for _, change := range reply.Effects.Changes {
		if change.Cause.Call == call && ax.Op(change.Op) != ax.Removed {
			nodes = append(nodes, change.Node)
		}
	}
	return nodes
}

// ignored is true of a request that the step expects and a pattern excuses.
func ignored(e flow.Expectation, a *attempt) bool {
	request, err := flow.ParseRequest(e.Value)
	return e.Kind == flow.Request && err == nil && a.Ignore.Request(request.Method, request.URL)
}

func (a *attempt) unmet(i int, sight flow.Sight, seen bool) Failure {
	want := a.Expect[i]
	f := Failure{At: want.At, What: string(want.Kind), Expected: want.Value, Actual: "the page could not be read"}
	if !seen && want.Kind != flow.Alert {
		return f
	}
	instead := sight.Instead(a.Instruction, i)
	f.Actual = instead.Actual
	if instead.Value != "" {
		f.Mend = &flow.Edit{At: want.At, Old: a.Written.Expect[i].Value, New: instead.Value}
	}
	return f
}

// resultTab is where a step's effects show: the tab that it opened, or else its own.
func (r *Runner) resultTab(a *attempt) *desk.OwnedTab {
	reply := r.events.replies[a.result.Outcome.Call]
	if reply != nil && reply.Outcome.OpenedTab != "" {
		return r.agent.Current()
	}
	return r.tabOf(a)
}

// glance takes in what is known without asking the page.
func (r *Runner) glance(a *attempt, sight *flow.Sight) {
	r.events.fill(sight, a.index)
	sight.Base = a.Wording.Base
	t := r.resultTab(a)
	if t == nil {
		return
	}
	status := t.Status()
	sight.URL = r.agent.Engine().Log.Redactor().URL(status.URL)
	sight.Base = cmp.Or(sight.Base, origins.Of(status.URL))
	if status.Dialog != nil {
		sight.Alerts = append(sight.Alerts, status.Dialog.Message)
	}
}

// look reads the whole page or, after a read, the part that it was about.
func (r *Runner) look(ctx context.Context, a *attempt, sight *flow.Sight) (wasRead bool) {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	t := r.resultTab(a)
	if t == nil || t.Obstacle() != nil || t.Status().Navigating != "" || r.agent.MayOpen(t.Status().URL) != nil {
		return false
	}
	var scope page.Scope
	reply := r.events.replies[a.result.Outcome.Call]
	if reply != nil && reply.Outcome.Read != nil {
		scope.Query = strings.TrimSpace(valueAt(a.args, "query", nil))
		for _, slot := range slices.DeleteFunc(slices.Clone(a.intent.Slots), func(s engine.Slot) bool { return s.Target == "" }) {
			element, err := t.Peek(ctx, cmp.Or(valueAt(a.args, slot.Arg, nil), slot.Target))
			if err != nil {
				return false
			}
			scope.Element = element
		}
	}
	snapshot, err := t.Look(ctx, scope)
	if err == nil {
		sight.Page = pageOf(snapshot.Tree)
	}
	return err == nil
}

func pageOf(tree ax.Tree) flow.Page {
	nodes := make([]recordings.Node, len(tree))
	for i, n := range tree {
		nodes[i] = n.Recorded("")
	}
	return flow.NewPage(nodes)
}

// passFrames lets the page deal with an answer that has only just come.
func (r *Runner) passFrames(ctx context.Context, a *attempt) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	t := r.resultTab(a)
	if t != nil && t.Obstacle() == nil {
		_ = t.AwaitDrawn(ctx, 2) // a page that has gone has nothing more to do
	}
	r.events.read(ctx, a.index, 0)
}

// problem is a console error or a failed request that no step expects.
type problem struct {
	*sighting
	what   string
	actual string
}

// newProblems are those that the flow's steps caused, and that have not been reported yet.
func (r *Runner) newProblems(a *attempt) []problem {
	var found []problem
	// What an earlier step caused is excused by the patterns of that step's flow too.
	ignoreFor := func(s sighting) (ignore flow.Ignore, counts bool) {
		cause, isOurs := r.events.calls[s.call]
		return slices.Concat(a.Ignore, r.script.steps[cause].Ignore), isOurs && !s.judged
	}
	for _, request := range r.events.requests {
		if !request.Failed() || r.events.isPoll(request) {
			continue
		}
		ignore, counts := ignoreFor(request.sighting)
		base := cmp.Or(a.Wording.Base, origins.Of(request.URL))
		if counts && flow.Watched(request.Type, request.URL, base) && !ignore.Request(request.Method, request.URL) && !r.expects(request, base) {
			actual := request.Method + " " + strings.TrimPrefix(request.URL, base) + " " + request.exchange().Result()
			found = append(found, problem{sighting: &request.sighting, what: "failed request", actual: actual})
		}
	}
	for _, logged := range r.events.errors {
		ignore, counts := ignoreFor(logged.sighting)
		if counts && !ignore.Message(logged.text) {
			headline, _, _ := strings.Cut(logged.text, "\n")
			found = append(found, problem{sighting: &logged.sighting, what: "console error", actual: headline})
		}
	}
	return found
}

func (r *Runner) hasProblems(a *attempt) bool { return len(r.newProblems(a)) > 0 }

// expects is true of a failure that any step expects. A page may ask again at another step, and
// a step that needs the request to succeed says so.
func (r *Runner) expects(request *request, base string) bool {
	meets := func(e flow.Expectation) bool { return request.exchange().Meets(e, base) }
	return slices.ContainsFunc(r.script.steps, func(s step) bool { return slices.ContainsFunc(s.Expect, meets) })
}

// problems reports each new problem once, unless a failed expectation has shown it.
func (r *Runner) problems(a *attempt) []Failure {
	var failures []Failure
	for _, p := range r.newProblems(a) {
		p.judged = true
		cause := r.events.calls[p.call]
		f := Failure{At: r.script.steps[cause].At, What: p.what, Expected: "none", Actual: p.actual}
		if cause != a.index {
			f.What += fmt.Sprintf(" from step %d", cause+1)
		}
		isShown := func(other Failure) bool { return other.Actual == f.Actual }
		if !slices.ContainsFunc(a.result.Failures, isShown) && !slices.ContainsFunc(failures, isShown) {
			failures = append(failures, f)
		}
	}
	return failures
}
