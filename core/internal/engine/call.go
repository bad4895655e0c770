package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/core/internal/transcript"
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
	// Unconfirmed marks a replayed step that was not listed as risky. If the gate finds it so, it is refused.
	Unconfirmed bool
	// Progress, if not nil, is told why the call waits.
	Progress func(string)
	// ClientCall is the client's own name for the call, if it gave one.
	ClientCall transcript.Call
	// Roots are the folders of the client's project, if it has named any.
	Roots []string
	// At most one of these is set, for an agent that was not built on Pitwall.
	Foreign *Foreign
	Wrapped *Wrapped
}

// Call is one call on its way through the pipeline, and all that its tool may use.
type Call struct {
	Request
	ID    int64
	Agent *Agent
	Spec  *Tool
	// Args is a pointer to the tool's argument struct, or nil if they could not be read.
	Args Args

	// turn has the call's tab, and targets its elements.
	turn
	targets
	clearance clearance
	reader    reader

	engine *Engine
	began  time.Time
	// ctx has no timeout; running.Stop ends it with a coded cause.
	ctx     context.Context
	running desk.Running
	// action follows what the call's input causes. It is nil for a call that only reads.
	action *page.Action
	// planned is, for a plan, what its steps may type.
	planned []string
	// notes are facts for the reply that come from before the page is observed.
	notes []reply.Fact
	// risky is true of a call that looks hard to undo.
	risky   bool
	picture *journal.Picture
}

// Engine returns the workbench.
func (c *Call) Engine() *Engine { return c.engine }

// Note adds a remark of the tool's to the reply.
func (c *Call) Note(line string) { c.note(reply.Text(line)) }

func (c *Call) note(facts ...reply.Fact) { c.notes = append(c.notes, facts...) }

func (c *Call) intent() Intent { return intentOf(c.Args) }

// Timeout is how long each stage that works in the page may take.
func (c *Call) Timeout() time.Duration {
	given := time.Duration(commonOf(c.Args).Timeout) * time.Millisecond
	return timeouts.Of(c.ctx).Stretch(cmp.Or(given, c.Agent.Settings().Timeout, c.Spec.Timeout, defaultTimeout))
}

// limited bounds a stage. Time spent in a queue or at the gate does not count.
func (c *Call) limited() (context.Context, context.CancelFunc) {
	timeout := c.Timeout()
	// Another client's input takes as long as that client lets it.
	if timeout < 0 || c.Foreign != nil && c.clearance.started {
		return context.WithCancel(c.ctx)
	}
	ctx := c.ctx
	if c.Spec.OutwaitsScripts && commonOf(c.Args).Timeout > 0 {
		ctx = renderer.Patiently(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout,
		fault.New(fault.Timeout, "%s did not finish in %s. Look at the page, or give a longer timeout.", c.Spec.Name, timeout))
}

// emit logs an event of the call.
func (c *Call) emit(event recordings.Event) {
	event.Agent = c.Agent.Name
	event.Call = c.ID
	if c.Tab != nil {
		event.Tab = c.Tab.ID
	}
	if c.Parent != nil {
		event.Parent = c.Parent.ID
	}
	c.engine.Log.Append(event)
}

// UseTab moves a call that had no tab onto one, whose consequences the reply then reports.
func (c *Call) UseTab(ctx context.Context, t *desk.OwnedTab) error {
	c.ReleaseTab()
	c.Tab = t
	err := c.TakeTab(ctx)
	c.beginAction()
	return err
}

// ReplaceTab closes the call's tab, whose page is stuck, and moves the call to a new one.
func (c *Call) ReplaceTab(ctx context.Context) error {
	old := c.Tab
	if err := old.Close(ctx); err != nil {
		return err
	}
	c.Agent.Drop(old)
	t, err := c.Agent.OpenTab(ctx, false)
	if err != nil {
		return err
	}
	c.note(reply.TabReplaced{Tab: old.ID, Current: t.ID})
	return c.UseTab(ctx, t)
}

func (c *Call) beginAction() {
	if c.Foreign != nil && c.Foreign.Begun != nil {
		c.action = c.Foreign.Begun
		return
	}
	if c.Human && !c.Tab.Browser().Info.Headless {
		c.Tab.ReleasePrompts()
	} else {
		c.Tab.HoldPrompts()
	}
	journal.AwaitPictures(c.ctx, c.Tab)
	c.action = c.Tab.BeginCall(c.ID, slices.Collect(maps.Values(c.targets.found))...)
}

// touched reports whether anything was sent that may have changed the page.
func (c *Call) touched() bool {
	return c.action != nil && c.Tab.Status().Touches != c.action.Before.Touches
}
