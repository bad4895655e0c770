// Package core is Pitwall as a Go library: open a workbench, connect agents to
// it, call tools, follow what happens and decide at the gate.
package core

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

var errNoEngine = errors.New("the engine is not built yet")

// Workbench is one browser with its agents, gate and log.
type Workbench struct{}

// Open checks the options and makes a workbench.
func Open(ctx context.Context, opts Options) (*Workbench, error) { return nil, errNoEngine }

// Close ends every agent and returns once the browser is gone and the
// recordings are saved.
func (w *Workbench) Close() error { return errNoEngine }

// Agent connects an agent, which has its own tabs and its own recording.
func (w *Workbench) Agent(opts AgentOptions) (*Agent, error) { return nil, errNoEngine }

// Control returns the human's side of the workbench.
func (w *Workbench) Control() *Control { return nil }

// Status is a workbench at a glance.
type Status struct {
	recordings.State
	// Agents are the names of the connected agents.
	Agents []string
	// Held counts what waits for the human.
	Held int
	// Recordings are the folders being written.
	Recordings []string
}

// Status describes the workbench now.
func (w *Workbench) Status() Status { return Status{} }

// Control follows and steers a workbench. It is a recordings.Feed and a
// recordings.Steerer.
type Control struct{}

// Events waits for events after a sequence number, and returns io.EOF once the
// workbench is closed and all have been read.
func (c *Control) Events(ctx context.Context, after uint64) ([]recordings.Event, error) {
	return nil, errNoEngine
}

// Blob returns the content that an event refers to.
func (c *Control) Blob(ctx context.Context, id recordings.BlobID) ([]byte, error) {
	return nil, errNoEngine
}

// Do carries out one of the human's commands.
func (c *Control) Do(ctx context.Context, cmd recordings.Command) (string, error) {
	return "", errNoEngine
}

// SetHold changes how long calls wait for the human.
func (c *Control) SetHold(d time.Duration) {}

// Notify adds a row to the timeline.
func (c *Control) Notify(n recordings.Notice) {}

// Watch says that a human is watching until the returned function is called.
// Agents whose calls are held are told when nobody is.
func (c *Control) Watch() (leave func()) { return func() {} }

// Agent is one caller of tools. It is safe for concurrent use.
type Agent struct{}

// Name is the agent's name in the workbench.
func (a *Agent) Name() string { return "" }

// Call runs a tool. args is anything that encodes to a JSON object, or nil.
// A failure is an *Error; the result then still holds the whole reply.
func (a *Agent) Call(ctx context.Context, tool string, args any) (Result, error) {
	return Result{}, errNoEngine
}

// Start is Call in two halves, for callers that must keep the order of calls
// without waiting for them: the call has its place in its tab's queue when
// Start returns. progress, which may be nil, is told why the call is waiting,
// every few seconds while it is.
func (a *Agent) Start(ctx context.Context, tool string, args any, progress func(string)) (wait func() (Result, error)) {
	return func() (Result, error) { return Result{}, errNoEngine }
}

// Close cancels the agent's calls and ends its recording.
func (a *Agent) Close() error { return errNoEngine }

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
	// Code is stable: invalid_args, not_found, covered…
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
}

// Tools lists the tools that an agent with these grants has. It needs no
// workbench.
func Tools(g Grants) []Tool { return nil }

// Instructions teaches a model how the tools work together.
func Instructions() string { return "" }
