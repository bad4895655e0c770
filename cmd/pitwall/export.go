package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export REC",
		Short: "Write a recording as a report, a test or a file to share",
		Long:  "Writes a recording in one of these formats:\n" + describeFormats(),
		Example: "  pitwall export last -o run.html\n  pitwall export last --format playwright -o shop.spec.js\n" +
			"  pitwall export last --format zip --no-pictures --no-results -o run.zip\n" +
			"  pitwall export last --steps 3-9,12 --var item=Tyre -o .pitwall/flows/add-order.flow.yaml",
		Args:              recordingArgs(1, 1),
		ValidArgsFunction: completeRecordings,
	}
	var opts recordings.ExportOptions
	formats := strings.Join(recordings.Formats(), ", ")
	cmd.Flags().StringVarP(&opts.Format, "format", "f", "", "`FORMAT`: "+formats+" (default: by the file's name)")
	output := cmd.Flags().StringP("output", "o", "-", "`FILE` to write, or - for standard output")
	cmd.Flags().BoolVar(&opts.NoPictures, "no-pictures", false, "leave out pictures, which redaction cannot check")
	cmd.Flags().BoolVar(&opts.NoResults, "no-results", false, "leave out the results of evaluate, storage and cdp")
	cmd.Flags().BoolVar(&opts.Transcript, "transcript", false, "put in what the model was asked and said, if that was recorded")
	steps := cmd.Flags().String("steps", "", "export only these `STEPS`, as in 3-9,12")
	vars := cmd.Flags().StringArray("var", nil, "in a flow, turn a value into a variable, as `NAME=VALUE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		opts.Format = cmp.Or(opts.Format, formatOf(*output))
		if !slices.Contains(recordings.Formats(), opts.Format) {
			return exitError{code: 2, cause: errors.New("choose a --format: " + formats)}
		}
		if recordings.FormatIsBinary(opts.Format) && *output == "-" && isTerminal(os.Stdout) {
			return exitError{code: 2, cause: fmt.Errorf("a %s needs a file: add -o run%s", opts.Format, recordings.FileExtension(opts.Format))}
		}
		opts.Choices = &recordings.ExportChoices{}
		opts.Choices.Steps, err = parseSteps(*steps)
		if err != nil {
			return exitError{code: 2, cause: err}
		}
		opts.Choices.Vars, err = parseVars(*vars)
		if err == nil && len(*vars) > 0 && opts.Format != "flow" {
			err = errors.New("--var goes with --format flow")
		}
		if err != nil {
			return exitError{code: 2, cause: err}
		}
		if *output != "-" {
			opts.Choices.Name = flow.NameOf(*output)
		}
		r, err := openRecording(args[0])
		if err != nil {
			return err
		}
		defer r.Close()
		var notes []string
		write := func(w io.Writer) (err error) {
			notes, err = recordings.Export(cmd.Context(), w, r, opts)
			return err
		}
		if *output == "-" {
			err = write(cmd.OutOrStdout())
		} else if err = writeExport(*output, write); err == nil {
			cmd.PrintErrln("Wrote", *output)
		}
		for _, note := range notes {
			cmd.PrintErrln(printableLine(note))
		}
		return err
	}
	return cmd
}

func writeExport(path string, write func(io.Writer) error) error {
	if err := flow.MakeFolderFor(path); err != nil {
		return err
	}
	return replaceFile(path, write)
}

// parseSteps reads numbers and ranges: 3-9,12.
func parseSteps(text string) ([]int, error) {
	const longestRun = 1_000_000
	var steps []int
	if text == "" {
		return nil, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil || first < 1 || last < first || last > longestRun {
			return nil, fmt.Errorf("--steps takes numbers from 1 and ranges, as in 3-9,12, not %q", part)
		}
		for n := first; n <= last; n++ {
			steps = append(steps, n)
		}
	}
	return steps, nil
}

func describeFormats() string {
	var lines strings.Builder
	for _, format := range recordings.Formats() {
		fmt.Fprintf(&lines, "\n  %-12s %s", format, recordings.FormatDescription(format))
	}
	return lines.String()
}

// formatOf returns the format with the longest extension that name ends in.
func formatOf(name string) (format string) {
	if flow.IsPath(name) {
		return "flow"
	}
	for _, f := range recordings.Formats() {
		if ext := recordings.FileExtension(f); strings.HasSuffix(strings.ToLower(name), ext) && len(ext) > len(recordings.FileExtension(format)) {
			format = f
		}
	}
	return format
}
