package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/tui"
)

func viewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "view [REC]",
		Short:   "Step through a recording, with no browser",
		Example: "  pitwall view last\n  pitwall view run.zip",
		Args:    recordingArgs(0, 1), ValidArgsFunction: completeRecordings,
	}
	c := named(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := openRecording(append(args, "last")[0])
		if err != nil {
			return err
		}
		defer r.Close()
		if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
			return errors.New("the screen needs a terminal. Without one, use `pitwall export REC --format markdown`")
		}
		return tui.Run(cmd.Context(), tui.Options{Feed: r, Name: r.Run().ID, RecordingsDir: c.Dirs.Recordings()})
	}
	return cmd
}
