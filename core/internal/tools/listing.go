package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
)

// A page of a list leaves room in the reply for its heading and for news.
const (
	listChars = 8000
	listLines = 200
)

// Listing are the arguments that console_logs and network_monitor share.
type Listing struct {
	Pattern   string `json:"pattern,omitempty" doc:"Text, glob or regex"`
	CaptureID string `json:"capture_id,omitempty"`
	Cursor    string `json:"cursor,omitempty"`
}

// continues is true of a call that goes on from an earlier one.
func (l *Listing) continues() bool { return l.CaptureID != "" || l.Cursor != "" }

func (l *Listing) check(action string) error {
	switch {
	case action == "finish" && l.CaptureID == "":
		return invalid("finish needs the capture_id that start gave.")
	case len(l.Pattern) > 2000:
		return invalid("pattern may have 2,000 characters at most.")
	}
	return nil
}

// filter starts at the capture's beginning, or else the tab's; a wait starts now.
func (l *Listing) filter(c *engine.Call, kind, action string) (f monitor.Filter, err error) {
	if l.CaptureID != "" {
		f.Since, err = c.Tab.Monitor.Capture(kind, l.CaptureID, action == "finish")
	} else if action == "wait" {
		f.Since = c.Tab.Monitor.Mark()
	}
	if action == "finish" {
		showCaptures(c)
	}
	f.Pattern = monitor.Match(l.Pattern)
	return f, err
}

func startCapture(c *engine.Call, kind string) (engine.Result, error) {
	id, err := c.Tab.Monitor.StartCapture(kind)
	if err != nil {
		return engine.Result{}, err
	}
	showCaptures(c)
	return engine.Result{Text: fmt.Sprintf("Capturing the %s. capture_id=%s", kind, id), Subject: "start", Data: map[string]string{"capture_id": id}}, nil
}

func showCaptures(c *engine.Call) {
	text := ""
	if kinds := c.Tab.Monitor.Capturing(); len(kinds) > 0 {
		text = "Pitwall is capturing this tab's " + strings.Join(kinds, " and ")
	}
	c.Tab.Banner("capture", text)
}

// noMatch is the error of a wait. earlier is the last match from before it began.
func noMatch(c *engine.Call, err error, what, earlier string) error {
	if fault.CodeOf(err) != fault.Timeout {
		return err
	}
	if earlier != "" {
		earlier = " The latest match so far:\n" + earlier
	}
	return fault.New(fault.Timeout, "No matching %s in %s. "+
		"To catch one that an action causes, start a capture first and wait with its capture_id.%s", what, c.Timeout(), earlier)
}

// heading gives a list's true totals: 3 of 50000 messages, 2 errors.
func heading(matched int, totals monitor.Totals, noun, bad string) string {
	text := ax.Count(totals.All, noun)
	if matched != totals.All {
		text = fmt.Sprintf("%d of %s", matched, text)
	}
	if totals.Errors > 0 {
		text += ", " + ax.Count(totals.Errors, bad)
	}
	if totals.Dropped > 0 {
		text += fmt.Sprintf(" (%d older ones dropped)", totals.Dropped)
	}
	return text
}

// latest shows the end of a list, and gives a cursor to what came before. The
// entry at firstBad, unless that is negative, is shown wherever it is.
func latest(c *engine.Call, head string, entries []string, firstBad int) string {
	from := len(entries)
	chars := 0
	lines := 0
	for from > 0 {
		chars += len(entries[from-1]) + 1
		lines += strings.Count(entries[from-1], "\n") + 1
		if from < len(entries) && (chars > listChars || lines > listLines) {
			break
		}
		from--
	}
	out := []string{head}
	if firstBad >= 0 && firstBad < from {
		out = append(out, "first "+ax.OneLine(entries[firstBad], 500))
	}
	if from > 0 {
		cursor := c.Later(func(_ context.Context, c *engine.Call, _ int) (engine.Result, error) {
			return engine.Result{Text: latest(c, head, entries[:from], -1)}, nil
		})
		out = append(out, fmt.Sprintf("… %d earlier: %s cursor=%s", from, c.Tool, cursor))
	}
	return strings.Join(append(out, entries[from:]...), "\n")
}
