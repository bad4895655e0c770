package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/recordings"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "compare A B",
		Short:             "Show where two runs differ; exit 0 if they do not, 1 if they do",
		Example:           "  pitwall compare good.zip last",
		Args:              recordingArgs(2, 2),
		ValidArgsFunction: completeRecordings,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	var opts recordings.CompareOptions
	cmd.Flags().BoolVar(&opts.Strict, "strict", false, "count content that differs, which is otherwise only noted")
	cmd.Flags().StringArrayVar(&opts.Ignore, "ignore", nil, "leave out console messages, lines and requests (METHOD /path) that match this `PATTERN` (repeatable)")
	cmd.RunE = func(cmd *cobra.Command, refs []string) error {
		var runs [2]*recordings.Recording
		var ids [2]string
		for i, ref := range refs {
			r, err := openRecording(ref)
			if err != nil {
				return exitError{code: 2, cause: err}
			}
			defer r.Close()
			runs[i] = r
			ids[i] = r.Run().ID
		}
		c := recordings.CompareRuns(cmd.Context(), runs[0], runs[1], opts)
		show := printComparison
		if *asJSON {
			show = printComparisonJSON
		}
		if err := show(cmd.OutOrStdout(), ids, c); err != nil {
			return exitError{code: 2, cause: err}
		}
		if c.First >= 0 {
			return exitError{code: 1}
		}
		return nil
	}
	return cmd
}

func printComparison(w io.Writer, ids [2]string, c recordings.Comparison) error {
	if c.First < 0 {
		fmt.Fprintln(w, "Same: no step differs in what was done or in what came of it.")
	} else {
		fmt.Fprintf(w, "First difference at %s\n", printableLine(c.Rows[c.First]))
	}
	if slices.ContainsFunc(c.Rows, func(row recordings.Row) bool { return len(row.Notes) > 0 }) {
		fmt.Fprintln(w, "Some content differs, which only --strict counts.")
	}
	for _, row := range c.Rows {
		switch {
		case len(row.Differences)+len(row.Notes) == 0:
		case row.A == nil || row.B == nil:
			fmt.Fprintf(w, "\n%s\n", printableLine(row))
		default:
			inB := ""
			if row.B.N != row.A.N {
				inB = fmt.Sprintf(" (%d in B)", row.B.N)
			}
			fmt.Fprintf(w, "\nstep %d%s: %s\n", row.A.N, inB, printableLine(row.A))
			for _, d := range row.Differences {
				fmt.Fprintf(w, "  %s\n", printableLine(d))
			}
			for _, d := range row.Notes {
				fmt.Fprintf(w, "  changed: %s\n", printableLine(d))
			}
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n\tRECORDING\tCALLS\tTIME\tTOKENS")
	for i, t := range []recordings.Totals{c.A, c.B} {
		fmt.Fprintf(table, "%c\t%s\t%d\t%s\t~%d\n", 'A'+i, printableLine(ids[i]), t.Calls, roundDuration(t.Time), t.Tokens)
	}
	return table.Flush()
}

func printComparisonJSON(w io.Writer, ids [2]string, c recordings.Comparison) error {
	type run struct {
		ID string `json:"id"`
		recordings.Totals
	}
	steps := []map[string]any{}
	notes := []map[string]any{}
	for _, row := range c.Rows {
		if len(row.Notes) > 0 {
			notes = append(notes, map[string]any{"a": row.A.N, "b": row.B.N, "step": row.A.String(), "differences": row.Notes})
		}
		if len(row.Differences) == 0 {
			continue
		}
		step := map[string]any{"differences": row.Differences}
		if row.B != nil {
			step["b"] = row.B.N
			step["step"] = row.B.String()
		}
		if row.A != nil {
			step["a"] = row.A.N
			step["step"] = row.A.String()
		}
		steps = append(steps, step)
	}
	return writeJSON(w, map[string]any{
		"same":  c.First < 0,
		"a":     run{ID: ids[0], Totals: c.A},
		"b":     run{ID: ids[1], Totals: c.B},
		"steps": steps,
		"notes": notes,
	})
}
