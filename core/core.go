// Package core is Pitwall as a Go library: open a workbench, connect agents to
// it, call tools, follow what happens and decide at the gate.
package core

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/tools"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Workbench is one browser with its agents, gate and log.
type Workbench struct{ engine *engine.Engine }

// Open checks the options and makes a workbench.
func Open(ctx context.Context, opts Options) (*Workbench, error) {
	e, err := engine.New(opts.config())
	if err != nil {
		return nil, err
	}
	if opts.Eager {
		if _, err := e.Desk.Browser.Need(ctx); err != nil {
			_ = e.Close() // err is the cause
			return nil, &Error{Code: string(fault.CodeOf(err)), Text: err.Error()}
		}
	}
	return &Workbench{e}, nil
}

// Close ends every agent and returns once the browser is gone and the
// recordings are saved.
func (w *Workbench) Close() error { return w.engine.Close() }

// Agent connects an agent, which has its own tabs and its own recording.
func (w *Workbench) Agent(opts AgentOptions) (*Agent, error) {
	a, err := w.engine.Connect(opts.config())
	if err != nil {
		return nil, err
	}
	return &Agent{a}, nil
}

// Control returns the human's side of the workbench.
func (w *Workbench) Control() *Control { return &Control{w.engine} }

// Status is a workbench at a glance.
type Status struct {
	recordings.State
	// Agents are the names of the connected agents.
	Agents []string
	// Held counts what waits for the human.
	Held int
	// HumanTabs counts the tabs that the human has opened and not closed.
	HumanTabs int
	// Recordings are the folders being written.
	Recordings []string
}

// Status describes the workbench now.
func (w *Workbench) Status() Status {
	s := Status{State: w.engine.State(), Held: w.engine.Steering.Held(), Recordings: w.engine.Log.Recordings()}
	for _, a := range w.engine.Agents() {
		if a.Options.Human {
			s.HumanTabs = len(a.Tabs()) + len(a.Lent())
		} else {
			s.Agents = append(s.Agents, a.Name)
		}
	}
	return s
}

// Control follows and steers a workbench. It is a recordings.Feed, a
// recordings.Steerer and a recordings.Viewer.
type Control struct{ engine *engine.Engine }

// Events waits for events after a sequence number, and returns io.EOF once the
// workbench is closed and all have been read.
func (c *Control) Events(ctx context.Context, after uint64) ([]recordings.Event, error) {
	return c.engine.Log.Events(ctx, after)
}

// Blob returns the content that an event refers to.
func (c *Control) Blob(ctx context.Context, id recordings.BlobID) ([]byte, error) {
	return c.engine.Log.Blob(ctx, id)
}

// Do carries out one of the human's commands.
func (c *Control) Do(ctx context.Context, cmd recordings.Command) (string, error) {
	return c.engine.Steering.Do(ctx, cmd)
}

// Frame waits until an agent's tab looks other than in the frame whose Version is seen.
func (c *Control) Frame(ctx context.Context, agent, seen string) (recordings.Frame, error) {
	return c.engine.Steering.Frame(ctx, agent, seen)
}

// Locate finds an element in an agent's tab.
func (c *Control) Locate(ctx context.Context, agent, target string) (recordings.Element, error) {
	return c.engine.Steering.Locate(ctx, agent, target)
}

// SetHold changes how long calls wait for the human.
//
// Deprecated: This is Pitwall's own wiring. Use Options.Hold or AgentOptions.Hold.
func (c *Control) SetHold(d time.Duration) { c.engine.SetHold(d) }

// Notify adds a row to the timeline.
//
// Deprecated: This is Pitwall's own wiring. It serves the host and the demo.
func (c *Control) Notify(n recordings.Notice) { c.engine.Notify("", n.Level, n.Text) }

// Watch says that a human is watching until the returned function is called.
// Agents whose calls are held are told when nobody is.
func (c *Control) Watch() (leave func()) { return c.engine.Steering.Gate.Watch() }

// Agent is one caller of tools. It is safe for concurrent use.
type Agent struct{ agent *engine.Agent }

// Name is the agent's name in the workbench.
func (a *Agent) Name() string { return a.agent.Name }

// Call runs a tool. args is anything that encodes to a JSON object, or nil.
// A failure is an *Error; the result then still holds the whole reply.
func (a *Agent) Call(ctx context.Context, tool string, args any) (Result, error) {
	return a.Start(ctx, tool, args, nil)()
}

// Start is Call in two halves, for callers that must keep the order of calls
// without waiting for them: the call has its place in its tab's queue when
// Start returns. progress, which may be nil, is told why the call is waiting,
// every few seconds while it is.
func (a *Agent) Start(ctx context.Context, tool string, args any, progress func(string)) (wait func() (Result, error)) {
	raw, err := encodeArgs(args)
	if err != nil {
		failure := &Error{Code: CodeInvalidArgs, Text: err.Error()}
		return func() (Result, error) { return Result{Text: failure.Text}, failure }
	}
	answer := a.agent.Start(ctx, engine.Request{
		Tool:       tool,
		Args:       raw,
		Progress:   progress,
		ClientCall: ClientCallOf(ctx),
		Roots:      RootsOf(ctx),
	})
	return func() (Result, error) {
		reply := answer()
		result := Result{Text: reply.Text, Image: reply.Picture, ImageType: reply.ImageType, Data: reply.Data, Tab: reply.Tab}
		if reply.Code != "" {
			return result, &Error{Code: reply.Code, Text: reply.Text}
		}
		return result, nil
	}
}

func encodeArgs(args any) (json.RawMessage, error) {
	raw, isRaw := args.(json.RawMessage)
	if isRaw || args == nil {
		return raw, nil
	}
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, fault.New(fault.InvalidArgs, "The arguments are not JSON: %v", err)
	}
	return raw, nil
}

// Close cancels the agent's calls and ends its recording.
func (a *Agent) Close() error {
	a.agent.Close()
	return nil
}

// Result is a tool's reply.
type Result struct {
	// Text is the reply as a model reads it. A failure's starts with its code.
	Text string
	// Image and its MIME type are set when the reply holds a picture.
	Image     []byte
	ImageType string
	// Data is the reply for a program: evaluate's whole value, a snapshot's
	// elements, download reports. It is nil when the text says it all.
	Data json.RawMessage
	// Tab is the tab that the call ended on.
	Tab string
}

// Error is a call that failed.
type Error struct {
	// Code is one of the Code constants.
	Code string
	// Text is the whole reply, starting with the code.
	Text string
}

func (e *Error) Error() string { return e.Text }

// Tool describes a tool to a model.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of its arguments.
	Schema json.RawMessage
	// ReadOnly is true when no call of it can change a page.
	ReadOnly bool
	// Harmless is true of a tool that acts, but only points, scrolls or hands the page data.
	Harmless bool
}

// Tools lists the tools that an agent with these grants has. It needs no
// workbench.
func Tools(g Grants) []Tool {
	var list []Tool
	for _, t := range tools.All() {
		if g.config().Allows(t) {
			list = append(list, Tool{
				Name:        t.Name,
				Description: t.Doc,
				Schema:      t.ListedSchema(),
				ReadOnly:    t.ReadOnly,
				Harmless:    t.Harmless,
			})
		}
	}
	return list
}

// Instructions teaches a model how the tools work together.
func Instructions() string { return tools.Instructions }
