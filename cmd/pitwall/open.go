package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/recordings"
)

func openCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open URL",
		Short: "Open a tab of your own, to leave notes in for an agent",
		Long: "Opens a tab of your own in the workbench's browser, starting either if need be. No agent is needed.\n" +
			"A workbench that this starts runs until your tabs are closed, or until `pitwall stop`.",
		Example: "  pitwall open localhost:5173",
		Args:    cobra.ExactArgs(1),
	}
	c := configured(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t := target(c, config.AsViewer, link.RoleViewer)
		t.Hello.Ask = c.Agent().Ask
		t.Hello.Hold = c.Agent().Hold
		client, err := t.Reach(cmd.Context())
		if err != nil {
			return err
		}
		defer client.Close()
		printNotes(cmd, client.Welcome.Notes...)
		opened, err := client.Do(cmd.Context(), recordings.Command{Op: recordings.OpOpen, Text: args[0]})
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nTo make a note, press Alt+Shift+M in the page, or p on the screen: %s%s\n",
			printable(opened), program(), config.NameFlag(c.Name))
		return err
	}
	return cmd
}
