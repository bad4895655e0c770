package export

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
)

// summary is the line under a report's title.
func summary(run Run) string {
	troubled := 0
	for _, s := range run.Steps {
		if len(problems(s)) > 0 {
			troubled++
		}
	}
	text := fmt.Sprintf("calls: %d · with problems: %d · time in calls: %s · tokens: ~%d", run.Calls, troubled, took(run.TimeInCalls), run.Tokens)
	if run.Began.IsZero() {
		return text
	}
	return run.Agent + " · " + run.Began.Format("2 Jan 2006 15:04 MST") + " · " + text
}

// problems lists what went wrong in a step, apart from what the page did by itself.
func problems(s digest.Step) []string {
	var found []string
	if s.Outcome != digest.OK {
		found = append(found, s.Outcome)
	}
	if s.Reply == nil || s.Plan {
		return found
	}
	for _, x := range s.Reply.Requests {
		if x.Failed && !x.Cause.Background {
			found = append(found, x.Method+" "+s.Short(x.URL)+" "+x.Result())
		}
	}
	for _, text := range s.Reply.Errors {
		if !s.MessageOf(text).Cause.Background {
			found = append(found, text)
		}
	}
	return found
}

func mark(s digest.Step) string {
	switch {
	case s.Outcome != digest.OK:
		return "✗"
	case len(problems(s)) > 0:
		return "!"
	}
	return "✓"
}

func took(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func excerpt(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + fmt.Sprintf("… (%d more bytes)", len(text)-limit)
}
