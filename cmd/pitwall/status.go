package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Describe the running workbench; exit 1 if there is none",
		Example: "  pitwall status\n  pitwall status --json | jq -r .url",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	c := named(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := target(c, config.AsVisitor, link.RoleStatus).Join(cmd.Context())
		if errors.Is(err, relay.ErrNotRunning) {
			return fmt.Errorf("workbench %q is not running. Start it with `pitwall%[2]s` or `pitwall serve%[2]s`", c.Name, config.NameFlag(c.Name))
		} else if err != nil {
			return err
		}
		defer client.Close()
		printNotes(cmd, client.Welcome.Notes...)
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), client.Welcome.Status)
		}
		return printStatus(cmd.OutOrStdout(), client.Welcome.Status)
	}
	return cmd
}

func printStatus(w io.Writer, s link.Status) error {
	life := ""
	paused := ""
	if s.Background {
		life = ", in the background until unused"
	}
	if s.Paused {
		paused = ", paused"
	}
	_, err := fmt.Fprintf(w, `Workbench  %s (pid %d, Pitwall %s%s)
MCP        %s/mcp
Token      in %s
Browser    %s
Agents     %s
Gate       ask %s%s, %d held, %d watching
Recording  %s
`, s.Name, s.PID, s.Version, life, s.URL, s.TokenFile, cmp.Or(s.Browser, "starts at the first call"),
		cmp.Or(strings.Join(s.Agents, ", "), "none"), s.Ask, paused, s.Held, s.Viewers,
		strings.Join(append([]string{s.Recording}, s.Recordings...), "\n           "))
	return err
}
