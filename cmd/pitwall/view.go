package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui"
)

func viewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "view [REC]",
		Short:             "Step through a recording, with no browser",
		Example:           "  pitwall view last\n  pitwall view run.zip",
		Args:              recordingArgs(0, 1),
		ValidArgsFunction: completeRecordings,
	}
	c := configured(cmd, "name", "secrets", "linger")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := findRecording(append(args, "last")[0])
		if err != nil {
			return err
		}
		r, err := recordings.Open(path)
		if err != nil {
			return err
		}
		defer r.Close()
		if !interactive() {
			return errors.New("the screen needs a terminal. Without one, use `pitwall export REC --format markdown`")
		}
		return tui.Run(cmd.Context(), tui.Options{
			Feed:          r,
			Name:          r.Run().ID,
			RecordingPath: path,
			RecordingsDir: c.Dirs.Recordings(),
			Rerun: func(ctx context.Context, path string, until int) error {
				client, err := reachForRerun(ctx, cmd, c)
				if err != nil {
					return err
				}
				defer client.Close()
				return rerun.Hook(client, c.Agent().Grants, false)(ctx, path, until)
			},
		})
	}
	return cmd
}
