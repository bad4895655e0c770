package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// MaxArgs is the largest size of a call's arguments, in bytes.
const MaxArgs = 8 << 20

// Start begins a call, which has its place in the agent's order when Start
// returns. Every call takes the same way:
//
//	validate → take the tab → resolve targets → gate → act → observe → advise → reply
//
// A call that must wait at the gate gives up the tab, and resolves its targets
// again when it has it back.
func (a *Agent) Start(ctx context.Context, r Request) (wait func() Reply) {
	if err := a.beginWork(); err != nil {
		gone := coded(err)
		return func() Reply { return Reply{Reply: recordings.Reply{Code: string(gone.Code), Text: gone.Error()}} }
	}
	c := newCall(ctx, a, r)
	cancelled := func() { c.running.Stop(fault.New(fault.Cancelled, "The caller cancelled the call.")) }
	unlink := context.AfterFunc(ctx, cancelled)
	if ctx.Err() != nil {
		cancelled()
	}
	a.record()
	invalid := validate(c)
	logThought(c)
	var answer Reply
	done := make(chan struct{})
	go func() {
		defer a.work.Done()
		answer = carryOut(c, invalid)
		unlink()
		c.running.Stop(nil)
		a.engine.Desk.Calls.End(c.ID)
		close(done)
		_ = c.Contain(func() error { // the reply has gone, and a bug is logged
			recordPage(c)
			return nil
		})
	}()
	return func() Reply {
		<-done
		return answer
	}
}

// Outwait makes a call, and goes on waiting for as long as the gate holds it.
func (a *Agent) Outwait(ctx context.Context, r Request) Reply {
	for {
		answer := a.Start(ctx, r)()
		if fault.Code(answer.Code) != fault.Held || ctx.Err() != nil {
			return answer
		}
	}
}

// newCall takes its values from the caller's context, and its end from the agent's.
func newCall(caller context.Context, a *Agent, r Request) *Call {
	c := &Call{Request: r, Agent: a, engine: a.engine, began: time.Now(), reader: agentReader{a}}
	if r.Human {
		c.reader = humanReader{}
	}
	ctx, stop := context.WithCancelCause(a.ctx)
	c.ctx = timeouts.With(ctx, timeouts.Of(caller))
	c.running, c.inOrder = a.engine.Desk.Calls.Begin(a.Seat, stop)
	c.ID = c.running.ID
	c.turn.id = c.ID
	c.turn.audience = c.reader
	c.targets.call = c
	c.clearance.call = c
	c.clearance.gate = a.engine.Steering.Gate
	if r.Foreign != nil && r.Parent != nil {
		c.clearance.excusedFrom = r.Parent.clearance.excusedFrom
	}
	if r.Foreign.isPast() {
		r.Foreign.Tab.SetLastCall(c.ID) // its requests are on their way
	}
	return c
}

// Contain turns a panic into an error. One call's bug must not end every agent's browser.
func (c *Call) Contain(stage func() error) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			c.engine.config.Logger.Error("panic", "tool", c.Tool, "error", bug, "stack", string(debug.Stack()))
			err = fmt.Errorf("a bug in Pitwall: %v", bug)
		}
	}()
	return stage()
}

// validate finds the tool, reads the arguments and logs the call.
func validate(c *Call) error {
	invalid := c.Contain(func() error { return readRequest(c) })
	invocation := recordings.Invocation{Tool: ax.Clip(c.Tool, 100), Human: c.Human, Inferred: c.Foreign != nil}
	bug := c.Contain(func() error {
		invocation.Args = loggedArgs(c)
		invocation.Why = loggedWhy(c)
		return nil
	})
	if bug != nil {
		c.Args = nil // later stages would trip over them too
	}
	c.emit(recordings.Event{Kind: recordings.KindCall, Invocation: &invocation})
	return cmp.Or(invalid, bug)
}

func readRequest(c *Call) error {
	var err error
	c.Spec, err = c.Agent.FindTool(c.Tool)
	if size := len(c.Request.Args); size > MaxArgs {
		return fault.New(fault.TooLarge, "The arguments take %d bytes, and the limit is %d. Pass large data as a file, or split the call.", size, MaxArgs)
	}
	if c.Wrapped != nil {
		readWrapped(c)
		return nil
	}
	if err != nil {
		return err
	}
	return setArgs(c, c.Request.Args)
}

