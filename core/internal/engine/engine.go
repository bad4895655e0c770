// Package engine is the pipeline that every call takes. A tool holds only what is
// its own; taking turns, the gate, diffing, redaction and recording are here.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/downloads"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/core/internal/steer"
	"github.com/pitwall-dev/pitwall/cortex"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Config is core.Options as the engine takes it.
type Config struct {
	Tools        []*Tool
	Browser      cdp.Options
	NoSettleHook bool

	RecordingsDir, OutputDir string
	NotesDir                 string
	Project                  string
	Downloads                downloads.Options

	CortexDir                    string
	FrictionLog, PauseOnFriction bool
	Transcripts                  bool

	// Gate is completed by the engine with its tools and callbacks.
	Gate gate.Config
	Hold time.Duration

	Grants  Grants
	Version string
	Logger  *slog.Logger
}

// Validate checks what can be checked without making anything.
func (c Config) Validate() error {
	_, err := gate.New(c.gate())
	return errors.Join(err, c.Browser.Validate(), c.Grants.check())
}

func (c Config) gate() gate.Config {
	config := c.Gate
	for _, t := range c.Tools {
		config.Tools = append(config.Tools, t.Name)
	}
	return config
}

// defaultHold stays under the minute after which clients abandon a call.
const defaultHold = 50 * time.Second

// Engine is a workbench.
type Engine struct {
	Log       *recordings.Log
	Downloads *downloads.Manager
	Desk      *desk.Desk
	Steering  *steer.Steering

	config Config
	cortex *cortex.Cortex
	vault  *secrets.Vault
	hold   atomic.Int64

	// ctx ends when the engine closes.
	ctx    context.Context
	cancel context.CancelCauseFunc
	close  func() error
	// human connects the agent that holds the human's own tabs, once.
	human func() (*Agent, error)
	// stating keeps state events in order.
	stating sync.Mutex
	// diskFailure keeps a recording's failure from being logged after every call.
	diskFailure sync.Once

	// mu guards what follows, and keeps an agent from joining as ctx ends.
	mu      sync.Mutex
	agents  map[string]*Agent
	tempDir string
}

// New checks the configuration and makes an engine. The browser starts on first need.
func New(config Config) (*Engine, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	e := &Engine{
		Log:    recordings.NewLog(config.RecordingsDir),
		config: config,
		vault:  secrets.NewVault(config.Grants.Secrets),
		agents: map[string]*Agent{},
	}
	e.ctx, e.cancel = context.WithCancelCause(context.Background())
	e.close = sync.OnceValue(e.shutDown)
	e.human = sync.OnceValues(e.seatHuman)
	e.SetHold(config.Hold)
	config.Downloads.Redact = e.Log.Redactor().URL
	var err error
	if e.Downloads, err = downloads.New(config.Downloads); err != nil {
		return nil, err
	}
	e.Desk = desk.New(config.Browser, config.Gate.AllowOrigins, e.Log, e.deskHooks())
	e.Steering, err = steer.New(e.ctx, steer.Config{
		Gate:          config.gate(),
		Desk:          e.Desk,
		Log:           e.Log,
		NotesDir:      config.NotesDir,
		RecordingsDir: config.RecordingsDir,
		Workbench:     e,
	})
	if err != nil {
		return nil, errors.Join(err, e.Downloads.Close())
	}
	e.LogState()
	e.cortex = cortex.Open(cortex.Options{
		Dir:         config.CortexDir,
		FrictionLog: config.FrictionLog,
		Warn:        func(text string) { e.Notify("", "warning", text) },
	})
	return e, nil
}

