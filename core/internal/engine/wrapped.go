package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Wrapped makes a call stand for a call to another MCP server, under that server's
// own tool name. What the server sends to the browser become its foreign steps.
type Wrapped struct {
	// Like is the tool of Pitwall's that rules know it by.
	Like   string
	Effect Effect
	// Stepwise is true if all that it does comes as steps, which pass the gate one by one.
	Stepwise bool
	// Options are what it would choose in a list.
	Options []string
	// Logged returns its arguments as they may be logged now.
	Logged func() json.RawMessage
	Run    func(ctx context.Context, c *Call) (Result, error)
}

// wrappedArgs are arguments that only the other server can read.
type wrappedArgs struct {
	Reasoned
	raw    json.RawMessage
	intent Intent
}

func (a *wrappedArgs) Intent() Intent { return a.intent }

func (a *wrappedArgs) MarshalJSON() ([]byte, error) { return json.Marshal(a.raw) }

func (a *wrappedArgs) UnmarshalJSON(data []byte) error {
	a.raw = slices.Clone(data)
	return nil
}

// readWrapped is readRequest for a wrapped call.
func readWrapped(c *Call) {
	w := c.Wrapped
	spec := Spec{Name: c.Tool, Scope: BesideTab, Timeout: -1, InPlans: plan.Traits{RunsPlans: true}}
	c.Spec = Define(spec, func(ctx context.Context, c *Call, _ *wrappedArgs) (Result, error) {
		// By now it is known which of the arguments were typed, and where.
		defer func() { logTarget(c, c.clearance.risk) }()
		return w.Run(ctx, c)
	})
	c.Args = &wrappedArgs{raw: c.Request.Args, intent: Intent{Effect: w.Effect, Stepwise: w.Stepwise, Once: true, RawData: true}}
}

// addWrapped judges the options that a server will choose by script, where nothing can be held.
func (r *ruling) addWrapped(w *Wrapped) {
	r.action.Tool = w.Like
	for _, name := range w.Options {
		r.addOption(name)
	}
}

// AwaitDecision goes on waiting for the human about a step that has answered "held".
// It returns nil once the same step would no longer be held.
func (c *Call) AwaitDecision(step Reply) error {
	t := c.clearance.ticket(recordings.HoldApproval, "")
	answer, err := c.engine.Steering.Gate.Follow(c.ctx, step.Call, t)
	if answer.Verdict == gate.Lapsed {
		// Nobody has said yes, and on another page the same call means something else.
		return fault.New(fault.NotConfirmed, "The page changed while the call waited for the human, so it went no further. Look at the page again.")
	}
	return cmp.Or(err, denial(answer))
}

// Failure is why the call failed, or nil.
func (r Reply) Failure() error {
	if r.Code == "" {
		return nil
	}
	failure := &fault.Error{Code: fault.Code(r.Code), Message: reply.WithoutCode(r.Text, fault.Code(r.Code))}
	if r.parts != nil {
		failure.Message = r.parts.failure.Message
	}
	return failure
}

// Approved is true if the human was asked, and said yes.
func (c *Call) Approved() bool { return c.clearance.approvedSubject != "" }
