// Package engine is the pipeline that every call takes, with the agents, tabs
// and browser that it runs on. A tool holds only what is its own; locking,
// approval, diffing, limits, redaction and recording are here.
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
	"github.com/pitwall-dev/pitwall/core/internal/downloads"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Config is core.Options as the engine takes it.
type Config struct {
	Tools        []*Tool
	Browser      cdp.Options
	NoSettleHook bool

	RecordingsDir, OutputDir string
	Downloads                downloads.Options

	CortexDir                    string
	FrictionLog, PauseOnFriction bool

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

// Engine is a workbench.
type Engine struct {
	Log       *recordings.Log
	Downloads *downloads.Manager

	// config changes only in its browser's profile, under both launching and mu.
	config   Config
	steering *steering
	insight  insight
	names    page.Names
	hub      *monitor.Hub
	vault    *secrets.Vault
	lastCall atomic.Int64
	hold     atomic.Int64

	// ctx ends when the engine closes, which then waits for its workers.
	ctx     context.Context
	cancel  context.CancelCauseFunc
	workers sync.WaitGroup
	close   func() error
	// launching is a lock, taken with a context, around starting and ending the browser.
	launching chan struct{}
	// stating keeps state events in order.
	stating sync.Mutex

	// mu guards what follows, and the ownership of tabs. Nothing waits under it.
	mu        sync.Mutex
	browser   *page.Browser
	agents    map[string]*Agent
	tabs      map[*page.Tab]*Tab
	running   map[int64]*Call
	tempDir   string
	diskError error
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
		Log:       recordings.NewLog(config.RecordingsDir),
		config:    config,
		vault:     secrets.NewVault(config.Grants.Secrets),
		launching: make(chan struct{}, 1),
		agents:    map[string]*Agent{},
		tabs:      map[*page.Tab]*Tab{},
		running:   map[int64]*Call{},
	}
	e.ctx, e.cancel = context.WithCancelCause(context.Background())
	e.hub = monitor.NewHub(e.Log.Redactor())
	e.close = sync.OnceValue(e.shutDown)
	e.SetHold(config.Hold)
	var err error
	if e.steering, err = newSteering(e); err != nil {
		return nil, err
	}
	config.Downloads.Redact = e.Log.Redactor().URL
	if e.Downloads, err = downloads.New(config.Downloads); err != nil {
		return nil, err
	}
	e.logState()
	e.insight = openInsight(e)
	return e, nil
}

// SetHold changes how long calls wait for the human. Zero is the default.
func (e *Engine) SetHold(d time.Duration) {
	if d <= 0 {
		d = 50 * time.Second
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
	e.steering.close()
	e.insight.Close()
	err := e.CloseBrowser(context.Background(), nil)
	e.workers.Wait()
	if e.tempDir != "" {
		_ = os.Remove(e.tempDir) // only if empty: replies have named what is in it
	}
	return errors.Join(err, e.Downloads.Close(), e.Log.Close())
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
	state := e.steering.state()
	state.Recording = "on"
	if e.config.RecordingsDir == "" {
		state.Recording = "off"
	} else if err := e.Log.Err(); err != nil {
		state.Recording = "stopped: " + err.Error()
	}
	if b := e.Browser(); b != nil {
		state.Browser = describeBrowser(b.Info)
	}
	return state
}

func (e *Engine) logState() {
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

// noteDiskError logs, once, that recording has stopped. The log tells the screen.
func (e *Engine) noteDiskError() {
	err := e.Log.Err()
	e.mu.Lock()
	fresh := err != nil && e.diskError == nil
	e.diskError = err
	e.mu.Unlock()
	if fresh {
		e.config.Logger.Error("recording stopped", "error", err)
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
