// Package relay reaches a workbench in another process, starting one if need
// be, and relays an MCP client's stdio to it.
package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/mcpserver"
	"github.com/pitwall-dev/pitwall/core"
)

// reconnectInterval is how often a relay without a workbench looks for a new one. It
// starts one only for a call, or `pitwall stop` could never win.
const reconnectInterval = 500 * time.Millisecond

// Serve speaks MCP on in and out until in ends, and reports whether all went
// well. Notes and failures go to diagnostics as they happen.
func Serve(ctx context.Context, c *config.Config, version string, in io.Reader, out, diagnostics io.Writer) (ok bool) {
	ctx, cancel := context.WithCancel(ctx)
	agent := c.Agent()
	agent.Via = "stdio"
	agent.Grants.WorkDir = config.WorkDir()
	r := &relay{
		ctx:         ctx,
		diagnostics: diagnostics,
		latestSent:  make(chan struct{}),
		named:       make(chan struct{}),
		target: Target{
			Config: c,
			As:     config.AsAgent,
			Hello:  link.Hello{Role: link.RoleAgent, Version: version, ID: rand.Text(), Agent: agent},
		},
	}
	close(r.latestSent)
	if info, err := Place(c).Read(); err == nil && Place(c).Running() {
		_, r.refusal = c.Compare(info.Settings, config.AsAgent)
		r.report(r.refusal)
	}
	r.offered = r.offer()
	r.server = mcpserver.New(version, r.offered.tools(), r.backend)

	var keeping sync.WaitGroup
	keeping.Go(r.keepConnected)
	err := r.server.ServeStdio(ctx, in, out)
	cancel()
	keeping.Wait()
	if r.client != nil {
		r.client.Close()
	}
	r.report(err)
	return err == nil && r.refusal == nil
}

type relay struct {
	ctx         context.Context
	server      *mcpserver.Server
	diagnostics io.Writer
	nameOnce    sync.Once
	named       chan struct{}

	// latestSent is closed once the latest call has been sent.
	orderMu    sync.Mutex
	latestSent chan struct{}

	mu           sync.Mutex
	target       Target
	client       *link.Client
	offered      offer
	refusal      error
	lastReported string
	// lastUsed served the agent's previous call. If the next call gets another
	// connection, the agent's tabs and refs are gone and it must be told.
	lastUsed *link.Client
}

func (r *relay) backend(_ context.Context, client string) (link.Caller, func(), error) {
	r.nameOnce.Do(func() {
		r.target.Hello.Agent.Name = client
		close(r.named)
	})
	return r, func() {}, nil
}

// keepConnected has the workbench ready before the first call, and shows the
// agent in a workbench that replaces it.
func (r *relay) keepConnected() {
	select {
	case <-r.named:
	case <-r.ctx.Done():
		return
	}
	for reach := Target.Reach; ; reach = Target.Join {
		if client, err := r.connect(reach, false); err == nil {
			select {
			case <-client.Done():
			case <-r.ctx.Done():
			}
		}
		select {
		case <-time.After(reconnectInterval):
		case <-r.ctx.Done():
			return
		}
	}
}

// connect returns the live connection, making one with reach if there is none.
func (r *relay) connect(reach func(Target, context.Context) (*link.Client, error), forCall bool) (*link.Client, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.client != nil && !r.client.Reachable() {
		r.client = nil
	}
	if r.client == nil {
		t := r.target
		t.Hello.Agent.Restarted = r.lastUsed != nil
		client, err := reach(t, r.ctx)
		if err != nil {
			if !errors.Is(err, ErrNotRunning) && r.ctx.Err() == nil {
				r.refusal = err
				r.report(err)
			}
			return nil, err
		}
		r.client = client
		r.refusal = nil
		for _, note := range client.Welcome.Notes {
			fmt.Fprintln(r.diagnostics, "pitwall:", note)
		}
		if now := r.offer(); now != r.offered {
			r.offered = now
			r.server.SetTools(now.tools())
		}
	}
	if forCall {
		r.lastUsed = r.client
	}
	return r.client, nil
}

// report prints a failure once, however often it recurs.
func (r *relay) report(err error) {
	if err != nil && err.Error() != r.lastReported {
		r.lastReported = err.Error()
		fmt.Fprintln(r.diagnostics, "pitwall:", err)
	}
}

// Start keeps calls in order even while the workbench is still starting, without
// blocking the reader, which must go on hearing pings and cancellations.
func (r *relay) Start(ctx context.Context, tool string, args any, progress func(string)) func() (core.Result, error) {
	sent := make(chan struct{})
	r.orderMu.Lock()
	previousSent := r.latestSent
	r.latestSent = sent
	r.orderMu.Unlock()
	return func() (core.Result, error) {
		<-previousSent
		client, err := r.connect(Target.Reach, true)
		if err != nil {
			close(sent)
			return core.Result{}, fmt.Errorf("%w. Nothing was done", err)
		}
		wait := client.Start(core.WithRoots(ctx, projectRoots(ctx)), tool, args, progress)
		close(sent)
		result, err := wait()
		if errors.Is(err, link.ErrLost) {
			r.forgetLost(client)
			err = Lost()
		}
		return result, err
	}
}

// projectRoots are the client's roots, less those that would be too wide as a working folder.
func projectRoots(ctx context.Context) (folders []string) {
	for _, root := range mcpserver.Roots(ctx) {
		if config.IsProject(root) {
			folders = append(folders, root)
		}
	}
	return folders
}

// forgetLost spares the agent a second browser_restarted for the same loss.
func (r *relay) forgetLost(lost *link.Client) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lastUsed == lost {
		r.lastUsed = nil
	}
}

// Lost is the answer to a call whose workbench went away.
func Lost() *core.Error {
	return &core.Error{
		Code: core.CodeBrowserRestarted,
		Text: "browser_restarted: The workbench ended during this call, " +
			"so the call may or may not have taken effect. It was not sent again. Tabs and refs are gone: navigate, and check before you repeat it.",
	}
}

// offer is the part of an agent's grants that decides its list of tools.
type offer struct{ coreOnly, cdp bool }

// offer adds the running workbench's grants to the relay's own.
func (r *relay) offer() offer {
	c := r.target.Config
	grants := c.Options("").Grants
	place := Place(c)
	o := offer{coreOnly: grants.Tools == "core", cdp: grants.AllowCDP}
	if info, err := place.Read(); err == nil && place.Running() {
		if !c.Given("tools") {
			o.coreOnly = info.Settings["tools"] == "core"
		}
		o.cdp = o.cdp || info.Settings["allow-cdp"] == "true"
	}
	return o
}

func (o offer) tools() []core.Tool {
	g := core.Grants{AllowCDP: o.cdp}
	if o.coreOnly {
		g.Tools = "core"
	}
	return core.Tools(g)
}
