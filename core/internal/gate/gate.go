// Package gate decides which calls and requests wait for the human, and keeps
// them until the human has answered. It knows nothing of browsers or tools.
package gate

import (
	"maps"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Config is how a gate starts. Its functions may be nil.
type Config struct {
	Ask          string
	Paused       bool
	Rules        []string
	AllowOrigins []string
	// OwnPorts returns the loopback ports that the browser must not open.
	OwnPorts func() []int
	// Tools are the names that rules may use.
	Tools []string
	// Emit takes held and decision events. It runs with the gate locked, so that
	// they are in order, and must not call it.
	Emit func(recordings.Event)
	// Changed is called, with the gate unlocked, when State may have changed.
	Changed func()
}

// Gate is safe for concurrent use.
type Gate struct {
	config Config

	mu       sync.Mutex
	mode     Mode
	rules    []rule
	paused   bool
	pausedBy map[string]bool
	// pauses counts the times that the human has paused.
	pauses int
	// mayPassPause holds the agents, or "" for any, whose next call may pass a pause.
	mayPassPause map[string]bool
	takeover     bool
	watchers     int
	lastHold     int64
	holds        []*hold // oldest first
	mail         map[string][]string
}

// New makes a gate, or says which setting is wrong.
func New(c Config) (*Gate, error) {
	if c.OwnPorts == nil {
		c.OwnPorts = func() []int { return nil }
	}
	if c.Emit == nil {
		c.Emit = func(recordings.Event) {}
	}
	if c.Changed == nil {
		c.Changed = func() {}
	}
	mode, err := ParseMode(c.Ask)
	if err != nil {
		return nil, err
	}
	g := &Gate{
		config: c, mode: mode, paused: c.Paused, pauses: 1,
		pausedBy: map[string]bool{}, mayPassPause: map[string]bool{}, mail: map[string][]string{},
	}
	for _, text := range c.Rules {
		r, err := parseRule(text, c.Tools)
		if err != nil {
			return nil, err
		}
		g.add(r)
	}
	for _, pattern := range c.AllowOrigins {
		if err := origins.Check(pattern); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// State returns the gate's share of the workbench's state.
func (g *Gate) State() recordings.State {
	g.mu.Lock()
	defer g.mu.Unlock()
	s := recordings.State{
		Ask: g.mode.String(), Paused: g.paused, Takeover: g.takeover,
		PausedAgents: slices.Sorted(maps.Keys(g.pausedBy)),
	}
	for _, r := range g.rules {
		s.Rules = append(s.Rules, r.String())
	}
	return s
}

// Watch says that a human is watching until leave is called.
func (g *Gate) Watch() (leave func()) {
	count := func(n int) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.watchers += n
	}
	count(1)
	return sync.OnceFunc(func() { count(-1) })
}

// Tell leaves a line for an agent's next reply.
func (g *Gate) Tell(agent, line string) {
	const most = 20 // a page can have any number of requests refused
	g.mu.Lock()
	defer g.mu.Unlock()
	mail := append(g.mail[agent], line)
	g.mail[agent] = mail[max(0, len(mail)-most):]
}

// Mail returns, once, the lines left for an agent, and what the human decided
// about calls that it has stopped waiting for.
func (g *Gate) Mail(agent string) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	lines := g.mail[agent]
	delete(g.mail, agent)
	for _, h := range g.holds {
		if h.Agent == agent && !h.attended && h.answer.News != "" {
			lines = append(lines, h.answer.News)
			h.answer.News = ""
		}
	}
	return lines
}

// Leave cancels all that an agent was waiting for. Its pause stays, so that it
// cannot be shed by reconnecting.
func (g *Gate) Leave(agent string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.mail, agent)
	g.dropAll(Cancelled, func(h *hold) bool { return h.Agent == agent })
}

// Close cancels all that waits.
func (g *Gate) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dropAll(Cancelled, func(*hold) bool { return true })
}
