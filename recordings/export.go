package recordings

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/export"
)

// Formats lists what Export can write.
func Formats() []string {
	return each(export.Formats, func(format export.Format) string { return format.Name })
}

// FileExtension is how the name of a file in that format usually ends: ".spec.js".
func FileExtension(format string) string { return export.Named(format).Extension }

// FormatDescription says in a few words what a format is for.
func FormatDescription(format string) string { return export.Named(format).Description }

// FormatIsBinary reports whether a format is unfit to be written to a terminal.
func FormatIsBinary(format string) bool { return export.Named(format).Binary }

// ExportOptions says what to export.
type ExportOptions struct {
	// Format is one of Formats.
	Format string
	// NoPictures and NoResults leave out what redaction cannot vouch for: pictures,
	// and the results of scripts, storage and cdp.
	NoPictures, NoResults bool
	// Transcript keeps what the model was asked and said, which is left out otherwise.
	Transcript bool
	// Choices may be nil.
	Choices *ExportChoices
}

// ExportChoices choose among a run's steps, and shape a flow.
type ExportChoices struct {
	// Steps are the numbers of the steps to export, or nil for all. A plan's number stands for its steps too.
	Steps []int

	// Name is that of a flow.
	Name string
	// Vars are values, by name, that a flow is to have as variables.
	Vars map[string]string
	// Expect are lines that a flow is to check, besides those that it would.
	Expect []ExpectedLine
}

// ExpectedLine is a line that the page must have after a step, or must not.
type ExpectedLine = export.ExpectedLine

// Export writes a recording in another format. It returns sentences for the
// person who is about to share it: what was redacted, what could not be checked
// and what the format could not hold.
func Export(ctx context.Context, w io.Writer, r *Recording, opts ExportOptions) (notes []string, err error) {
	format := export.Named(opts.Format)
	if format.Write == nil {
		return nil, fmt.Errorf("unknown format %q: use %s", opts.Format, strings.Join(Formats(), ", "))
	}
	choices := cmp.Or(opts.Choices, &ExportChoices{})
	opts.Choices = choices
	if err := checkStepNumbers(choices.Steps, len(r.Steps())); err != nil {
		return nil, err
	}
	source := newExportSource(ctx, r, format, opts)
	job := &export.Job{
		Run:  source.run(),
		Flow: export.FlowOptions{Name: choices.Name, Vars: choices.Vars, Expect: choices.Expect},
		Out:  bufio.NewWriter(w),
	}
	if err := format.Write(job); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return append(source.Notes(), job.Omitted...), job.Out.Flush()
}

func checkStepNumbers(numbers []int, last int) error {
	for _, n := range numbers {
		if n < 1 || n > last {
			return fmt.Errorf("there is no step %d: the recording has steps 1 to %d", n, last)
		}
	}
	return nil
}
