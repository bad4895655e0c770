package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/recordings"
)

// MaxArgs is the largest size of a call's arguments, in bytes.
const MaxArgs = 8 << 20

// Start begins a call, which has its place in the agent's order when Start
// returns. Every call takes the same way:
//
//	validate → take the tab → resolve targets → gate → act → settle → diff → reply
//
// A call that must wait at the gate gives up the tab, and resolves its targets
// again when it has it back.
func (a *Agent) Start(ctx context.Context, r Request) (wait func() Reply) {
	e := a.engine
	c := &Call{Request: r, Agent: a, engine: e, began: time.Now()}
	c.clearance.call = c
	c.clearance.gate = e.steering.gate
	c.ctx, c.stop = context.WithCancelCause(a.ctx)
	e.mu.Lock()
	if a.ctx.Err() != nil {
		e.mu.Unlock()
		c.stop(nil)
		gone := coded(context.Cause(a.ctx))
		return func() Reply { return Reply{Reply: recordings.Reply{Code: string(gone.Code), Text: gone.Error()}} }
	}
	a.work.Add(1)
	c.ID = e.lastCall.Add(1)
	c.admission = a.admission.join()
	e.running[c.ID] = c
	e.mu.Unlock()

	cancelled := func() { c.stop(fault.New(fault.Cancelled, "The caller cancelled the call.")) }
	unlink := context.AfterFunc(ctx, cancelled)
	if ctx.Err() != nil {
		cancelled()
	}
	a.record()
	invalid := c.validate()
	var reply Reply
	done := make(chan struct{})
	go func() {
		defer a.work.Done()
		reply = c.answer(invalid)
		unlink()
		c.stop(nil)
		e.mu.Lock()
		delete(e.running, c.ID)
		e.mu.Unlock()
		close(done)
		_ = c.Contain(func() error { // the reply has gone, and the bug is logged
			c.recordPage(reply)
			return nil
		})
	}()
	return func() Reply {
		<-done
		return reply
	}
}

// validate finds the tool, reads the arguments and logs the call.
func (c *Call) validate() error {
	invalid := c.Contain(c.readArguments)
	invocation := recordings.Invocation{Tool: ax.Clip(c.Tool, 100), Human: c.Human}
	bug := c.Contain(func() error {
		invocation.Args = c.loggedArgs()
		invocation.Why = c.loggedWhy()
		return nil
	})
	c.Emit(recordings.Event{Kind: recordings.KindCall, Invocation: &invocation})
	return cmp.Or(invalid, bug)
}

func (c *Call) readArguments() error {
	err := c.findTool()
	if len(c.Request.Args) > MaxArgs {
		return fault.New(fault.TooLarge, "The arguments take %d bytes, and the limit is %d. Pass large data as a file, or split the call.", len(c.Request.Args), MaxArgs)
	}
	if err != nil {
		return err
	}
	return c.SetArgs(c.Request.Args)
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

func (c *Call) findTool() (err error) {
	c.Spec, err = c.Agent.FindTool(c.Tool)
	return err
}

// FindTool returns one of the tools that the agent may use.
func (a *Agent) FindTool(name string) (*Tool, error) {
	var names []string
	for _, t := range a.engine.config.Tools {
		switch allowed := a.Grants.Allows(t); {
		case t.Name == name && allowed:
			return t, nil
		case t.Name == name && t.NeedsCDP:
			return nil, fault.New(fault.Forbidden, "%s needs --allow-cdp.", name)
		case t.Name == name:
			return nil, fault.New(fault.Forbidden, "%s is not among the core tools; --tools all has it.", name)
		case allowed:
			names = append(names, t.Name)
		}
	}
	return nil, fault.New(fault.InvalidArgs, "There is no tool %s. The nearest is %s.", ax.Quote(ax.Clip(name, 60)), schema.Nearest(name, names))
}

// SetArgs reads and checks arguments, in place of any that the call had.
func (c *Call) SetArgs(raw []byte) error {
	args, err := c.Spec.Parse(raw)
	if err != nil {
		return err
	}
	c.Args = args
	if p := c.intent().Plan; p != nil {
		c.planned = append(p.Texts(), c.Agent.plans.Texts()...) // it may go on with a stopped one
	}
	if err := c.completeURLs(); err != nil {
		return err
	}
	return c.refuseStraySecrets()
}

// answer takes the call from its validation to its logged reply.
func (c *Call) answer(err error) Reply {
	var result Result
	var after aftermath
	if err == nil {
		err = c.Contain(func() (err error) {
			result, after, err = c.run()
			return err
		})
	}
	if c.action != nil {
		c.action.End()
	}
	c.clearance.exit()
	var reply Reply
	bug := c.Contain(func() error {
		if fault.CodeOf(err) == fault.Held {
			c.clearance.keepUnfinished()
		}
		c.consult(&after, err)
		reply = c.compose(result, after, err)
		return nil
	})
	if bug != nil {
		reply = Reply{Call: c.ID}
		reply.Code = string(fault.Unsupported)
		reply.Text = coded(bug).Error() + ". The reply could not be written, and the call may have taken effect."
	}
	c.Emit(recordings.Event{Kind: recordings.KindReply, Reply: &reply.Reply})
	c.ReleaseTab()
	c.admission.leave()
	c.engine.Log.Flush(c.Agent.Name)
	c.engine.noteDiskError()
	c.engine.config.Logger.Debug("call", "agent", c.Agent.Name, "tool", c.Tool, "code", reply.Code, "took", reply.Duration)
	return reply
}

func (c *Call) run() (result Result, after aftermath, err error) {
	for _, stage := range []func() error{c.clearance.passPause, c.takeTurn, c.resolve, c.clearance.pass, c.applySettings} {
		if err := stage(); err != nil {
			return result, after, err
		}
	}
	if c.Tab != nil && c.intent().acts() {
		c.begin()
	}
	if c.Spec.Scope == WatchesTab {
		c.ReleaseTab()
	}
	ctx, cancel := c.limited()
	defer cancel()
	if err := context.Cause(ctx); err != nil {
		return result, after, err
	}
	c.clearance.toolEnds, _ = ctx.Deadline()
	result, err = c.Spec.run(page.WithPressGate(ctx, &c.clearance), c)
	after, err = c.observe(result, err)
	return result, after, err
}

// takeTurn finds the call's tab and waits until earlier calls on it are done.
func (c *Call) takeTurn() error {
	if c.admission == nil {
		c.admission = c.Agent.admission.join()
	}
	if err := c.admission.wait(c.ctx); err != nil {
		return err
	}
	if !c.Human {
		if err := c.Agent.takeLoss(); err != nil {
			return err
		}
	}
	switch c.Spec.Scope {
	case HoldsDesk:
		return nil
	case HoldsNothing:
		c.admission.leave()
		return nil
	}
	var err error
	if id := commonOf(c.Args).Tab; id != "" {
		c.Tab, err = c.Agent.Tab(id)
	} else if c.Tab = c.Agent.Current(); c.Tab == nil {
		c.Tab, err = c.Agent.OpenTab(c.ctx, false)
	}
	if err != nil || c.Spec.Scope == BesideTab {
		c.admission.leave()
		return err
	}
	c.turn = c.Tab.queue.join()
	c.admission.leave()
	if err := c.TakeTab(c.ctx); err != nil || c.Spec.Recovers {
		return err
	}
	return c.Tab.Obstacle()
}
