// Package demo is `pitwall demo`: a private workbench, the built-in shop and a
// scripted agent that works through the shop over real MCP.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/host"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui"
)

// Options describes a demo.
type Options struct {
	// Core are the user's settings, of which the demo takes only those that cannot
	// touch the user's own browser, profile or Cortex.
	Core core.Options
	// Port is the first HTTP port to try; 0 is any.
	Port int
	// Screen shows the demo to a human. Without it the human is scripted too, and
	// the timeline goes to Out.
	Screen bool
	// Pace is the pause before each call when there is a screen.
	Pace time.Duration
	// Program is how to run Pitwall from a shell, for the commands that end the demo.
	Program string
	Out     io.Writer
}

// Run plays the demo. With a screen it returns when the human quits.
func Run(ctx context.Context, opts Options) error {
	if _, err := cdp.Find(opts.Core.Browser.Chrome); err != nil {
		return err
	}
	site, err := shop.Start()
	if err != nil {
		return err
	}
	defer site.Close()
	// The flow is of no use once the shop has closed, so it stays out of the user's project.
	var project string
	if opts.Core.RecordingsDir != "" {
		project, err = os.MkdirTemp("", "pitwall-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(project)
	}
	h, err := host.Start(ctx, opts.workbench(site))
	if err != nil {
		return err
	}
	agent := &agent{host: h, shop: site, project: project}
	if opts.Screen {
		agent.pace = opts.Pace
		err = onScreen(ctx, agent, opts.Core.RecordingsDir)
	} else {
		err = unattended(ctx, agent, opts.Out)
	}
	recorded := h.Workbench.Status().Recordings
	if err := errors.Join(err, h.Close()); err != nil {
		return err
	}
	fmt.Fprintln(opts.Out)
	if _, text := savedFlow(project); len(text) > 0 {
		fmt.Fprintf(opts.Out, "The flow, which in a project of yours would be in .pitwall/flows:\n\n%s\n", text)
	}
	if len(recorded) > 0 {
		id := filepath.Base(recorded[0])
		fmt.Fprintf(opts.Out, "Step through this run:   %s view %s\nRun it again:            %[1]s replay %[2]s\n", opts.Program, id)
	}
	fmt.Fprintf(opts.Out, "Connect your own agent:  %s setup claude-code\nSee the other clients:   %[1]s setup\nThen watch it:           %[1]s\n", opts.Program)
	return nil
}

func (o Options) workbench(site *shop.Shop) host.Options {
	b := o.Core.Browser
	scripted := visitorOf(site)
	scripted.Scripted = true
	return host.Options{
		Port: o.Port,
		Core: core.Options{
			Browser: cdp.Options{
				Chrome:    b.Chrome,
				Args:      b.Args,
				Env:       b.Env,
				Transport: b.Transport,
				Headless:  b.Headless || !o.Screen,
			},
			Ask:           cmp.Or(o.Core.Ask, "risky"),
			Hold:          o.Core.Hold,
			RecordingsDir: o.Core.RecordingsDir,
			CortexDir:     o.Core.CortexDir + "-demo",
			Version:       o.Core.Version,
		},
		Agent: scripted,
		// The agent stays, so that the human can make calls on its tab afterwards.
		Idle: 24 * time.Hour,
	}
}

// visitorOf describes an agent that can sign in to the shop.
func visitorOf(site *shop.Shop) core.AgentOptions {
	return core.AgentOptions{
		Labels: map[string]string{shop.Label: site.URL},
		// The workbench's own secrets would bind a rerun too, which has a shop of its own.
		Grants: core.Grants{
			Secrets: map[string]core.Secret{shop.Secret: {Value: shop.Password, Origins: []string{site.URL}}},
		},
	}
}

// onScreen plays the agent for as long as the human watches.
func onScreen(ctx context.Context, a *agent, recordingsDir string) error {
	return a.host.Screen(ctx, tui.Options{
		Name:          "demo",
		RecordingsDir: recordingsDir,
		Project:       a.project,
		Tour: func(ctx context.Context, goOn <-chan struct{}) error {
			err := a.play(ctx, goOn)
			if err != nil && ctx.Err() == nil {
				a.host.Workbench.Control().Notify(recordings.Notice{Level: "warning", Text: "The script cannot go on: " + err.Error()})
			}
			return err
		},
	})
}
