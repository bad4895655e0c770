package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/advice"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/core/internal/transcript"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Grants is core.Grants as the engine takes it.
type Grants struct {
	Tools      string
	AllowFile  bool
	AllowCDP   bool
	UploadDirs []string
	WorkDir    string
	Secrets    map[string]secrets.Secret
}

func (g Grants) check() error {
	if !slices.Contains([]string{"", "all", "core"}, g.Tools) {
		return fmt.Errorf("tools must be all or core, not %q", g.Tools)
	}
	return nil
}

// Allows reports whether these grants include a tool.
func (g Grants) Allows(t *Tool) bool {
	return (g.Tools != "core" || t.Core) && (!t.NeedsCDP || g.AllowCDP)
}

func (g Grants) with(more Grants) Grants {
	return Grants{
		Tools:      cmp.Or(more.Tools, g.Tools),
		AllowFile:  g.AllowFile || more.AllowFile,
		AllowCDP:   g.AllowCDP || more.AllowCDP,
		UploadDirs: slices.Concat(g.UploadDirs, more.UploadDirs),
		WorkDir:    cmp.Or(more.WorkDir, g.WorkDir),
	}
}

// AgentConfig is core.AgentOptions as the engine takes it. desk.SeatOptions
// explains the fields that it shares.
type AgentConfig struct {
	Name        string
	Run         recordings.Run
	Ask         string
	Hold        time.Duration
	Grants      Grants
	Isolated    bool
	CloseTabs   bool
	KeepContext bool
	Restarted   bool
	Network     func(context.Context, monitor.Paused) monitor.Verdict

	human bool
}

// Agent is one caller. Its seat has its tabs.
type Agent struct {
	*desk.Seat
	Grants Grants

	engine  *Engine
	run     recordings.Run
	hold    time.Duration
	vault   *secrets.Vault
	adviser *advice.Adviser
	flows   advice.Flows
	// transcript is nil unless the user has opted in.
	transcript *transcript.Follower

	// These outlast a call.
	tips
	cursors    cursors
	menus      seenMenus
	unfinished unfinished
	plans      plan.Shelf

	// record begins the agent's recording, once.
	record func()
	close  func()
	// ending keeps work from being added once ctx has ended.
	ending sync.Mutex
	ctx    context.Context
	cancel context.CancelCauseFunc
	// work is its calls, and what they still record after their replies.
	work sync.WaitGroup
}

// Connect adds an agent.
func (e *Engine) Connect(config AgentConfig) (*Agent, error) {
	ask, err := gate.ParseMode(config.Ask)
	if err = cmp.Or(err, config.Grants.check()); err != nil {
		return nil, err
	}
	a := &Agent{
		Grants: e.config.Grants.with(config.Grants),
		engine: e,
		run:    config.Run,
		hold:   config.Hold,
		vault:  e.vault.With(config.Grants.Secrets),
		tips:   tips{given: map[string]bool{}, habits: map[string]habit{}},
	}
	a.run.Via = cmp.Or(a.run.Via, "go")
	a.run.Pitwall = e.config.Version
	a.run.Labels = maps.Clone(a.run.Labels)
	a.ctx, a.cancel = context.WithCancelCause(e.ctx)
	a.adviser = advice.New(e.cortex, a.run.Via != "replay" && !config.human)
	if e.config.Transcripts {
		a.transcript = &transcript.Follower{Homes: transcript.UsersHomes()}
	}
	a.close = sync.OnceFunc(a.leave)
	a.record = sync.OnceFunc(func() { a.logRun(recordings.KindStart) })
	name := cmp.Or(strings.TrimSpace(ax.Clip(ax.Plain(config.Name), 40)), "agent")
	a.run.Client = name
	err = e.admit(a, name, desk.SeatOptions{
		Isolated:    config.Isolated,
		CloseTabs:   config.CloseTabs,
		KeepContext: config.KeepContext,
		Restarted:   config.Restarted,
		Human:       config.human,
		Bare:        a.run.Via == ViaEndpoint,
		Reads:       readerKind(a.run),
		Ask:         ask,
		Network:     config.Network,
	})
	if err != nil {
		return nil, err
	}
	a.logRun(recordings.KindJoin)
	return a, nil
}

func (a *Agent) logRun(kind recordings.Kind) {
	run := a.run
	a.engine.Log.Append(recordings.Event{Kind: kind, Agent: a.Name, Run: &run})
}

// Engine returns the workbench that the agent is in.
func (a *Agent) Engine() *Engine { return a.engine }

// holdFor is how long one of the agent's calls may wait for the human.
func (a *Agent) holdFor() time.Duration { return cmp.Or(a.hold, time.Duration(a.engine.hold.Load())) }

// FindTool returns one of the tools that the agent may use.
func (a *Agent) FindTool(name string) (*Tool, error) {
	var names []string
	for _, t := range a.engine.config.Tools {
		allowed := a.Grants.Allows(t)
		switch {
		case t.Name == name && allowed:
			return t, nil
		case t.Name == name && t.NeedsCDP:
			return nil, fault.New(fault.Forbidden, "%s needs --allow-cdp.", name)
		case t.Name == name:
			return nil, fault.New(fault.Forbidden, "%s is not among the core tools; --tools all has it.", name)
		case allowed:
			names = append(names, t.Name)
		}
	}
	return nil, fault.New(fault.InvalidArgs, "There is no tool %s. The nearest is %s.", ax.Quote(ax.Clip(name, 60)), schema.Nearest(name, names))
}

func (a *Agent) hasTool(name string) bool {
	_, err := a.FindTool(name)
	return err == nil
}

// beginWork counts a call in, unless the agent has left.
func (a *Agent) beginWork() error {
	a.ending.Lock()
	defer a.ending.Unlock()
	if a.ctx.Err() != nil {
		return context.Cause(a.ctx)
	}
	a.work.Add(1)
	return nil
}

// Close cancels the agent's calls and ends its recording.
func (a *Agent) Close() { a.close() }

// awaitBodies lets a large bundle reach the recording before that ends.
func (a *Agent) awaitBodies() {
	const limit = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for _, t := range a.Tabs() {
		if t.Obstacle() == nil {
			t.Monitor.AwaitBodies(ctx)
		}
	}
}

func (a *Agent) leave() {
	a.ending.Lock()
	a.cancel(fault.New(fault.Cancelled, "The agent has left."))
	a.ending.Unlock()
	a.engine.Steering.Leave(a.Seat)
	a.work.Wait()
	a.engine.Steering.Notes.Queue.Leave(a.Name)
	a.adviser.Close()
	a.awaitBodies()
	a.Vacate()
	a.engine.Log.Append(recordings.Event{Kind: recordings.KindEnd, Agent: a.Name})
	a.engine.remove(a)
}
