package engine

import (
	"context"
	"errors"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// steering is the human's side of the engine.
type steering struct {
	engine *Engine
	gate   *gate.Gate
}

func newSteering(e *Engine) (*steering, error) {
	config := e.config.Gate
	for _, t := range e.config.Tools {
		config.Tools = append(config.Tools, t.Name)
	}
	config.Emit, config.Changed = e.Log.Append, e.logState
	g, err := gate.New(config)
	return &steering{engine: e, gate: g}, err
}

// prepare runs on the CDP reader when a tab comes into use, before its pages do.
func (s *steering) prepare(*Tab) {}

// see runs on the CDP reader for each event of a tab in use.
func (s *steering) see(*page.Tab, cdp.Event) {}

func (s *steering) leave(a *Agent) { s.gate.Leave(a.Name) }

func (s *steering) close() { s.gate.Close() }

// mail returns the lines that the human has left for the call's reply.
func (s *steering) mail(c *Call) []string { return s.gate.Mail(c.Agent.Name) }

// passPause is the first stage. The call has its place in the agent's order,
// c.admission, which it must leave and set to nil before it waits.
func (c *Call) passPause() error { return nil }

// passGate runs with the tab taken and the targets resolved, and again from
// Late. It logs the target event. To wait it calls ReleaseTab, and afterwards
// TakeTab and resolve, with SetArgs first if the human edited the call.
func (c *Call) passGate() error {
	c.logTarget()
	if !c.engine.steering.gate.Open(c.Agent.ask) {
		return fault.New(fault.Unsupported, "Approval is not available in this build.")
	}
	return nil
}

// Do carries out one of the human's commands.
func (e *Engine) Do(context.Context, recordings.Command) (string, error) {
	return "", errors.New("steering is not available in this build")
}

// Watch says that a human is watching until leave is called.
func (e *Engine) Watch() (leave func()) { return e.steering.gate.Watch() }

// Held counts what waits for the human.
func (e *Engine) Held() int { return len(e.steering.gate.Waiting()) }
