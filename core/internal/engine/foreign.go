package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// How an agent of another stack is connected.
const (
	ViaEndpoint = "endpoint"
	ViaWrap     = "wrap"
)

// Foreign makes a call stand for the input of another CDP client. The call has the
// name and arguments of the tool that would do the same, and passes every stage
// as that tool's would. Only the acting is the client's own.
type Foreign struct {
	// Tab is nil for a tool that has none.
	Tab *desk.OwnedTab
	// Find returns the element of the first slot, or nil. It is asked again after each wait.
	Find func(ctx context.Context) (*page.Element, error)
	// Run takes the tool's place.
	Run func(ctx context.Context, c *Call) (Result, error)
	// Hurry ends when the client has moved on, so that the page is read without waiting for it to settle.
	Hurry context.Context
	// Abandoned is closed when the input can no longer be sent. A call that waits then answers "held".
	Abandoned <-chan struct{}
	// Past is true of what a script has done already, which the gate can only report.
	Past bool
	// Begun is the action that was begun before that script ran, if any.
	Begun *page.Action
}

func (f *Foreign) isPast() bool { return f != nil && f.Past }

// isBare is true of foreign input that no wrapped call stands around. Its client
// would time out without a sign, and a late yes would still act.
func (c *Call) isBare() bool { return c.Foreign != nil && c.Parent == nil }

func (c *Call) runTool(ctx context.Context) (Result, error) {
	if c.Foreign != nil {
		return c.Foreign.Run(ctx, c)
	}
	return c.Spec.run(ctx, c)
}

// resolveForeign is resolve for a call whose element the client's input decides.
func (ts *targets) resolveForeign(ctx context.Context) error {
	c := ts.call
	if !c.Foreign.Past {
		_ = c.Tab.EnsureBaseline(ctx) // a page that cannot be read still gets its input
	}
	if c.Foreign.Find == nil {
		return nil
	}
	e, err := c.Foreign.Find(ctx)
	if e == nil || err != nil {
		return err
	}
	return ts.fill(c.intent().Slots[0], e)
}

// Amend gives a running foreign call what its input has turned out to be, with an
// element for each slot. An element may be nil.
func (c *Call) Amend(tool string, args json.RawMessage, elements ...*page.Element) error {
	spec, err := c.Agent.FindTool(tool)
	if err != nil {
		return err
	}
	c.Spec = spec
	if err := setArgs(c, args); err != nil {
		return err
	}
	c.targets.found = map[string]*page.Element{}
	for i, slot := range c.intent().Slots {
		if elements[i] == nil {
			continue
		}
		if err := c.targets.fill(slot, elements[i]); err != nil {
			return err
		}
	}
	k := &c.clearance
	if len(k.newSlots()) > 0 {
		r, _ := k.judge() // a page that has gone has nothing more to judge
		k.risk = cmp.Or(r.action.Risk, k.risk)
		k.reportUnstoppable(r)
	}
	logTarget(c, k.risk)
	return nil
}

// Paused is true while a running call must send nothing more.
func (c *Call) Paused() bool { return c.clearance.isPaused() }

// StoppedError is what foreign input that cannot wait gets in a pause or a takeover.
func StoppedError(takenOver bool) error {
	if takenOver {
		return fault.New(fault.Denied, "The human has taken over the browser.")
	}
	return fault.New(fault.Denied, "The human has paused this agent.")
}

func (k *clearance) cannotAsk(r ruling) error {
	return fault.New(fault.Denied, "%s needs the human's approval (%s), which a bare CDP client cannot wait for. "+
		"Allow it with a rule, or run the agent's MCP server under `pitwall wrap`.", k.describe(r.receivers), r.reason)
}

// isCoveredByParent is true where the yes to a wrapped call holds for this step of it.
func (k *clearance) isCoveredByParent(r ruling) bool {
	c := k.call
	if c.Foreign == nil || c.Parent == nil || r.effect != gate.Ask {
		return false
	}
	approved := c.Parent.clearance.approvedReason
	onlyByMode := slices.Contains([]string{gate.AskActions.Reason(), gate.AskAll.Reason()}, r.reason)
	return approved != "" && (onlyByMode || approved == r.reason)
}

// reportUnstoppable tells the human of what has happened although the gate would have stopped it.
func (k *clearance) reportUnstoppable(r ruling) {
	if r.effect != gate.Ask && r.effect != gate.Deny || k.isCoveredByParent(r) {
		return
	}
	text := fmt.Sprintf("Not stopped: %s. Its client did this in a way that cannot be held, in spite of %s.",
		k.describe(r.receivers), ax.Quote(r.reason))
	k.call.Note(text)
	k.call.engine.Notify(k.call.Agent.Name, "warning", text)
}
