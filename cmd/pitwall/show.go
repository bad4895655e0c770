package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/recordings"
)

var showFlags = []struct {
	part  recordings.Part
	usage string
}{
	{part: recordings.PartProblems, usage: "only what went wrong"},
	{part: recordings.PartPage, usage: "the page's tree after the step, or at the end"},
	{part: recordings.PartNetwork, usage: "the requests; for a step, with bodies"},
	{part: recordings.PartConsole, usage: "the console; for a step, with stacks and objects"},
}

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show REC [STEP]",
		Short:             "Show a run, its problems or one step as short text",
		Example:           "  pitwall show last --problems\n  pitwall show last 12 --network --console",
		Args:              recordingArgs(1, 2),
		ValidArgsFunction: completeRecordings,
	}
	asked := map[recordings.Part]*bool{}
	for _, flag := range showFlags {
		asked[flag.part] = cmd.Flags().Bool(string(flag.part), false, flag.usage)
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		step, err := stepNumber(args[1:])
		if err != nil {
			return err
		}
		r, err := openRecording(args[0])
		if err != nil {
			return err
		}
		defer r.Close()
		var parts []recordings.Part
		for _, flag := range showFlags {
			if *asked[flag.part] {
				parts = append(parts, flag.part)
			}
		}
		if parts == nil {
			parts = []recordings.Part{recordings.PartSummary}
		}
		var texts []string
		data := map[recordings.Part]any{}
		for _, part := range parts {
			view, err := r.Show(step, part)
			if err != nil {
				return err
			}
			texts = append(texts, view.Text)
			data[part] = view.Data
		}
		switch {
		case *asJSON && parts[0] == recordings.PartSummary:
			return writeJSON(cmd.OutOrStdout(), data[recordings.PartSummary])
		case *asJSON:
			return writeJSON(cmd.OutOrStdout(), data)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(texts, "\n\n"))
		return err
	}
	return cmd
}

// stepNumber is zero if there is no argument.
func stepNumber(args []string) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	n, err := strconv.Atoi(args[0])
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a step: give its number, counted from 1", args[0])
	}
	return n, nil
}
