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

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/cortex"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Grants is core.Grants as the engine takes it.
type Grants struct {
	Tools               string
	AllowFile, AllowCDP bool
	UploadDirs          []string
	WorkDir             string
	Secrets             map[string]secrets.Secret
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
		Tools: cmp.Or(more.Tools, g.Tools), AllowFile: g.AllowFile || more.AllowFile, AllowCDP: g.AllowCDP || more.AllowCDP,
		UploadDirs: slices.Concat(g.UploadDirs, more.UploadDirs), WorkDir: cmp.Or(more.WorkDir, g.WorkDir),
	}
}

// AgentConfig is core.AgentOptions as the engine takes it.
type AgentConfig struct {
	Name                           string
	Run                            recordings.Run
	Isolated, CloseTabs, Restarted bool
	Ask                            string
	Hold                           time.Duration
	Grants                         Grants
	// KeepContext leaves an isolated agent's tabs open for the next agent.
	KeepContext bool
	// Network, if set, answers all requests of the agent's tabs.
	Network func(context.Context, monitor.Paused) monitor.Verdict
}

// Agent is one caller, with its own tabs and recording.
type Agent struct {
	Name   string
	Grants Grants

	engine     *Engine
	config     AgentConfig
	ask        gate.Mode
	vault      *secrets.Vault
	cursors    cursors
	unfinished unfinished
	plans      plan.Shelf
	watcher    *cortex.Watcher
	// admission keeps its calls in order until each has joined a tab's queue.
	admission queue
	record    func()
	close     func()
	ctx       context.Context
	cancel    context.CancelCauseFunc
	// work is its calls, and what they still record after their replies.
	work sync.WaitGroup
	// makingContext keeps tabs that open at once from making a browser context each.
	makingContext sync.Mutex

	// Guarded by engine.mu.
	tabs                   []*Tab // the last is its current tab
	browserContext         string
	lost                   string
	settings               Settings
	tabHabit, timeoutHabit habit
	hadTabs                map[string]bool
	said                   map[string]bool
	news                   []string
}

// Connect adds an agent.
func (e *Engine) Connect(config AgentConfig) (*Agent, error) {
	ask, err := gate.ParseMode(config.Ask)
	if err = cmp.Or(err, config.Grants.check()); err != nil {
		return nil, err
	}
	config.Run.Via, config.Run.Pitwall = cmp.Or(config.Run.Via, "go"), e.config.Version
	config.Run.Labels = maps.Clone(config.Run.Labels)
	a := &Agent{
		Grants: e.config.Grants.with(config.Grants),
		engine: e, config: config, ask: ask, vault: e.vault.With(config.Grants.Secrets), said: map[string]bool{}, hadTabs: map[string]bool{},
	}
	if config.Restarted {
		a.lost = "The workbench went away and another has taken its place. Lost: your tabs, all refs and any sign-in in a temporary profile. Navigate to start again."
	}
	a.ctx, a.cancel = context.WithCancelCause(e.ctx)
	a.watcher = e.insight.Watch()
	a.close = sync.OnceFunc(a.leave)
	a.record = sync.OnceFunc(func() { a.logRun(recordings.KindStart) })
	if err := e.admit(a, cmp.Or(strings.TrimSpace(ax.Clip(ax.Plain(config.Name), 40)), "agent")); err != nil {
		return nil, err
	}
	a.logRun(recordings.KindJoin)
	return a, nil
}

// admit names the agent and gives it the tabs that one of that name left open.
func (e *Engine) admit(a *Agent, name string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return context.Cause(e.ctx)
	}
	a.Name = name
	for n := 2; e.agents[a.Name] != nil; n++ {
		a.Name = fmt.Sprintf("%s-%d", name, n)
	}
	e.agents[a.Name] = a
	for _, t := range e.tabs {
		if t.owner == nil && t.leftBy == a.Name && !a.config.Isolated && !a.config.CloseTabs {
			t.owner, a.tabs = a, append(a.tabs, t)
			a.hadTabs[t.ID] = true
			t.Monitor.NewRecording()
		}
	}
	slices.SortFunc(a.tabs, func(x, y *Tab) int { return cmp.Compare(x.lastCall.Load(), y.lastCall.Load()) })
	return nil
}

func (a *Agent) logRun(kind recordings.Kind) {
	run := a.config.Run
	a.engine.Log.Append(recordings.Event{Kind: kind, Agent: a.Name, Run: &run})
}

// Engine returns the workbench that the agent is in.
func (a *Agent) Engine() *Engine { return a.engine }

// Close cancels the agent's calls and ends its recording.
func (a *Agent) Close() { a.close() }

func (a *Agent) leave() {
	e := a.engine
	e.mu.Lock()
	a.cancel(fault.New(fault.Cancelled, "The agent has left."))
	e.mu.Unlock()
	e.steering.leave(a)
	a.work.Wait()
	a.watcher.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for _, t := range a.Tabs() {
		// Nobody is left to tell of a failure.
		if t.Borrowed() {
			_ = t.Release(ctx)
		} else if a.config.CloseTabs || a.config.Isolated && !a.config.KeepContext {
			_ = t.Close(ctx)
		}
	}
	e.mu.Lock()
	for _, t := range a.tabs {
		t.owner, t.leftBy = nil, a.Name
		t.ForgetAnswer()
	}
	if a.browserContext != "" && !a.config.KeepContext {
		e.browser.Send("", "Target.disposeBrowserContext", map[string]string{"browserContextId": a.browserContext})
	}
	a.tabs = nil
	e.mu.Unlock()
	e.Log.Append(recordings.Event{Kind: recordings.KindEnd, Agent: a.Name})
	e.mu.Lock()
	delete(e.agents, a.Name)
	e.mu.Unlock()
}

// FirstTime is true the first time it is asked about a topic, for tips that are given once.
func (a *Agent) FirstTime(topic string) bool {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	first := !a.said[topic]
	a.said[topic] = true
	return first
}

func (a *Agent) takeNews() []string {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	news := a.news
	a.news = nil
	return news
}
