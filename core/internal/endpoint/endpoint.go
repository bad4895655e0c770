// Package endpoint lets a client of another stack drive an agent's tabs over raw CDP.
//
// A client's commands are passed to Chrome in a browser session of its own, behind
// guards, and it hears only of its own targets. Its input goes through a lane for
// each tab, which makes calls of it, so that it takes the one pipeline.
package endpoint

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
)

// Endpoint serves one agent, which must be isolated.
type Endpoint struct {
	agent *engine.Agent
	gate  *gate.Gate

	// calls runs wrapped calls one at a time, so that each input has one call to belong to.
	calls desk.Queue
	open  atomic.Pointer[attempt]
	typed typedSecrets

	connected atomic.Bool
	stepped   atomic.Bool
	// namesTabs is true once the client has turned from one tab to another.
	namesTabs atomic.Bool

	mu sync.Mutex
	// warned has the warnings that have been given.
	warned map[string]bool
}

// New makes an agent's endpoint.
func New(agent *engine.Agent) *Endpoint {
	return &Endpoint{agent: agent, gate: agent.Engine().Steering.Gate, warned: map[string]bool{}}
}

// Check fails for a browser that cannot keep a client apart.
func Check(browser cdp.Options) error {
	if browser.Extension {
		return fault.New(fault.Unsupported, "A browser reached through the extension cannot give another client a browser context of its own. "+
			"Use a workbench that launches its browser, such as one with --name NAME.")
	}
	return nil
}

// ServeHTTP speaks CDP on a WebSocket until either side ends. The caller has checked who asks.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c, err := admit(r.Context(), e)
	if err != nil {
		e.warn(fmt.Sprintf("%s could not connect: %v", e.agent.Name, err))
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer c.leave()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	e.connected.Store(true)
	e.warnIfBare()
	c.serve(r.Context(), socket)
}

// warn adds a row to the timeline, once: clients try again and again.
func (e *Endpoint) warn(text string) {
	const remembered = 1000
	e.mu.Lock()
	given := e.warned[text]
	if len(e.warned) >= remembered {
		clear(e.warned)
	}
	e.warned[text] = true
	e.mu.Unlock()
	if !given {
		e.agent.Engine().Notify(e.agent.Name, "warning", text)
	}
}

// warnIfBare says what of the ask mode and the rules cannot be kept.
func (e *Endpoint) warnIfBare() {
	if e.agent.Options.Bare && e.judges() {
		e.warn(e.agent.Name + " is a bare CDP client and gets no approval cards. Input and requests that need approval are refused, " +
			"and its scripts run unjudged. `pitwall wrap` can hold both.")
	}
}

// judges is true if the ask mode or a rule could stop a call.
func (e *Endpoint) judges() bool { return !e.gate.Open(e.agent.Options.Ask) }

// objection says why a command that is no step of its own may not change the page now.
func (e *Endpoint) objection(cmd *command) error {
	switch {
	case e.gate.TakenOver():
		return engine.StoppedError(true)
	case cmd.attempt != nil: // its call has been let through any pause
		return cmd.attempt.refused()
	case e.gate.PauseOf(e.agent.Name) != 0:
		return engine.StoppedError(false)
	}
	return nil
}

// tabArg is what a replay needs to find a step's tab, which becomes the current one.
func (e *Endpoint) tabArg(t *desk.OwnedTab) string {
	stepped := e.stepped.Swap(true)
	if e.agent.Current() != t {
		_, _ = e.agent.Select(context.Background(), t.Tab) // it is the agent's, and in use
		e.namesTabs.CompareAndSwap(false, stepped)
	}
	if e.namesTabs.Load() {
		return t.ID
	}
	return ""
}
