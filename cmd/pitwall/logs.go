package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

func logsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "logs",
		Short:   "Print the workbench's diagnostic log",
		Example: "  pitwall logs\n  pitwall logs --follow",
		Args:    cobra.NoArgs,
	}
	follow := cmd.Flags().BoolP("follow", "f", false, "go on printing until interrupted")
	count := cmd.Flags().UintP("lines", "n", 200, "print this many of the last lines; 0 is all")
	c := named(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		log, err := os.Open(relay.Place(c).LogPath())
		if errors.Is(err, fs.ErrNotExist) {
			printNotes(cmd, fmt.Sprintf("workbench %q has logged nothing yet", c.Name))
			return nil
		} else if err != nil {
			return err
		}
		defer log.Close()
		data, err := io.ReadAll(log)
		if err != nil {
			return err
		}
		_, err = cmd.OutOrStdout().Write(lastLines(data, int(*count)))
		for err == nil && *follow {
			select {
			case <-cmd.Context().Done():
				return nil
			case <-time.After(200 * time.Millisecond):
				_, err = io.Copy(cmd.OutOrStdout(), log)
			}
		}
		return err
	}
	return cmd
}

func lastLines(data []byte, n int) []byte {
	lines := bytes.SplitAfter(data, []byte("\n"))
	if n <= 0 || n >= len(lines) {
		return data
	}
	return bytes.Join(lines[len(lines)-n-1:], nil) // the last is the empty rest after the final newline
}
