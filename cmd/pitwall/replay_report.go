package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/pitwall-dev/pitwall/core"
)

// prefix tells the lines of several recordings apart.
func (r *replayer) prefix(run *replayRun) string {
	if len(r.runs) < 2 {
		return ""
	}
	return printableLine(run.job.ID) + "  "
}

func (r *replayer) printStep(run *replayRun, step core.ReplayStep) {
	mark := "✓"
	if len(step.Differences) > 0 {
		mark = "✗"
	}
	text := fmt.Sprintf("%s%3d %s %s  %s\n", r.prefix(run), step.N, mark, printableLine(step.Title), roundDuration(step.Duration))
	for _, note := range step.Notes {
		text += fmt.Sprintf("%s      %s\n", r.prefix(run), printableLine(note))
	}
	fmt.Fprint(r.cmd.OutOrStdout(), text)
}

func (r *replayer) printEnd(run *replayRun) {
	var text string
	switch {
	case run.err != nil:
		r.cmd.PrintErrf("pitwall: %scould not run: %s\n", r.prefix(run), printable(run.err.Error()))
		text = whereToLook(run)
	case run.result.Divergence() != nil:
		for _, step := range run.result.Steps {
			if len(step.Differences) > 0 {
				text += "\n" + r.prefix(run) + divergence(&step)
			}
		}
		text += whereToLook(run)
	case len(run.result.Edits) > 0:
		text = fmt.Sprintf("%sEvery step passed with the changes above, in %s.\n", r.prefix(run), roundDuration(run.took))
	case run.request.Flow != nil:
		text = fmt.Sprintf("%sSame: every step went as written, in %s.\n", r.prefix(run), roundDuration(run.took))
	default:
		text = fmt.Sprintf("%sSame: every step went as recorded, in %s.\n", r.prefix(run), roundDuration(run.took))
	}
	fmt.Fprint(r.cmd.OutOrStdout(), text)
}

func whereToLook(run *replayRun) string {
	if run.result.Recording == "" {
		return ""
	}
	return "\nSee it: pitwall view " + run.result.Recording + "\n"
}

// divergence sets expected and actual side by side.
func divergence(step *core.ReplayStep) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Diverged at step %d: %s\n\n", step.N, printableLine(step.Title))
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "  \tEXPECTED\tACTUAL")
	for _, d := range step.Differences {
		fmt.Fprintf(table, "  %.100s\t%.200s\t%.200s\n", printableLine(d.What), printableLine(d.A), printableLine(d.B))
	}
	_ = table.Flush() // a Builder takes all
	if step.Reply != "" {
		fmt.Fprintf(&out, "\nIts reply:\n  %s\n", strings.ReplaceAll(printable(step.Reply), "\n", "\n  "))
	}
	return out.String()
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time  string      `xml:"time,attr"`
	Cases []junitCase `xml:"testcase"`
}

// writeJUnit makes a suite of each recording and a case of each step that ran.
func writeJUnit(w io.Writer, runs []*replayRun) error {
	var report struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	for _, run := range runs {
		suite := junitSuite{Name: run.job.ID, Time: fmt.Sprintf("%.3f", run.took.Seconds())}
		for _, step := range run.result.Steps {
			c := junitCase{
				Name:  fmt.Sprintf("step %d: %s", step.N, step.Title),
				Class: suite.Name,
				Time:  fmt.Sprintf("%.3f", step.Duration.Seconds()),
				Out:   strings.Join(step.Notes, "\n"),
			}
			if len(step.Differences) > 0 {
				c.Failure = &junitProblem{Message: step.Differences[0].String(), Text: divergence(&step) + whereToLook(run)}
				suite.Failures++
			}
			suite.Cases = append(suite.Cases, c)
		}
		if run.err != nil {
			suite.Errors = 1
			suite.Cases = append(suite.Cases, junitCase{
				Name:  "replay",
				Class: suite.Name,
				Time:  "0",
				Error: &junitProblem{Message: "could not run", Text: run.err.Error()},
			})
		}
		suite.Tests = len(suite.Cases)
		report.Tests += suite.Tests
		report.Failures += suite.Failures
		report.Errors += suite.Errors
		report.Suites = append(report.Suites, suite)
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}
