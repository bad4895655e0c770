package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/host"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the workbench without a screen, until it is stopped",
		Example: "  pitwall serve --headless\n  pitwall serve --name ci --port 0 --allow-origin http://localhost:3000",
		Args:    cobra.NoArgs,
	}
	detach := cmd.Flags().Bool("detach", false, "return once a workbench is running; one started this way ends when unused")
	background := cmd.Flags().Bool("background", false, "end once unused for --linger")
	cmd.Flags().Lookup("background").Hidden = true
	handOff := cmd.Flags().Bool("hand-off", false, "start one with --background, and exit at once")
	cmd.Flags().Lookup("hand-off").Hidden = true
	c := configured(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *handOff {
			return relay.HandOff()
		}
		if *detach {
			client, err := target(c, config.AsBystander, link.RoleStatus).Reach(cmd.Context())
			if err != nil {
				return err
			}
			defer client.Close()
			printNotes(cmd, client.Welcome.Notes...)
			return printStatus(cmd.OutOrStdout(), client.Welcome.Status)
		}
		ignoreBrokenPipes()
		echo := cmd.ErrOrStderr()
		if *background {
			echo = io.Discard // whoever started it reads only why it ended
		}
		err := hostWhile(cmd.Context(), c, *background, echo, func(ctx context.Context, _ *host.Host) error {
			<-ctx.Done()
			return nil
		})
		if errors.Is(err, discovery.ErrTaken) {
			return fmt.Errorf("workbench %q is already running. Watch it with `pitwall%[2]s`, end it with `pitwall stop%[2]s`, or choose another --name",
				c.Name, config.NameFlag(c.Name))
		}
		return err
	}
	return cmd
}
