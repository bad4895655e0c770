package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/steer"
	"github.com/pitwall-dev/pitwall/recordings"
)

// AskHuman waits for the human's pick, answer or takeover, whichever the call's
// intent asks for. The hold time bounds it, and not the call's timeout.
func (c *Call) AskHuman(what string, options []string) (Result, error) {
	t := c.clearance.ticket(c.intent().Asks, ax.Plain(what))
	t.Options = options
	t.Key += " " + t.Tab
	t.Data = &steer.Question{Seat: c.Agent.Seat, Tab: c.Tab}
	answer, err := c.engine.Steering.Ask(c.ctx, t, cmp.Or(c.Tab, c.Agent.Current()))
	if fault.CodeOf(err) == fault.Held && c.Tab != nil {
		return Result{Text: "The picker is open in " + c.Tab.ID + "."}, err
	}
	switch data := answer.Data.(type) {
	case steer.Picked:
		return Result{Text: data.Words(), Subject: data.Subject(), Data: data}, nil
	case steer.PickCancelled:
		return Result{}, fault.New(fault.Cancelled, "The human cancelled the pick.")
	case reply.HandedBack:
		return Result{Text: data.Words(), View: PageView}, nil
	}
	if err = cmp.Or(err, denial(answer)); err != nil {
		return Result{}, err
	}
	return Result{Text: "The human answered: " + ax.Plain(answer.Text), Data: map[string]string{"answer": answer.Text}}, nil
}

// UseProfile restarts the browser on a copy of one of the user's profiles. That
// hands over their sign-ins, so the human is asked whatever the mode and rules.
func (c *Call) UseProfile(ctx context.Context, name string) error {
	launcher := c.engine.Desk.Browser
	options := launcher.Options()
	options.Profile = name
	if err := options.Validate(); err != nil {
		return fault.New(fault.Unsupported, "This workbench cannot change its profile: %v.", err)
	}
	if _, err := cdp.FindProfile(options); err != nil {
		return fault.New(fault.NotFound, "%v", err)
	}
	what := "restart the browser with the sign-ins of your profile " + ax.Quote(ax.Clip(name, 80))
	answer, err := c.engine.Steering.Gate.Wait(ctx, gate.Ticket{
		Hold:     recordings.Hold{Kind: recordings.HoldApproval, What: what, Reason: "profile"},
		Agent:    c.Agent.Name,
		Call:     c.ID,
		Key:      what,
		Subject:  what,
		Action:   gate.Action{Agent: c.Agent.Name, Tool: c.Tool, Acts: true, Digest: what},
		Deadline: time.Now().Add(c.Agent.holdFor()),
		Progress: c.Progress,
	})
	if err != nil {
		return err
	}
	if answer.Verdict != gate.Approved && answer.Verdict != gate.Always {
		return fault.New(fault.Denied, "The human did not approve that profile (%s)%s", answer.Verdict, reply.Because(answer.Text))
	}
	if err := launcher.SwitchProfile(ctx, c.Agent.Seat, name); err != nil {
		return err
	}
	_, err = launcher.Need(ctx)
	return err
}

// CallAsHuman implements steer.Workbench.
func (e *Engine) CallAsHuman(ctx context.Context, agent string, c recordings.Command) (steer.Called, error) {
	a := e.agent(agent)
	if a == nil {
		return steer.Called{}, fmt.Errorf("%s is not connected", agent)
	}
	var intent Intent
	if tool, err := a.FindTool(c.Tool); err == nil {
		args, _ := tool.Parse(c.Args) // the call itself says what is wrong
		intent = intentOf(args)
	}
	if !intent.needsApproval() {
		return steer.Called{}, fmt.Errorf("%s would only ask you", c.Tool)
	}
	answer := a.Start(ctx, Request{Tool: c.Tool, Args: c.Args, Human: true})()
	return steer.Called{Reply: answer.Reply, Acts: intent.acts()}, nil
}
