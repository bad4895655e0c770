package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fmt"

	"github.com/pitwall-dev/pitwall/recordings"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export REC",
		Short: "Write a recording as a report, a test or a file to share",
		Long:  "Writes a recording in one of these formats:\n" + describeFormats(),
		Example: "  pitwall export last -o run.html\n  pitwall export last --format playwright -o shop.spec.js\n" +
			"  pitwall export last --format zip --no-pictures --no-results -o run.zip",
		Args:              recordingArgs(1, 1),
		ValidArgsFunction: completeRecordings,
	}
	var opts recordings.ExportOptions
	formats := strings.Join(recordings.Formats(), ", ")
	cmd.Flags().StringVarP(&opts.Format, "format", "f", "", "`FORMAT`: "+formats+" (default: by the file's name)")
	output := cmd.Flags().StringP("output", "o", "-", "`FILE` to write, or - for standard output")
	cmd.Flags().BoolVar(&opts.NoPictures, "no-pictures", false, "leave out pictures, which redaction cannot check")
	cmd.Flags().BoolVar(&opts.NoResults, "no-results", false, "leave out the results of evaluate, storage and cdp")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.Format = cmp.Or(opts.Format, formatOf(*output))
		if !slices.Contains(recordings.Formats(), opts.Format) {
			return exitError{code: 2, cause: errors.New("choose a --format: " + formats)}
		}
		if recordings.FormatIsBinary(opts.Format) && *output == "-" && isTerminal(os.Stdout) {
			return exitError{code: 2, cause: fmt.Errorf("a %s needs a file: add -o run%s", opts.Format, recordings.FileExtension(opts.Format))}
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
		} else if err = replaceFile(*output, write); err == nil {
			cmd.PrintErrln("Wrote", *output)
		}
		for _, note := range notes {
			cmd.PrintErrln(printableLine(note))
		}
		return err
	}
	return cmd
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
	for _, f := range recordings.Formats() {
		if ext := recordings.FileExtension(f); strings.HasSuffix(strings.ToLower(name), ext) && len(ext) > len(recordings.FileExtension(format)) {
			format = f
		}
	}
	return format
}
