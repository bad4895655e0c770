package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/recordings"
)

func recordingsDir() (string, error) {
	dirs, err := config.FindDirs()
	return dirs.Recordings(), err
}

func findRecording(ref string) (string, error) {
	dir, err := recordingsDir()
	if err != nil {
		return "", err
	}
	return recordings.Find(dir, ref)
}

func openRecording(ref string) (*recordings.Recording, error) {
	path, err := findRecording(ref)
	if err != nil {
		return nil, err
	}
	return recordings.Open(path)
}

// recordingArgs takes from least to most recordings.
func recordingArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s\nA recording is an id from `pitwall list`, a path or \"last\"", cmd.UseLine())
		}
		return nil
	}
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the recordings, newest first",
		Example: "  pitwall list\n  pitwall list --json | jq -r '.[0].path'",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := recordingsDir()
		if err != nil {
			return err
		}
		infos, err := recordings.List(dir)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return writeJSON(cmd.OutOrStdout(), infos)
		case len(infos) == 0:
			cmd.PrintErrf("No recordings in %s yet. Every agent's run makes one, and so does `pitwall demo`.\n", dir)
			return nil
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tCALLS\tFAILED\tTOOK\tSIZE\tABOUT")
		for _, info := range infos {
			fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%.90s\n",
				printableLine(info.ID), info.Calls, info.Failed, roundDuration(info.Duration), byteCount(info.Size), printableLine(aboutRecording(info)))
		}
		return table.Flush()
	}
	return cmd
}

func aboutRecording(info recordings.Info) string {
	about := cmp.Or(info.URL, "-")
	if info.ReplayOf != "" {
		about = "replay of " + info.ReplayOf
	}
	if info.Diverged {
		about = "(diverged) " + about
	}
	if info.LeftOut != (recordings.LeftOut{}) {
		about = "(thinned) " + about
	}
	if info.Live {
		about = "(live) " + about
	} else if info.CutShort {
		about = "(cut short) " + about
	}
	return about
}

func rmCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rm REC...",
		Short:             "Remove recordings",
		Example:           "  pitwall rm last",
		Args:              recordingArgs(1, math.MaxInt),
		ValidArgsFunction: completeRecordings,
		RunE: func(cmd *cobra.Command, refs []string) error {
			// All are found first: "last" would mean another after each removal.
			var paths []string
			for _, ref := range refs {
				path, err := findRecording(ref)
				if err != nil {
					return fmt.Errorf("%w. Nothing was removed", err)
				}
				if !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
			}
			var failures error
			for _, path := range paths {
				if err := recordings.Remove(path); err != nil {
					failures = errors.Join(failures, err)
					continue
				}
				fmt.Fprintln(cmd.OutOrStdout(), "Removed", path)
			}
			return failures
		},
	}
}

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove the recordings that are past the retention, as every start does",
		Example: "  pitwall prune --keep-for 7d --dry-run\n  pitwall prune --keep-size 200MB",
		Args:    cobra.NoArgs,
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "only say what would be removed")
	c := configured(cmd, "keep-for", "keep-size")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		keep := c.Retention
		verb := "Removed"
		keep.DryRun = *dryRun
		if keep.DryRun {
			verb = "Would remove"
		}
		removed, err := recordings.Prune(c.Dirs.Recordings(), keep)
		for _, info := range removed {
			fmt.Fprintln(cmd.OutOrStdout(), printableLine(info.ID))
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s %d of the recordings, %s.\n", verb, len(removed), byteCount(sizeOf(removed)))
		return err
	}
	return cmd
}

func sizeOf(infos []recordings.Info) (total int64) {
	for _, info := range infos {
		total += info.Size
	}
	return total
}
