package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/wrap"
)

func wrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap -- COMMAND…",
		Short: "Watch and steer another browser MCP server",
		Long: "Speaks MCP on stdio in front of another browser server, which it points at the workbench's browser.\n" +
			"Playwright MCP, Chrome DevTools MCP and agent-browser are known. For another, write " + wrap.Placeholder + " where it takes a CDP address.\n" +
			"`pitwall setup CLIENT --wrap ENTRY` has a client run this.",
		Example: "  pitwall wrap -- npx @playwright/mcp\n  pitwall wrap --ask risky -- npx chrome-devtools-mcp\n" +
			"  pitwall wrap -- my-server --cdp-url " + wrap.Placeholder,
		Args: cobra.MinimumNArgs(1),
	}
	c := configured(cmd)
	name := cmd.Flags().String("agent", "", "`NAME` of its agent on the screen and in rules (default: the server's)")
	cmd.Flags().SetInterspersed(false)
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		ignoreBrokenPipes()
		return wrap.Serve(cmd.Context(), wrap.Options{
			Command:     command,
			Workbench:   foreignTarget(c, link.RoleWrapper, cmp.Or(*name, wrap.NameOf(command))),
			In:          cmd.InOrStdin(),
			Out:         cmd.OutOrStdout(),
			Diagnostics: cmd.ErrOrStderr(),
		})
	}
	return cmd
}
