// Package host runs a workbench in this process, with its HTTP endpoint and,
// if it has a name, its private socket and the state that outlives it.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Options describes a workbench. With only Core set it is private: on any free
// port, with a token of its own, and unknown to other processes.
type Options struct {
	Core core.Options
	// Port is the first HTTP port to try; 0 is any.
	Port int
	// Token replaces the kept or random one.
	Token string
	// Agent is the pattern for agents that connect over HTTP.
	Agent core.AgentOptions
	// Idle ends an HTTP agent or script session. The default is 30 minutes.
	Idle time.Duration

	// Claim publishes the workbench under a name. Start takes charge of it.
	Claim *discovery.Claim
	// Settings are published for processes that join.
	Settings map[string]string
	// OwnAsk keeps Core.Ask even if an earlier workbench was stricter.
	OwnAsk bool
	// OwnRules keeps Core.Rules even if the human removed them in an earlier run.
	OwnRules bool
	// Background ends the workbench once it has been unused for Linger.
	Background bool
	Linger     time.Duration
}

// Host is a running workbench.
type Host struct {
	// Workbench is for agents in this process.
	Workbench *core.Workbench
	// URL is http://127.0.0.1:PORT.
	URL string
	// Token is the bearer token of URL.
	Token string

	opts      Options
	log       *slog.Logger
	tokenFile string
	presence  *presence
	pool      *pool
	gates     *gateStore
	endpoints endpoints

	// serving ends first, so that callers hear of a lost workbench and not of a
	// cancelled call.
	serving  context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	ending   context.Context
	end      context.CancelFunc
	shutDown func() error
	// lost is set if the workbench ended because its folder was deleted.
	lost error
}

