package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	memoryFormat = 1
	// A relay's ID is never used again, so its gate can be kept for long. HTTP
	// agents and sessions are known by name, and tomorrow's are not the same ones.
	relayGateLife  = 30 * 24 * time.Hour
	pooledGateLife = time.Hour
	relayPrefix    = "relay:"
)

// kept is gate.json: what the human has set that must outlive a workbench.
type kept struct {
	Format int `json:"format"`
	// Added and Removed are changes to the configured rules.
	Added   []string `json:"added_rules,omitempty"`
	Removed []string `json:"removed_rules,omitempty"`
	// Agents are the gates that agents stood behind, by ID.
	Agents map[string]gate `json:"agents,omitempty"`
}

type gate struct {
	Ask       string    `json:"ask"`
	AllPaused bool      `json:"all_paused,omitempty"`
	Paused    bool      `json:"paused,omitempty"`
	Seen      time.Time `json:"seen"`
}

// memory keeps gate.json in step with the workbench, so that neither quitting
// nor a crash opens the gate. It does nothing for a private workbench.
type memory struct {
	path      string
	log       *slog.Logger
	ownRules  bool
	loadError error

	mu     sync.Mutex
	bench  *core.Workbench
	frozen bool
	saved  kept
	// configured are the rules before the human's changes.
	configured []string
	// awaited are the gates of agents that have not come back yet.
	awaited map[string]gate
	// present names the connected agents, by ID.
	present map[string]string
}

func recall(opts Options, log *slog.Logger) *memory {
	m := &memory{log: log, ownRules: opts.OwnRules, saved: kept{Format: memoryFormat}, awaited: map[string]gate{}, present: map[string]string{}}
	if opts.Claim == nil {
		return m
	}
	m.path = opts.Claim.Path("gate.json")
	if err := discovery.ReadJSON(m.path, &m.saved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		m.loadError = fmt.Errorf("%w; mend the file, or delete it to forget the rules that it keeps", err)
	} else if m.saved.Format != memoryFormat {
		m.loadError = fmt.Errorf("%s has format %d, and this Pitwall reads %d: upgrade Pitwall", m.path, m.saved.Format, memoryFormat)
	}
	for id, g := range m.saved.Agents {
		life := pooledGateLife
		if strings.HasPrefix(id, relayPrefix) {
			life = relayGateLife
		}
		if opts.OwnAsk {
			g.Ask = ""
		}
		if time.Since(g.Seen) < life {
			m.awaited[id] = g
		}
	}
	return m
}

func (m *memory) withAdded(rules []string) []string {
	return append(slices.Clone(rules), without(m.saved.Added, rules)...)
}

// explain points to this file when a rule that it keeps stops the start.
func (m *memory) explain(err error) error {
	if slices.ContainsFunc(m.saved.Added, func(rule string) bool { return strings.Contains(err.Error(), rule) }) {
		return fmt.Errorf("%w (the rule is kept in %s)", err, m.path)
	}
	return err
}

func (m *memory) attach(ctx context.Context, bench *core.Workbench) {
	m.bench = bench
	m.configured = without(bench.Status().Rules, m.saved.Added)
	for _, rule := range m.saved.Removed {
		if m.ownRules || !slices.Contains(m.configured, rule) {
			continue
		}
		if _, err := bench.Control().Do(ctx, recordings.Command{Op: recordings.OpRemoveRule, Text: rule}); err != nil {
			m.log.Warn("removing a rule again", "rule", rule, "error", err)
		}
	}
}

// follow saves what changes without a command, such as a pause by Cortex.
func (m *memory) follow(ctx context.Context) {
	for after := uint64(0); m.path != ""; {
		events, err := m.bench.Control().Events(ctx, after)
		if err != nil {
			return
		}
		changed := false
		for _, e := range events {
			after = e.Seq
			changed = changed || e.Kind == recordings.KindState
		}
		if changed {
			m.update(func() {})
		}
		// Waking for each of a call's events would slow the call.
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// refresh keeps the gates' times current, for a workbench that is killed.
func (m *memory) refresh(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Minute):
			m.update(func() {})
		}
	}
}

