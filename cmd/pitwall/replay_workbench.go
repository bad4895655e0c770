package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
)

// rerunLinger gives a person time to bring an agent to the page that a replay left.
const rerunLinger = "15m"

// reachForRerun joins the workbench as its human, or starts one. The secrets go
// with the replay, and not to the workbench and all its agents.
func reachForRerun(ctx context.Context, cmd *cobra.Command, c *config.Config) (*link.Client, error) {
	if !relay.Place(c).Running() && c.Source("linger") == config.FromDefault {
		if err := cmd.Flags().Set("linger", rerunLinger); err != nil {
			return nil, err
		}
	}
	return target(c, config.AsAgent, link.RoleViewer).Reach(ctx)
}

// inWorkbench runs the one replay in the named workbench, where its page stays
// open for an agent or the human.
func (r *replayer) inWorkbench() error {
	ctx, cancel := context.WithCancel(r.cmd.Context())
	defer cancel()
	client, err := reachForRerun(ctx, r.cmd, r.config)
	if err != nil {
		return exitError{code: 2, cause: err}
	}
	defer client.Close()
	printNotes(r.cmd, client.Welcome.Notes...)

	run := r.runs[0]
	start := time.Now()
	run.request.Pick = r.watch
	var replaying sync.WaitGroup
	replaying.Go(func() {
		run.result, run.err = rerun.In(ctx, client, run.request)
		run.took = time.Since(start)
	})
	if r.watch {
		err = watch(ctx, r.config, client, r.request.Agent.Grants)
		// Quitting stops the replay, but one that has just ended gets to say how.
		defer time.AfterFunc(time.Second, cancel).Stop()
	} else {
		fmt.Fprintf(r.cmd.OutOrStdout(), "Replaying %s in workbench %q (steps to run: %d)\n", printableLine(run.job.ID), r.config.Name, run.steps)
	}
	replaying.Wait()
	if errors.Is(run.err, context.Canceled) {
		run.err = errors.New("it was stopped before its end")
	}
	run.err = errors.Join(run.err, err)
	for _, step := range run.result.Steps {
		r.printStep(run, step)
	}
	r.printEnd(run)
	if tab := run.result.Tab; tab != "" && !client.Ended() {
		fmt.Fprintf(r.cmd.OutOrStdout(), "\nThe page is open in tab %s. An agent goes on with switch_tab action=select tab=%[1]s.\n"+
			"`pitwall%[2]s` shows the workbench, and `pitwall stop%[2]s` ends it.\n", tab, config.NameFlag(r.config.Name))
	}
	return r.verdict()
}
