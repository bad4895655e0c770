package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cortex"
)

func cortexCommand() *cobra.Command {
	cmd := cortexVerb("cortex", "Show, verify or reset what Cortex has learned", showCortex)
	cmd.Long = "Cortex learns which tool tends to come next on each type of page. It keeps page\n" +
		"types and tool names on this machine, and nothing from any page."
	cmd.Example = "  pitwall cortex\n  pitwall cortex verify"
	cmd.AddCommand(
		cortexVerb("show", "List what has been learned, and any friction counters", showCortex),
		cortexVerb("verify", "Check the store against its Merkle tree; exit 1 if it is damaged", verifyCortex),
		cortexVerb("reset", "Forget all that has been learned", resetCortex),
	)
	return cmd
}

func cortexVerb(name, short string, run func(ctx context.Context, w io.Writer, dir string) error) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Example: "  pitwall cortex " + name, Args: cobra.NoArgs}
	c := configured(cmd, "verbose")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// A workbench holds the store's lock for milliseconds, unless it is frozen.
		ctx, cancel := context.WithTimeout(cmd.Context(), 10*time.Second)
		defer cancel()
		return run(ctx, cmd.OutOrStdout(), c.Dirs.Cortex())
	}
	return cmd
}

func readCortex(ctx context.Context, dir string) (cortex.Summary, error) {
	s, err := cortex.Read(ctx, dir)
	if err != nil {
		err = fmt.Errorf("%s: %w\nNothing was changed. `pitwall cortex reset` starts afresh", dir, err)
	}
	return s, err
}

func showCortex(ctx context.Context, w io.Writer, dir string) error {
	s, err := readCortex(ctx, dir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Runs learned: %d, in %s\n", s.Runs, dir)
	fmt.Fprintln(table, "Where it has seen too little, Cortex uses a starter table that is authored, not collected.")
	if len(s.Learned) > 0 {
		fmt.Fprintln(table, "\nPAGE\tAFTER\tSEEN\tNEXT")
	}
	for _, t := range s.Learned {
		var next []string
		for _, p := range t.Next {
			next = append(next, fmt.Sprintf("%s %.2f", p.Tool, p.P))
		}
		if len(next) == 0 {
			next = []string{"too little seen"}
		}
		fmt.Fprintf(table, "%s\t%s\t%.1f\t%s\n", t.PageType, t.After, t.Support, strings.Join(next, ", "))
	}
	if len(s.Friction) > 0 {
		fmt.Fprintln(table, "\nFRICTION\tTIMES")
	}
	for _, kind := range slices.Sorted(maps.Keys(s.Friction)) {
		fmt.Fprintf(table, "%s\t%d\n", printableLine(kind), s.Friction[kind])
	}
	return table.Flush()
}

func verifyCortex(ctx context.Context, w io.Writer, dir string) error {
	s, err := readCortex(ctx, dir)
	if err == nil {
		_, err = fmt.Fprintf(w, "OK: the entries (%d) match the tree head %s, and the starter table its SHA-256.\n", s.Runs, s.Root)
	}
	return err
}

func resetCortex(ctx context.Context, w io.Writer, dir string) error {
	err := cortex.Reset(ctx, dir)
	if err == nil {
		_, err = fmt.Fprintln(w, "Cortex has forgotten all that it had learned.")
	}
	return err
}