// setArgs reads and checks arguments, in place of any that the call had.
func setArgs(c *Call, raw []byte) error {
	args, err := c.Spec.Parse(raw)
	if err != nil {
		return err
	}
	c.Args = args
	if p := c.intent().Plan; p != nil {
		c.planned = append(p.Texts(), c.Agent.plans.Texts()...) // it may go on with a stopped one
	}
	if err := completeURLs(c); err != nil {
		return err
	}
	return refuseStraySecrets(args)
}

// carryOut takes a call from its validation to its logged reply.
func carryOut(c *Call, failure error) Reply {
	var result Result
	var seen observation
	if failure == nil {
		failure = c.Contain(func() (err error) {
			result, seen, err = run(c)
			return err
		})
	}
	if c.action != nil {
		c.action.End()
	}
	c.clearance.exit()
	answer := answerTo(c, result, seen, failure)
	c.emit(recordings.Event{Kind: recordings.KindReply, Reply: &answer.Reply})
	if hasPage(c) {
		c.picture = journal.Reserve(c.Tab, journal.Answered{
			Reply:          answer.Reply,
			MayHaveChanged: c.action != nil || c.Spec.Diffs,
			Risky:          c.risky,
			Script:         c.intent().Effect == RunsScript,
		}, timeouts.Of(c.ctx).Picture)
	}
	c.leaveQueues()
	c.engine.flush(c.Agent.Name)
	c.engine.config.Logger.Debug("call", "agent", c.Agent.Name, "tool", c.Tool, "code", answer.Code, "took", answer.Duration)
	return answer
}

func run(c *Call) (Result, observation, error) {
	if err := prepare(c); err != nil {
		return Result{}, observation{}, err
	}
	if c.Tab != nil && c.intent().acts() && c.Wrapped == nil {
		c.beginAction()
	}
	if c.Spec.Scope == WatchesTab {
		c.ReleaseTab()
	}
	ctx, cancel := c.limited()
	defer cancel()
	if err := context.Cause(ctx); err != nil {
		return Result{}, observation{}, err
	}
	c.clearance.toolEnds, _ = ctx.Deadline()
	result, err := c.runTool(page.WithPressGate(ctx, &c.clearance))
	seen, err := observe(c, result, err)
	return result, seen, err
}

// prepare is all that comes before the tool runs.
func prepare(c *Call) error {
	if err := c.clearance.passPause(); err != nil {
		return err
	}
	if err := takeTurn(c); err != nil {
		return err
	}
	if err := addressGift(c); err != nil {
		return err
	}
	if err := c.targets.resolve(); err != nil {
		return err
	}
	if err := c.clearance.pass(); err != nil {
		return err
	}
	if err := greetSites(c); err != nil {
		return err
	}
	return applySettings(c)
}

func answerTo(c *Call, result Result, seen observation, failure error) Reply {
	var answer Reply
	bug := c.Contain(func() error {
		if fault.CodeOf(failure) == fault.Held {
			c.clearance.keepUnfinished()
		}
		seen.add(advise(c, seen, failure)...)
		answer = compose(c, result, seen, failure)
		return nil
	})
	if bug == nil {
		return answer
	}
	return Reply{Call: c.ID, Reply: recordings.Reply{
		Code:    string(coded(bug).Code),
		Text:    coded(bug).Error() + ". The reply could not be written, and the call may have taken effect.",
		Outcome: recordings.Outcome{Action: recordings.ActionSent},
	}}
}

// hasPage is false of a call without a tab, and of one that only ran beside it.
func hasPage(c *Call) bool { return c.Tab != nil && (c.Spec.Scope != BesideTab || c.action != nil) }

// recordPage logs the tab's tree and picture, after the reply has gone.
func recordPage(c *Call) {
	if !hasPage(c) {
		return
	}
	writer := journal.Writer{Log: c.engine.Log, Agent: c.Agent.Name, Tab: c.Tab, Elements: foundElements(c), Emit: c.emit}
	writer.AfterCall(c.Agent.ctx, c.picture)
}