// joined puts an agent behind the gate that it last stood behind.
func (m *memory) joined(ctx context.Context, id, name string) (err error) {
	m.update(func() {
		if g, ok := m.awaited[id]; ok {
			if err = m.restore(ctx, g, name); err != nil {
				return
			}
		}
		delete(m.awaited, id)
		m.present[id] = name
	})
	return err
}

func (m *memory) restore(ctx context.Context, g gate, agent string) error {
	now := m.bench.Status()
	modes := config.AskModes()
	var commands []recordings.Command
	if slices.Index(modes, g.Ask) > slices.Index(modes, cmp.Or(now.Ask, "none")) {
		commands = append(commands, recordings.Command{Op: recordings.OpAsk, Text: g.Ask})
	}
	if g.AllPaused && !now.Paused {
		commands = append(commands, recordings.Command{Op: recordings.OpPause})
	} else if g.Paused && !now.Paused {
		commands = append(commands, recordings.Command{Op: recordings.OpPause, Agent: agent})
	}
	for _, c := range commands {
		if _, err := m.bench.Control().Do(ctx, c); err != nil {
			return fmt.Errorf("restoring the gate: %w", err)
		}
	}
	if len(commands) > 0 {
		m.bench.Control().Notify(recordings.Notice{Level: "info", Text: agent + " is back, with the ask mode and pause of its last workbench"})
	}
	return nil
}

func (m *memory) left(id, name string) {
	m.update(func() {
		if m.present[id] == name {
			delete(m.present, id)
		}
	})
}

// overrule lets the human's word stand: an agent that comes back later must not
// undo it.
func (m *memory) overrule(c recordings.Command) {
	m.update(func() {
		for id, g := range m.awaited {
			switch {
			case c.Op == recordings.OpAsk:
				g.Ask = ""
			case c.Op == recordings.OpResume && c.Agent == "":
				g.AllPaused = false
				g.Paused = false
			}
			m.awaited[id] = g
		}
	})
}

// freeze saves for the last time, before closing makes every agent leave.
func (m *memory) freeze() {
	m.update(func() {})
	m.mu.Lock()
	defer m.mu.Unlock()
	m.frozen = true
}

func (m *memory) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.path == "" || m.bench == nil {
		return
	}
	change()
	if m.frozen {
		return
	}
	now := m.snapshot()
	if reflect.DeepEqual(now, m.saved) {
		return
	}
	if err := discovery.WriteJSON(m.path, now); err != nil {
		m.log.Error("saving the gate", "error", err)
		m.bench.Control().Notify(recordings.Notice{Level: "error", Text: "Rules, ask mode and pause will not outlive this workbench: " + err.Error()})
	}
	m.saved = now
}

func (m *memory) snapshot() kept {
	s := m.bench.Status()
	k := kept{Format: memoryFormat, Added: without(s.Rules, m.configured), Removed: without(m.configured, s.Rules), Agents: maps.Clone(m.awaited)}
	for id, name := range m.present {
		k.Agents[id] = gate{Ask: s.Ask, AllPaused: s.Paused || s.Takeover, Paused: slices.Contains(s.PausedAgents, name), Seen: time.Now().Truncate(time.Minute)}
	}
	maps.DeleteFunc(k.Agents, func(_ string, g gate) bool { return cmp.Or(g.Ask, "none") == "none" && !g.AllPaused && !g.Paused })
	if len(k.Agents) == 0 {
		k.Agents = nil
	}
	return k
}

func without(all, these []string) (rest []string) {
	for _, s := range all {
		if !slices.Contains(these, s) {
			rest = append(rest, s)
		}
	}
	return rest
}

// steering is the human's side of a workbench. A command's effect is on disk by
// the time it is confirmed.
type steering struct {
	*core.Control
	memory *memory
}

func (s steering) Do(ctx context.Context, c recordings.Command) (string, error) {
	line, err := s.Control.Do(ctx, c)
	if err == nil {
		s.memory.overrule(c)
	}
	return line, err
}
