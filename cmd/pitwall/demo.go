package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pitwall-dev/pitwall/cmd/internal/demo"
	"github.com/pitwall-dev/pitwall/cmd/internal/host"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Take a one-minute tour, with a scripted agent in a built-in shop",
		Long: "Needs no account and no network, and leaves your own workbench alone.\n" +
			"Without a terminal it scripts the human too, prints the timeline and exits.",
		Example: "  pitwall demo\n  pitwall demo --headless --pace 3s\n  pitwall demo | cat",
		Args:    cobra.NoArgs,
	}
	pace := cmd.Flags().Duration("pace", 1500*time.Millisecond, "`DURATION` of the pause before each call")
	// It takes the flags of any workbench, and hides those that it cannot honour.
	honoured := []string{"pace", "headless", "chrome", "chrome-arg", "chrome-env", "transport", "port", "no-record", "ask", "hold"}
	c := configured(cmd)
	cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Hidden = !slices.Contains(honoured, f.Name) })
	cmd.Flag("port").DefValue = "0"
	cmd.Flag("ask").DefValue = "risky"
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cmd.Flags().Visit(func(f *pflag.Flag) {
			if f.Hidden {
				printNotes(cmd, "--"+f.Name+" is ignored: the demo has a workbench of its own")
			}
		})
		opts := demo.Options{
			Core:    c.Options(version()),
			Pace:    *pace,
			Program: host.ShellWord(program()),
			Out:     cmd.OutOrStdout(),
			Screen:  interactive(),
		}
		// The usual port and ask mode belong to the user's own workbench.
		if c.Given("port") {
			opts.Port = c.Port
		}
		if !cmd.Flags().Changed("ask") {
			opts.Core.Ask = ""
		}
		return demo.Run(cmd.Context(), opts)
	}
	return cmd
}
