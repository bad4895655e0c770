package recordings

import (
	"bufio"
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
}

// Export writes a recording in another format. It returns sentences for the
// person who is about to share it: what was redacted, what could not be checked
// and what the format could not hold.
func Export(ctx context.Context, w io.Writer, r *Recording, opts ExportOptions) (notes []string, err error) {
	format := export.Named(opts.Format)
	if format.Write == nil {
		return nil, fmt.Errorf("unknown format %q: use %s", opts.Format, strings.Join(Formats(), ", "))
	}
	source := newExportSource(ctx, r, format, opts)
	job := &export.Job{Run: source.run(), Out: bufio.NewWriter(w)}
	if err := format.Write(job); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return append(source.Notes(), job.Omitted...), job.Out.Flush()
}
