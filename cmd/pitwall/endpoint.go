package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func endpointCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "endpoint",
		Short: "Print a CDP address, to watch a Playwright or Puppeteer script",
		Long: "Prints a ws:// address of the workbench's browser, token included, and starts a workbench if there is none.\n" +
			"Each client that connects is an agent with cookies and tabs of its own, whose input becomes steps.\n" +
			"It gets no approval cards; for those, run an MCP server under `pitwall wrap`.",
		Example: "  pitwall endpoint\n  pitwall endpoint --agent checkout --upload-dir fixtures\n  pitwall endpoint --close",
		Args:    cobra.NoArgs,
	}
	c := configured(cmd)
	name := cmd.Flags().String("agent", "cdp", "`NAME` of its clients on the screen and in rules")
	closing := cmd.Flags().Bool("close", false, "end the addresses that were printed, and their clients")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *closing {
			return closeEndpoints(cmd, c)
		}
		client, err := foreignTarget(c, link.RoleEndpoint, *name).Reach(cmd.Context())
		if err != nil {
			return err
		}
		defer client.Close()
		printNotes(cmd, client.Welcome.Notes...)
		_, err = fmt.Fprintln(cmd.OutOrStdout(), client.Welcome.Endpoint)
		return err
	}
	return cmd
}

func closeEndpoints(cmd *cobra.Command, c *config.Config) error {
	client, err := target(c, config.AsVisitor, link.RoleCloseEndpoints).Join(cmd.Context())
	if err == nil {
		client.Close()
	} else if !errors.Is(err, relay.ErrNotRunning) {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "The endpoint is closed.")
	return err
}

// foreignTarget is the workbench, for an agent of another stack. Secrets are for Pitwall's own tools.
func foreignTarget(c *config.Config, role link.Role, name string) relay.Target {
	t := target(c, config.AsAgent, role)
	t.Hello.Agent = c.Agent()
	t.Hello.Agent.Name = name
	t.Hello.Agent.Grants.WorkDir = config.WorkDir()
	t.Hello.Agent.Grants.Secrets = nil
	return t
}
