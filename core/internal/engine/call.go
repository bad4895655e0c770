package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

const defaultTimeout = 10 * time.Second

// MaxWait is the most milliseconds that an argument may ask to wait.
const MaxWait = 600_000

// Request asks for a call.
type Request struct {
	Tool string
	Args json.RawMessage
	// Parent is the plan that the call is a step of.
	Parent *Call
	// Human marks a call that the human makes on the agent's behalf.
	Human bool
	// Progress, if not nil, is told why the call waits.
	Progress func(string)
}

// Reply is the answer to a call.
type Reply struct {
	recordings.Reply
	Call      int64
	Tab       string
	Data      json.RawMessage
	Picture   []byte
	ImageType string

	parts *replyParts
}

// Call is one call on its way through the pipeline.
type Call struct {
	Request
	ID    int64
	Agent *Agent
	Spec  *Tool
	// Args is a pointer to the tool's argument struct.
	Args Args
	// Tab is nil for tools that have none, until they call UseTab.
	Tab *Tab

	engine *Engine
	began  time.Time
	// ctx has no timeout; stop ends it with a coded cause.
	ctx  context.Context
	stop context.CancelCauseFunc

	admission, turn *place
	elements        map[string]*page.Element
	missing         map[string]error
	action          *page.Action
	clearance       clearance
	// planned is, for a plan, what its steps may type.
	planned []string
	// unmute is set while a call of the human's has its tab.
	unmute func()
	// notes are lines for the reply that come from the pipeline's stages.
	notes []string
}

// Element returns what a slot's target named, or nil if it had none.
func (c *Call) Element(arg string) *page.Element { return c.elements[arg] }

// Target is the element of the argument "target".
func (c *Call) Target() *page.Element { return c.Element("target") }

// Engine returns the workbench.
func (c *Call) Engine() *Engine { return c.engine }

// Note adds a line to the reply.
func (c *Call) Note(line string) { c.notes = append(c.notes, line) }

func (c *Call) intent() Intent { return intentOf(c.Args) }

// Timeout is how long each stage that works in the page may take.
func (c *Call) Timeout() time.Duration {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	given := time.Duration(commonOf(c.Args).Timeout) * time.Millisecond
	return cmp.Or(given, c.Agent.settings.Timeout, c.Spec.Timeout, defaultTimeout)
}

// limited bounds a stage. Time spent in a queue or at the gate does not count.
func (c *Call) limited() (context.Context, context.CancelFunc) {
	timeout := c.Timeout()
	if timeout < 0 {
		return context.WithCancel(c.ctx)
	}
	ctx := c.ctx
	if c.Spec.OutwaitsScripts && commonOf(c.Args).Timeout > 0 {
		ctx = page.Patiently(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout,
		fault.New(fault.Timeout, "%s did not finish in %s. Look at the page, or give a longer timeout.", c.Spec.Name, timeout))
}

// HoldFor is how long the call may wait for the human.
func (c *Call) HoldFor() time.Duration {
	return cmp.Or(c.Agent.config.Hold, time.Duration(c.engine.hold.Load()))
}

// Emit logs an event of the call.
func (c *Call) Emit(event recordings.Event) {
	event.Agent, event.Call = c.Agent.Name, c.ID
	if c.Tab != nil {
		event.Tab = c.Tab.ID
	}
	if c.Parent != nil {
		event.Parent = c.Parent.ID
	}
	c.engine.Log.Append(event)
}

// ReleaseTab lets other calls use the tab while this one waits.
func (c *Call) ReleaseTab() {
	if c.unmute != nil {
		c.unmute()
		c.unmute = nil
	}
	c.turn.leave()
	c.turn = nil
}

// TakeTab waits for a turn on the tab, unless the call has one.
func (c *Call) TakeTab(ctx context.Context) error {
	if c.turn == nil {
		c.turn = c.Tab.queue.join()
	}
	if err := c.turn.wait(ctx); err != nil {
		return err
	}
	c.Tab.lastCall.Store(c.ID)
	if c.Human && c.unmute == nil {
		// What the human is shown is not what the agent was told.
		c.unmute = c.Tab.Refs.Mute()
	}
	return nil
}

// UseTab moves a call that had no tab onto one, whose consequences the reply then reports.
func (c *Call) UseTab(ctx context.Context, t *Tab) error {
	c.ReleaseTab()
	c.Tab = t
	err := c.TakeTab(ctx)
	c.begin()
	return err
}

func (c *Call) begin() {
	var elements []*page.Element
	for _, e := range c.elements {
		elements = append(elements, e)
	}
	c.action = c.Tab.BeginCall(c.ID, elements...)
}

// touched reports whether anything was sent that may have changed the page.
func (c *Call) touched() bool {
	return c.action != nil && c.Tab.Status().Touches != c.action.Before.Touches
}
