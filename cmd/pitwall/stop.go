package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stop",
		Short:   "End the workbench, and return once all is closed and saved",
		Example: "  pitwall stop\n  pitwall stop --name ci",
		Args:    cobra.NoArgs,
	}
	c := named(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := target(c, config.AsVisitor, link.RoleStop).Join(cmd.Context())
		if errors.Is(err, relay.ErrNotRunning) {
			fmt.Fprintf(cmd.OutOrStdout(), "Workbench %q is not running.\n", c.Name)
			return nil
		} else if err != nil {
			return err
		}
		client.Close()
		ctx, cancel := context.WithTimeout(cmd.Context(), time.Minute)
		defer cancel()
		pid := client.Welcome.Status.PID
		if err := relay.Place(c).AwaitGone(ctx, pid); err != nil {
			return fmt.Errorf("workbench %q (process %d) is still closing; `pitwall logs%s` may say why: %w", c.Name, pid, config.NameFlag(c.Name), err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Stopped workbench %q.\n", c.Name)
		return nil
	}
	return cmd
}
