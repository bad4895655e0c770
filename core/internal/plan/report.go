package plan

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const (
	// shortLine is the most characters of a step's line, unless it reads.
	shortLine = 160
	// A report of this size comes near the limits of a reply.
	longReport      = 6000
	longReportLines = 150
)

// Report is what one call of a plan did.
type Report struct {
	// Text has a line for each step that ended in this call.
	Text string `json:"-"`
	// WantsPicture is true when a step failed under the capture_image strategy.
	WantsPicture bool `json:"-"`

	// Status is done, failed, held or suspended. The last two have an ID.
	Status   string         `json:"status"`
	ID       string         `json:"planId,omitempty"`
	Question string         `json:"question,omitempty"`
	Steps    []StepReport   `json:"steps"`
	Saved    map[string]any `json:"saved,omitempty"`
}

// StepReport is how a step stands.
type StepReport struct {
	Step string `json:"step"`
	Tool string `json:"tool,omitempty"`
	// Status is ok, skipped, not_run or the code of a failure.
	Status string `json:"status"`
}

func (r *run) report() (Report, error) {
	report := Report{Status: "done", Saved: map[string]any{}}
	var failures []record
	var held *record
	for _, l := range r.lanes() {
		for i, s := range l.steps {
			report.Steps = append(report.Steps, StepReport{Step: s.label, Tool: s.tool, Status: l.status(i)})
		}
		for _, over := range l.done {
			if over.failed() {
				failures = append(failures, over)
			}
		}
		if l.waiting != nil && held == nil {
			held = &record{step: l.steps[len(l.done)], Outcome: *l.waiting}
		}
		if l.values != nil {
			maps.Copy(report.Saved, l.values.saved)
		}
	}
	var err error
	var lead string
	var quoted *record
	switch {
	case held != nil:
		report.Status = "held"
		report.ID = r.id
		err = fault.New(fault.Held, "Step %s: %s\n%s No step will be repeated; resume=%s goes on too.", held.step, held.Said, r.account(), r.id)
	case r.main.asked:
		next := r.main.steps[len(r.main.done)]
		report.Status = "suspended"
		report.ID = r.id
		report.Question = ax.Clip(r.main.values.fillText(next.question), 2000)
		lead = fmt.Sprintf("Suspended before step %s: %s\nGo on with run_plan resume={\"planId\":%q,\"answer\":\"…\"}", next, ax.Plain(report.Question), r.id)
	case len(failures) > 0:
		quoted = r.cause(failures)
		report.Status = "failed"
		report.WantsPicture = r.strategy == "capture_image"
		err = fault.New(quoted.Code, "Step %s failed: %s\n%s", quoted.step, quoted.Said, r.account())
	}
	lines := strings.Join(r.lines(quoted), "\n")
	if report.Status == "done" && (len(lines) > longReport || strings.Count(lines, "\n") > longReportLines) {
		lead = r.account() // the lines of the last steps may be cut off
	}
	report.Text = strings.TrimSpace(lead + "\n" + lines)
	return report, err
}

// cause is the failure that ended a lane, or else the first.
func (r *run) cause(failures []record) *record {
	for _, l := range r.lanes() {
		if l.aborted(r.strategy) {
			return &l.done[len(l.done)-1]
		}
	}
	return &failures[0]
}

func (l *lane) status(i int) string {
	switch {
	case i == len(l.done) && l.waiting != nil:
		return string(fault.Held)
	case i >= len(l.done):
		return "not_run"
	case l.done[i].skipped:
		return "skipped"
	}
	return cmp.Or(string(l.done[i].Code), "ok")
}

// lines prints the steps that no reply has shown. quoted is the failure that the
// reply starts with, if any.
func (r *run) lines(quoted *record) (lines []string) {
	for _, l := range r.lanes() {
		for _, over := range l.done[l.reported:] {
			isQuoted := quoted != nil && quoted.label == over.label
			lines = append(lines, over.label+" "+over.summary(isQuoted))
			for _, note := range over.Notes {
				lines = append(lines, "  "+note)
			}
		}
		l.reported = len(l.done)
		if l.waiting != nil {
			lines = append(lines, l.waiting.Notes...)
		}
	}
	return lines
}

// summary is a step's line without its number.
func (r record) summary(isQuoted bool) string {
	switch {
	case r.skipped:
		return "Skipped " + cmp.Or(r.tool, "the question") + ": if was false"
	case r.tool == "" && r.Code == "":
		return "Resumed"
	case isQuoted:
		return fmt.Sprintf("Failed %s: %s", r.tool, r.Code)
	case r.Code != "":
		return fmt.Sprintf("Failed %s: %s: %s", r.tool, r.Code, short(r.Said, 2*shortLine))
	case r.saveAs != "" && !r.Reads:
		return "$" + r.saveAs + " = " + short(r.Said, shortLine)
	case r.saveAs != "":
		return "$" + r.saveAs + " = " + r.Said
	case !r.Reads:
		return short(r.Said, shortLine)
	}
	return r.Said
}

func short(text string, limit int) string {
	return ax.Clip(strings.ReplaceAll(text, "\n", "; "), limit)
}

// heading is the part of an account that a step belongs in.
func (l *lane) heading(i int) string {
	switch {
	case i >= len(l.done):
		return "Not run"
	case l.done[i].skipped:
		return "Skipped"
	case l.done[i].Code != "":
		return "Failed"
	}
	return "Ran"
}

// account says which steps ran: "Ran: 1-3. Failed: 4. Not run: 5-6."
func (r *run) account() string {
	spans := map[string][]string{}
	for _, l := range r.lanes() {
		for from := 0; from < len(l.steps); {
			heading := l.heading(from)
			to := from
			for to+1 < len(l.steps) && l.heading(to+1) == heading {
				to++
			}
			span := l.steps[from].label
			if to > from {
				span += "-" + l.steps[to].label
			}
			spans[heading] = append(spans[heading], span)
			from = to + 1
		}
	}
	sentences := []string{"Ran: " + cmp.Or(strings.Join(spans["Ran"], ", "), "none") + "."}
	for _, kind := range []string{"Skipped", "Failed", "Not run"} {
		if len(spans[kind]) > 0 {
			sentences = append(sentences, kind+": "+strings.Join(spans[kind], ", ")+".")
		}
	}
	return strings.Join(sentences, " ")
}
