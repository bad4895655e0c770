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
	gateFileFormat = 1
	// A relay's ID is never used again, so its gate can be kept for long. HTTP
	// agents and sessions are known by name, and tomorrow's are not the same ones.
	relayGateLife  = 30 * 24 * time.Hour
	pooledGateLife = time.Hour
	relayPrefix    = "relay:"
)

// gateFile is gate.json: what the human has set that must outlive a workbench.
type gateFile struct {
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

// gateStore keeps gate.json in step with the workbench, so that neither quitting
// nor a crash opens the gate. It does nothing for a private workbench.
type gateStore struct {
	path      string
	log       *slog.Logger
	ownRules  bool
	loadError error

	mu     sync.Mutex
	bench  *core.Workbench
	frozen bool
	saved  gateFile
	// configured are the rules before the human's changes.
	configured []string
	// absent are the gates of agents that have not come back yet.
	absent map[string]gate
	// present names the connected agents, by ID.
	present map[string]string
}

func loadGates(opts Options, log *slog.Logger) *gateStore {
	store := &gateStore{
		log:      log,
		ownRules: opts.OwnRules,
		saved:    gateFile{Format: gateFileFormat},
		absent:   map[string]gate{},
		present:  map[string]string{},
	}
	if opts.Claim == nil {
		return store
	}
	store.path = opts.Claim.Path("gate.json")
	if err := discovery.ReadJSON(store.path, &store.saved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		store.loadError = fmt.Errorf("%w; mend the file, or delete it to forget the rules that it keeps", err)
	} else if store.saved.Format != gateFileFormat {
		store.loadError = fmt.Errorf("%s has format %d, and this Pitwall reads %d: upgrade Pitwall", store.path, store.saved.Format, gateFileFormat)
	}
	for id, g := range store.saved.Agents {
		life := pooledGateLife
		if strings.HasPrefix(id, relayPrefix) {
			life = relayGateLife
		}
		if opts.OwnAsk {
			g.Ask = ""
		}
		if time.Since(g.Seen) < life {
			store.absent[id] = g
		}
	}
	return store
}

func (store *gateStore) withAdded(rules []string) []string {
	return append(slices.Clone(rules), without(store.saved.Added, rules)...)
}

// explain points to this file when a rule that it keeps stops the start.
func (store *gateStore) explain(err error) error {
	if slices.ContainsFunc(store.saved.Added, func(rule string) bool { return strings.Contains(err.Error(), rule) }) {
		return fmt.Errorf("%w (the rule is kept in %s)", err, store.path)
	}
	return err
}

func (store *gateStore) attach(ctx context.Context, bench *core.Workbench) {
	store.bench = bench
	store.configured = without(bench.Status().Rules, store.saved.Added)
	for _, rule := range store.saved.Removed {
		if store.ownRules || !slices.Contains(store.configured, rule) {
			continue
		}
		if _, err := bench.Control().Do(ctx, recordings.Command{Op: recordings.OpRemoveRule, Text: rule}); err != nil {
			store.log.Warn("removing a rule again", "rule", rule, "error", err)
		}
	}
}

// follow saves what changes without a command, such as a pause by Cortex.
func (store *gateStore) follow(ctx context.Context) {
	if store.path == "" {
		return
	}
	var after uint64
	for {
		events, err := store.bench.Control().Events(ctx, after)
		if err != nil {
			return
		}
		changed := false
		for _, e := range events {
			after = e.Seq
			changed = changed || e.Kind == recordings.KindState
		}
		if changed {
			store.save()
		}
		// Waking for each of a call's events would slow the call.
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// refresh keeps the gates' times current, for a workbench that is killed.
func (store *gateStore) refresh(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Minute):
			store.save()
		}
	}
}

// joined puts an agent behind the gate that it last stood behind.
func (store *gateStore) joined(ctx context.Context, id, name string) (err error) {
	store.update(func() {
		if g, ok := store.absent[id]; ok {
			err = store.restore(ctx, g, name)
			if err != nil {
				return
			}
		}
		delete(store.absent, id)
		store.present[id] = name
	})
	return err
}

func (store *gateStore) restore(ctx context.Context, g gate, agent string) error {
	now := store.bench.Status()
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
		if _, err := store.bench.Control().Do(ctx, c); err != nil {
			return fmt.Errorf("restoring the gate: %w", err)
		}
	}
	if len(commands) > 0 {
		store.bench.Control().Notify(recordings.Notice{Level: "info", Text: agent + " is back, with the ask mode and pause of its last workbench"})
	}
	return nil
}

func (store *gateStore) left(id, name string) {
	store.update(func() {
		if store.present[id] == name {
			delete(store.present, id)
		}
	})
}

// applyToAbsent applies the human's command to the gates of absent agents, so that
// one that comes back later does not undo it.
func (store *gateStore) applyToAbsent(c recordings.Command) {
	store.update(func() {
		for id, g := range store.absent {
			switch {
			case c.Op == recordings.OpAsk:
				g.Ask = ""
			case c.Op == recordings.OpResume && c.Agent == "":
				g.AllPaused = false
				g.Paused = false
			}
			store.absent[id] = g
		}
	})
}

// freeze saves for the last time, before closing makes every agent leave.
func (store *gateStore) freeze() {
	store.save()
	store.mu.Lock()
	defer store.mu.Unlock()
	store.frozen = true
}

func (store *gateStore) save() { store.update(func() {}) }

// update makes a change under the lock, and writes the file if it is out of date.
func (store *gateStore) update(change func()) {
	store.mu.Lock()
	defer store.mu.Unlock()
	if store.path == "" || store.bench == nil {
		return
	}
	change()
	if store.frozen {
		return
	}
	now := store.snapshot()
	if reflect.DeepEqual(now, store.saved) {
		return
	}
	if err := discovery.WriteJSON(store.path, now); err != nil {
		store.log.Error("saving the gate", "error", err)
		store.bench.Control().Notify(recordings.Notice{Level: "error", Text: "Rules, ask mode and pause will not outlive this workbench: " + err.Error()})
	}
	store.saved = now
}

func (store *gateStore) snapshot() gateFile {
	s := store.bench.Status()
	k := gateFile{
		Format:  gateFileFormat,
		Added:   without(s.Rules, store.configured),
		Removed: without(store.configured, s.Rules),
		Agents:  maps.Clone(store.absent),
	}
	for id, name := range store.present {
		k.Agents[id] = gate{
			Ask:       s.Ask,
			AllPaused: s.Paused || s.Takeover,
			Paused:    slices.Contains(s.PausedAgents, name),
			Seen:      time.Now().Truncate(time.Minute),
		}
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
	gates *gateStore
}

func (s steering) Do(ctx context.Context, c recordings.Command) (string, error) {
	line, err := s.Control.Do(ctx, c)
	if err == nil {
		s.gates.applyToAbsent(c)
	}
	return line, err
}
