package core

import (
	"context"
	"net/http"

	"github.com/pitwall-dev/pitwall/core/internal/endpoint"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

// The types of a wrapped call.
//
// Deprecated: These are Pitwall's own wiring, for `pitwall wrap`.
type (
	// WrappedCall is a call to the MCP server that drives an Endpoint.
	WrappedCall = endpoint.ToolCall
	// WrappedReply is that server's answer.
	WrappedReply = endpoint.ToolReply
	// WrappedVerdict says what the agent is to be told.
	WrappedVerdict = endpoint.Verdict
)

// Endpoint lets a client of another stack drive an agent's tabs over raw CDP.
//
// Deprecated: This is Pitwall's own wiring, for `pitwall endpoint` and `pitwall wrap`.
type Endpoint struct{ endpoint *endpoint.Endpoint }

// ForEndpoint fits the options to an agent that will have an Endpoint. A wrapped one
// gets calls around its input, and so can wait for the human.
//
// Deprecated: This is Pitwall's own wiring.
func (o AgentOptions) ForEndpoint(wrapped bool) AgentOptions {
	o.Via = engine.ViaEndpoint
	if wrapped {
		o.Via = engine.ViaWrap
	}
	o.Isolated = true
	o.Grants.Tools = "all"
	return o
}

// CheckEndpoint says why the workbench's browser can have no Endpoint, if it cannot.
//
// Deprecated: This is Pitwall's own wiring.
func (w *Workbench) CheckEndpoint() error { return endpoint.Check(w.engine.Desk.Browser.Options()) }

// Endpoint may be called once, on an agent whose options are from ForEndpoint.
//
// Deprecated: This is Pitwall's own wiring.
func (a *Agent) Endpoint() *Endpoint { return &Endpoint{endpoint.New(a.agent)} }

// ServeHTTP speaks CDP on a WebSocket until either side ends. It does not check who asks.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) { e.endpoint.ServeHTTP(w, r) }

// Call takes a call to the server through the gate and the log. forward has the server run it.
func (e *Endpoint) Call(ctx context.Context, call WrappedCall, forward func(context.Context) (WrappedReply, error), progress func(string)) (wait func() WrappedVerdict) {
	return e.endpoint.Call(ctx, call, forward, progress)
}
