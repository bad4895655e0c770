package export

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// Problem is one thing that went wrong, however often it did.
type Problem struct {
	// Occurrences are in the order of their steps. There is at least one.
	Occurrences []Occurrence
}

// Occurrence is one time that a problem showed.
type Occurrence struct {
	Text string
	// Step caused it, unless it is Background, and SeenStep is where it showed.
	Step, SeenStep int
	// Background is true of what the page, or another site in it, did by itself.
	Background bool
	// Request and Console are what it is about. Either may be nil.
	Request *digest.Request
	Console *digest.Message
}

// First is the occurrence that a report goes into: the first that a step caused, if any did.
func (p Problem) First() Occurrence {
	caused := slices.IndexFunc(p.Occurrences, func(at Occurrence) bool { return !at.Background })
	return p.Occurrences[max(caused, 0)]
}

// Circumstances say when else the problem showed, or nothing.
func (p Problem) Circumstances() string {
	const namedSteps = 8
	var parts, steps []string
	if first := p.First(); first.SeenStep != first.Step {
		parts = append(parts, fmt.Sprintf("seen at step %d", first.SeenStep))
	}
	for _, at := range p.Occurrences {
		steps = append(steps, fmt.Sprint(at.Step))
	}
	if len(steps) > 1 {
		parts = append(parts, fmt.Sprintf("%d times", len(steps)))
	}
	steps = slices.Compact(steps)
	if len(steps) > namedSteps {
		steps = append(steps[:namedSteps], "…")
	}
	if len(steps) > 1 {
		parts = append(parts, "at steps "+strings.Join(steps, ", "))
	}
	return strings.Join(parts, ", ")
}

// report is a run with what each of its steps caused at hand.
type report struct {
	Run
	caused map[int][]Occurrence
}

func newReport(run Run) report {
	r := report{Run: run, caused: map[int][]Occurrence{}}
	for _, p := range run.Problems {
		last := 0
		for _, at := range p.Occurrences {
			if !at.Background && at.Step != last {
				r.caused[at.Step] = append(r.caused[at.Step], at)
				last = at.Step
			}
		}
	}
	return r
}

// Summary is the line under a report's title.
func (r report) Summary() string {
	text := fmt.Sprintf("calls: %d · problems: %d · time in calls: %s · tokens: ~%d", r.Calls, len(r.Problems), took(r.TimeInCalls), r.Tokens)
	if len(r.Steps) < len(r.All) {
		text += fmt.Sprintf(" · %d of the run's %d steps", len(r.Steps), len(r.All))
	}
	if r.Began.IsZero() {
		return text
	}
	return r.Agent + " · " + r.Began.Format("2 Jan 2006 15:04 MST") + " · " + text
}

// Step returns the step of a number.
func (r report) Step(n int) digest.Step { return r.All[n-1] }

// Caused has the first occurrence of each problem that a step caused.
func (r report) Caused(s digest.Step) []Occurrence { return r.caused[s.N] }

// Mark is a step's state in one character.
func (r report) Mark(s digest.Step) string {
	switch {
	case s.Reply == nil:
		return "?"
	case s.Outcome == "held":
		return "◇"
	case s.Outcome != digest.OK:
		return "✗"
	case len(r.caused[s.N]) > 0:
		return "!"
	}
	return "✓"
}

// values are the arguments that a step's title does not tell, with names in place of
// refs, or nothing.
func values(s digest.Step) string {
	if s.Plan {
		return "" // its steps have them
	}
	s.Partial = false // the fields that failed belong in a report too
	args := s.ArgsWith(digest.Element.String)
	delete(args, "why")
	if len(s.Elements) == 1 {
		delete(args, s.Elements[0].Arg)
	}
	if len(args) == 0 {
		return ""
	}
	return digest.Quote(args)
}

// label names a request and what came of it.
func label(r digest.Request, address string) string {
	text := strings.Join(strings.Fields(r.Method+" "+address+" "+r.Operation+" "+r.Result()), " ")
	if r.APIError != "" {
		text += " with errors"
	}
	return text
}

// body is a request's or a response's, as text of at most about limit bytes.
func (r report) body(id string, limit int) string {
	data := fact.ReadableBody(r.Blob(id))
	if !utf8.Valid(data) {
		return fmt.Sprintf("(%d bytes of binary data)", len(data))
	}
	return excerpt(string(data), limit)
}

// received is what a request was answered with. An error page begins with all head, so
// what it says stands for it.
func (r report) received(request digest.Request, limit int) string {
	if request.MIME == "text/html" && request.Excerpt != "" {
		return request.Excerpt
	}
	return r.body(request.ResponseBody, limit)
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
