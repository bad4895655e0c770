package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Speak MCP on stdio, for an editor or agent to launch",
		Long: "Relays an MCP client to the workbench, and starts one in the background if there is none.\n" +
			"Agent flags and secrets apply to this client's agent alone. `pitwall setup` has a client run this.",
		Example: "  pitwall mcp\n  pitwall mcp --ask risky --secrets ~/shop.env",
		Args:    cobra.NoArgs,
	}
	c := configured(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return runRelay(cmd, c) }
	return cmd
}

func runRelay(cmd *cobra.Command, c *config.Config) error {
	if isTerminal(os.Stdin) {
		printNotes(cmd, "waiting for an MCP client on standard input; for the screen, run `pitwall`")
	}
	ignoreBrokenPipes()
	if !relay.Serve(cmd.Context(), c, version(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()) {
		return exitError{code: 1}
	}
	return nil
}
