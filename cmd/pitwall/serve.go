package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/host"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
	"github.com/pitwall-dev/pitwall/core"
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
	c := configured(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *detach {
			client, err := target(c, config.AsBystander, link.RoleStatus).Reach(cmd.Context())
			if err != nil {
				return err
			}
			defer client.Close()
			printNotes(cmd, client.Welcome.Notes...)
			return printStatus(cmd.OutOrStdout(), client.Welcome.Status)
		}
		outliveReaders()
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

// hostWhile hosts the configured workbench for as long as body runs. body's
// context ends when the workbench is told to stop. The log is copied to echo.
func hostWhile(ctx context.Context, c *config.Config, background bool, echo io.Writer, body func(context.Context, *host.Host) error) error {
	claim, err := relay.Place(c).Claim()
	if err != nil {
		return relay.Explain(err)
	}
	log := claim.OpenLog(echo)
	defer log.Close()
	level := slog.LevelInfo
	if c.Verbose {
		level = slog.LevelDebug
	}
	options := c.Options(version())
	options.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: level}))
	defer pruneBehind(c, options.Logger)()
	h, err := host.Start(ctx, host.Options{
		Core: options, Port: c.Port, Token: os.Getenv("PITWALL_TOKEN"), Agent: core.AgentOptions{Isolated: c.Isolated}, Idle: c.Idle,
		Claim: claim, Settings: c.Summary(), OwnAsk: c.Source("ask") == config.FromFlag, OwnRules: c.Given("rule"),
		Background: background, Linger: c.Linger,
	})
	if err != nil {
		if echo == io.Discard {
			options.Logger.Error("could not start", "error", err)
		}
		return relay.Explain(err)
	}
	ctx, cancel := h.Context(ctx)
	defer cancel()
	err = body(ctx, h)
	return errors.Join(err, h.Close())
}

func target(c *config.Config, as config.Joiner, role link.Role) relay.Target {
	return relay.Target{Config: c, As: as, Hello: link.Hello{Role: role, Version: version()}}
}
