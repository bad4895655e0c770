// Package export writes a run in other formats. A format is one file with its
// write function, and one line of Formats.
package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// Format is a way to write a run.
type Format struct {
	Name, Extension, Description string
	// Pictures and Replies say which of the things that redaction cannot vouch for it holds.
	Pictures, Replies bool
	// Binary is true of a format that is not fit for a terminal.
	Binary bool
	// Write need not check its writes: the caller flushes Out.
	Write func(*Job) error
}

// Formats are in the order in which they are offered.
var Formats = []Format{
	{Name: "html", Extension: ".html", Description: "one report, with pictures", Pictures: true, Replies: true, Write: writeHTML},
	{Name: "markdown", Extension: ".md", Description: "for a bug report", Replies: true, Write: writeMarkdown},
	{Name: "gif", Extension: ".gif", Description: "a captioned animation, for a pull request", Pictures: true, Binary: true, Write: writeGIF},
	{Name: "json", Extension: ".json", Description: "every step, for a program", Pictures: true, Replies: true, Write: writeJSON},
	{Name: "har", Extension: ".har", Description: "the network traffic", Write: writeHAR},
	{Name: "flow", Extension: flow.Extension, Description: "a test to read, keep in git and replay", Write: writeFlow},
	{Name: "playwright", Extension: ".spec.js", Description: "a test with assertions", Write: writePlaywright},
	{Name: "recorder", Extension: ".recorder.json", Description: "for Chrome DevTools", Write: writeRecorder},
	{Name: "plan", Extension: ".plan.json", Description: "arguments for run_plan", Write: writePlan},
	{Name: "zip", Extension: ".zip", Description: "the recording, to view or replay elsewhere", Pictures: true, Replies: true, Binary: true, Write: writeZip},
}

// Named returns a format, which is zero if there is none of that name.
func Named(name string) Format {
	for _, format := range Formats {
		if format.Name == name {
			return format
		}
	}
	return Format{}
}

// Job is one run being written.
type Job struct {
	Run
	Flow FlowOptions
	Out  *bufio.Writer
	// Omitted gets a sentence for each thing that the format could not hold.
	Omitted []string
}

// omit announces something that the format cannot hold as it was.
func (j *Job) omit(format string, args ...any) {
	j.Omitted = append(j.Omitted, fmt.Sprintf(format, args...))
}

// Run is a recording, less what the user asked to leave out.
type Run struct {
	ID, ReplayOf string
	// Pitwall is the release that made it.
	Pitwall        string
	Agent, Browser string
	Began          time.Time
	// Tabs are in the order in which they opened.
	Tabs []string
	// Steps are those that were chosen, out of All.
	Steps []digest.Step
	All   []digest.Step
	// Problems are those at the chosen steps.
	Problems []Problem

	Calls, Tokens int
	TimeInCalls   time.Duration

	Source
}

// Source is the parts of a recording that are read only if a format needs them.
// What is damaged reads as empty, so that the rest can still be shared.
type Source interface {
	Blob(id string) []byte
	Tree(page digest.Page) fact.Tree
	// BlobIDs lists every blob once.
	BlobIDs() []string
	// Public returns the format's version, the run, its totals and its steps as the Go API has them.
	Public() (version int, run, totals any, steps []any)
	// Files yields the recording's own files.
	Files() iter.Seq[File]
	// Notes says what was redacted in what has been read so far.
	Notes() []string
}

// File is one file of a recording's folder.
type File struct {
	Name       string
	Data       []byte
	Compressed bool
}

func indented(doc json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, doc, "", "  ") != nil {
		return string(doc)
	}
	return out.String()
}

// lines writes the members of a JSON array or object one at a time, a line
// each, so that no more than one is in memory.
type lines struct {
	out   *bufio.Writer
	begun bool
}

func (l *lines) add(member string) {
	if l.begun {
		_ = l.out.WriteByte(',')
	}
	l.begun = true
	_, _ = l.out.WriteString("\n" + member)
}