// deskHooks join the desk to the steering, which is made after it.
func (e *Engine) deskHooks() desk.Hooks {
	return desk.Hooks{
		Page: page.Config{
			Names:        new(page.Names),
			Hub:          monitor.NewHub(e.Log.Redactor()),
			Downloads:    e.Downloads,
			NoSettleHook: e.config.NoSettleHook,
			Forbids:      func(url string) bool { return e.Steering.Gate.Forbids(url) != "" },
			Event:        func(t *page.Tab, event cdp.Event) { e.Steering.See(t, event) },
		},
		Started:  func(ctx context.Context, b *page.Browser) error { return e.Steering.Requests.Guard(b)(ctx) },
		Prepare:  func(t *desk.OwnedTab) { e.Steering.Prepare(t) },
		Taken:    func(t *desk.OwnedTab) { e.Steering.Requests.Filter(t) },
		Closed:   func(tab string) { e.Steering.Gate.TabClosed(tab) },
		IsActing: func(t *desk.OwnedTab) bool { return e.Steering.IsActing(t) },
		Changed:  e.LogState,
		Notify:   func(level, text string) { e.Notify("", level, text) },
	}
}

// SetHold changes how long calls wait for the human. Zero is the default.
func (e *Engine) SetHold(d time.Duration) {
	if d <= 0 {
		d = defaultHold
	}
	e.hold.Store(int64(d))
}

// Close ends every agent and the browser, and saves the recordings.
func (e *Engine) Close() error { return e.close() }

func (e *Engine) shutDown() error {
	e.mu.Lock()
	e.cancel(fault.New(fault.Cancelled, "The workbench is closing."))
	e.mu.Unlock()
	for _, a := range e.Agents() {
		a.Close()
	}
	e.Steering.Gate.Close()
	e.cortex.Close()
	err := e.Desk.Browser.Shutdown(context.Cause(e.ctx))
	e.Steering.Wait()
	if e.tempDir != "" {
		_ = os.Remove(e.tempDir) // only if empty: replies have named what is in it
	}
	return errors.Join(err, e.Downloads.Close(), e.Log.Close())
}

// admit gives an agent its seat, unless the workbench is closing.
func (e *Engine) admit(a *Agent, name string, options desk.SeatOptions) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return context.Cause(e.ctx)
	}
	a.Seat = e.Desk.Admit(name, options)
	e.agents[a.Name] = a
	return nil
}

func (e *Engine) remove(a *Agent) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.agents, a.Name)
	e.Desk.Remove(a.Seat)
}

// agent returns the agent of that name, or nil.
func (e *Engine) agent(name string) *Agent {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.agents[name]
}

// Agents lists the connected agents by name.
func (e *Engine) Agents() []*Agent {
	e.mu.Lock()
	defer e.mu.Unlock()
	var agents []*Agent
	for _, name := range slices.Sorted(maps.Keys(e.agents)) {
		agents = append(agents, e.agents[name])
	}
	return agents
}

// State is the workbench's settings now.
func (e *Engine) State() recordings.State {
	state := e.Steering.State()
	state.Recording = "on"
	if e.config.RecordingsDir == "" {
		state.Recording = "off"
	} else if err := e.Log.Err(); err != nil {
		state.Recording = "stopped: " + err.Error()
	}
	state.Browser = e.Desk.Browser.Describe()
	if browser := e.Desk.Browser.Current(); browser != nil {
		state.Headless = browser.Info.Headless
	}
	return state
}

// LogState logs the settings, which have changed.
func (e *Engine) LogState() {
	e.stating.Lock()
	defer e.stating.Unlock()
	state := e.State()
	e.Log.Append(recordings.Event{Kind: recordings.KindState, State: &state})
}

// Notify adds a row to the timeline. agent may be empty.
func (e *Engine) Notify(agent, level, text string) {
	e.config.Logger.Info(e.Log.Redactor().Text(text), "agent", agent)
	e.Log.Append(recordings.Event{Kind: recordings.KindNotice, Agent: agent, Notice: &recordings.Notice{Level: level, Text: text}})
}

// flush writes an agent's recording out. If that fails, the log tells the screen.
func (e *Engine) flush(agent string) {
	e.Log.Flush(agent)
	if err := e.Log.Err(); err != nil {
		e.diskFailure.Do(func() { e.config.Logger.Error("recording stopped", "error", err) })
	}
}

// OutputDir returns the folder where tools save files, making it if need be.
func (e *Engine) OutputDir() (string, error) {
	if dir := e.config.OutputDir; dir != "" {
		return dir, os.MkdirAll(dir, 0o700)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	if e.tempDir == "" {
		e.tempDir, err = os.MkdirTemp("", "pitwall-output-")
	}
	return e.tempDir, err
}