// Start opens a workbench and begins to serve it. Only Close ends it.
func Start(ctx context.Context, opts Options) (_ *Host, err error) {
	h := &Host{opts: opts, log: cmp.Or(opts.Core.Logger, slog.New(slog.DiscardHandler))}
	h.serving, h.cancel = context.WithCancel(context.Background())
	h.ending, h.end = context.WithCancel(h.serving)
	h.shutDown = sync.OnceValue(h.close)
	h.presence = &presence{}
	h.pool = newPool(h, cmp.Or(opts.Idle, 30*time.Minute))
	h.gates = loadGates(opts, h.log)
	defer func() {
		if err != nil {
			_ = h.Close() // the first error is the cause
		}
	}()

	h.Token = cmp.Or(opts.Token, rand.Text())
	if opts.Claim != nil {
		h.Token, h.tokenFile, err = opts.Claim.Token(opts.Token)
		if err != nil {
			return nil, fmt.Errorf("keeping the token: %w", err)
		}
	}
	listener, err := listen(opts.Port)
	if err != nil {
		return nil, err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	h.URL = "http://" + listener.Addr().String()
	if err := h.open(ctx, port); err != nil {
		listener.Close()
		return nil, err
	}
	h.serveHTTP(listener)
	if opts.Port != 0 && port != opts.Port {
		h.notify("info", fmt.Sprintf("Port %d is taken, so this workbench is on %d", opts.Port, port))
	}
	if err := h.publish(); err != nil {
		return nil, err
	}
	if opts.Background {
		h.presence.whenUnused(opts.Linger, h.isAwaited, h.end)
	}
	h.log.Info("workbench started", "url", h.URL, "pid", os.Getpid(), "version", opts.Core.Version)
	return h, nil
}

// isAwaited is true of a workbench that must stay although nobody is connected.
func (h *Host) isAwaited() bool {
	return h.Workbench.Status().HumanTabs > 0 || h.endpoints.awaited(h.pool.idle)
}

func (h *Host) open(ctx context.Context, port int) (err error) {
	if h.gates.loadError != nil {
		return h.gates.loadError
	}
	o := h.opts.Core
	o.Rules = h.gates.withAdded(o.Rules)
	o.OwnPorts = func() []int {
		ports := []int{port}
		if h.opts.Core.OwnPorts != nil {
			ports = append(ports, h.opts.Core.OwnPorts()...)
		}
		return ports
	}
	h.Workbench, err = core.Open(ctx, o)
	if err != nil {
		return h.gates.explain(err)
	}
	h.gates.attach(h.serving, h.Workbench)
	h.running.Go(func() { h.gates.follow(h.serving) })
	h.running.Go(func() { h.gates.refresh(h.serving) })
	return nil
}

func (h *Host) publish() error {
	claim := h.opts.Claim
	if claim == nil {
		return nil
	}
	if err := h.serveSocket(claim.Socket); err != nil {
		return err
	}
	h.running.Go(h.endIfLost)
	return claim.Publish(discovery.Info{
		Version:   h.opts.Core.Version,
		URL:       h.URL,
		TokenFile: h.tokenFile,
		Settings:  h.opts.Settings,
	})
}

// endIfLost ends a workbench that nobody could find or stop any more.
func (h *Host) endIfLost() {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for !h.opts.Claim.Lost() {
		select {
		case <-tick.C:
		case <-h.serving.Done():
			return
		}
	}
	h.lost = fmt.Errorf("%s was deleted, so the workbench has ended", h.opts.Claim.Path(""))
	h.end()
}

// Context derives a context that also ends when the workbench should: it was
// told to stop, or has lingered long enough. Its owner then calls Close.
func (h *Host) Context(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	context.AfterFunc(h.ending, cancel)
	return ctx, cancel
}

// Close returns once the browser is gone and the recordings are saved.
func (h *Host) Close() error { return h.shutDown() }

func (h *Host) close() (err error) {
	h.gates.freeze()
	h.cancel()
	h.presence.stop()
	h.pool.stop()
	h.running.Wait()
	h.endpoints.stop()
	if h.Workbench != nil {
		err = h.Workbench.Close()
		h.log.Info("workbench stopped")
	}
	if h.opts.Claim != nil {
		h.opts.Claim.Release()
	}
	return errors.Join(h.lost, err)
}

// Status describes the workbench now.
func (h *Host) Status() link.Status {
	s := h.Workbench.Status()
	status := link.Status{
		Version:    h.opts.Core.Version,
		PID:        os.Getpid(),
		URL:        h.URL,
		TokenFile:  h.tokenFile,
		Browser:    s.Browser,
		Agents:     append([]string{}, s.Agents...),
		Viewers:    h.presence.viewing(),
		Held:       s.Held,
		Ask:        s.Ask,
		Paused:     s.Paused || s.Takeover,
		Recording:  s.Recording,
		Recordings: append([]string{}, s.Recordings...),
		Background: h.opts.Background,
	}
	if h.opts.Claim != nil {
		status.Name = h.opts.Claim.Name
	}
	return status
}

// Watch gives the human's side to a viewer, until it leaves.
func (h *Host) Watch() (human link.Human, leave func()) {
	control := h.Workbench.Control()
	unwatch := control.Watch()
	gone := h.presence.enter(true)
	return replaying{Human: steering{Control: control, gates: h.gates}, host: h}, func() {
		unwatch()
		gone()
	}
}

var errClosing = errors.New("the workbench is closing")

// join connects an agent. id is the same for it in every workbench, so that it
// meets the gate that it left.
func (h *Host) join(id string, opts core.AgentOptions) (agent *core.Agent, leave func(), err error) {
	if h.ending.Err() != nil {
		return nil, nil, errClosing
	}
	gone := h.presence.enter(false)
	opts.Name = agentName(opts.Name)
	opts.Isolated = opts.Isolated || h.opts.Agent.Isolated
	agent, err = h.Workbench.Agent(opts)
	if err != nil {
		gone()
		return nil, nil, err
	}
	leave = func() {
		h.gates.left(id, agent.Name())
		if err := agent.Close(); err != nil {
			h.log.Warn("closing an agent", "agent", agent.Name(), "error", err)
		}
		h.log.Info("agent left", "agent", agent.Name())
		gone()
	}
	if err := h.gates.joined(h.serving, id, agent.Name()); err != nil {
		leave()
		return nil, nil, err
	}
	h.log.Info("agent joined", "agent", agent.Name(), "via", opts.Via)
	return agent, leave, nil
}

func (h *Host) notify(level, text string) {
	h.Workbench.Control().Notify(recordings.Notice{Level: level, Text: text})
}
