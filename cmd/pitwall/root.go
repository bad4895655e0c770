package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/host"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func rootCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pitwall",
		Short: "Watch and steer an AI agent's browser",
		Long: "Pitwall is a terminal workbench for watching and steering an AI agent's browser.\n\n" +
			"With no command it opens the screen, attaching to the workbench if one is running.\n" +
			"Each flag is also a variable (PITWALL_ASK) and a key in config.toml (ask).",
		Example:       "  pitwall demo\n  pitwall setup claude-code\n  pitwall --ask risky",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	c := configured(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if in, err := os.Stdin.Stat(); err == nil && in.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 {
			return runRelay(cmd, c)
		}
		if !interactive() {
			return errors.New("the screen needs a terminal. Without one, use `pitwall serve`, or `pitwall mcp` from an MCP client")
		}
		for {
			err := hostWhile(cmd.Context(), c, false, io.Discard, func(ctx context.Context, h *host.Host) error {
				return h.Screen(ctx, screenOptions(c, h.Status()))
			})
			if !errors.Is(err, discovery.ErrTaken) {
				return err
			}
			// The other workbench may turn out to be on its way out.
			if err := attach(cmd, c); !errors.Is(err, relay.ErrNotRunning) {
				return err
			}
		}
	}
	return cmd
}

// attach shows a workbench that runs in another process.
func attach(cmd *cobra.Command, c *config.Config) error {
	t := target(c, config.AsViewer, link.RoleViewer)
	mine := c.Agent()
	t.Hello.Ask = mine.Ask
	t.Hello.Hold = mine.Hold
	client, err := t.Join(cmd.Context())
	if err != nil {
		return err
	}
	defer client.Close()
	if err := watch(cmd.Context(), c, client, mine.Grants); err != nil {
		return err
	}
	printNotes(cmd, client.Welcome.Notes...)
	if client.Ended() {
		fmt.Fprintf(cmd.OutOrStdout(), "Workbench %q has ended.\n", c.Name)
	} else {
		fmt.Fprintf(cmd.OutOrStdout(), "Workbench %q is still running. End it with: pitwall stop%s\n", c.Name, config.NameFlag(c.Name))
	}
	return nil
}
