package engine

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/recordings"
)

// UseProfile restarts the browser on a copy of one of the user's profiles. That
// hands over their sign-ins, so the human is asked whatever the mode and rules.
func (c *Call) UseProfile(ctx context.Context, name string) error {
	e := c.engine
	e.mu.Lock()
	options := e.config.Browser
	e.mu.Unlock()
	options.Profile = name
	if err := options.Validate(); err != nil {
		return fault.New(fault.Unsupported, "This workbench cannot change its profile: %v.", err)
	}
	if _, err := cdp.FindProfile(options); err != nil {
		return fault.New(fault.NotFound, "%v", err)
	}
	what := "restart the browser with the sign-ins of your profile " + ax.Quote(ax.Clip(name, 80))
	answer, err := e.steering.gate.Wait(ctx, gate.Ticket{
		Hold:  recordings.Hold{Kind: recordings.HoldApproval, What: what, Reason: "profile"},
		Agent: c.Agent.Name, Call: c.ID, Key: what, Subject: what,
		Action:   gate.Action{Agent: c.Agent.Name, Tool: c.Tool, Acts: true, Digest: what},
		Deadline: time.Now().Add(c.HoldFor()), Progress: c.Progress,
	})
	if err != nil {
		return err
	}
	if answer.Verdict != gate.Approved && answer.Verdict != gate.Always {
		return fault.New(fault.Denied, "The human did not approve that profile (%s). %s", answer.Verdict, ax.Plain(answer.Text))
	}
	unlock, err := e.lockBrowser(ctx)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.config.Browser.Profile = name
	e.mu.Unlock()
	unlock()
	if err := e.CloseBrowser(ctx, c.Agent); err != nil {
		return err
	}
	_, err = e.NeedBrowser(ctx)
	return err
}
