package plan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Host makes a plan's calls.
type Host interface {
	// Context ends with the plan's own call.
	Context() context.Context
	// Describe says what a tool is. One that does not exist has no traits.
	Describe(tool string) Traits
	// Complete adds to a step's arguments its group's tab, which may be empty, and
	// what the plan's own call set for all steps. Finish adds what that call set
	// for the last one.
	Complete(tool string, args map[string]any, tab string) map[string]any
	Finish(args map[string]any) map[string]any
	// Vet says why a call would be refused, without making it.
	Vet(tool string, args json.RawMessage) error
	HasTab(id string) error
	// Call may be used by several goroutines at once.
	Call(label, tool string, args json.RawMessage) Outcome
}

// Traits is what a plan has to know of a tool.
type Traits struct {
	// RunsPlans keeps the tool out of plans.
	RunsPlans bool
	// ChoosesTab keeps it out of parallel groups, which each stay on one tab.
	ChoosesTab bool
	// GivesValue makes saveAs keep the reply's data and not its text.
	GivesValue bool
}

// Outcome is what came of one call.
type Outcome struct {
	// Call is its number in the log.
	Call int64
	// Code is empty on success.
	Code fault.Code
	// Text is the whole reply, and Data its value for programs.
	Text string
	Data json.RawMessage
	// Said is the tool's own part of Text, or its error without the code.
	Said string
	// Reads is true when Said is what the call was made for.
	Reads bool
	// Notes are what the call caused, apart from changes to the page.
	Notes []string
}

// run is a plan and how far it has got.
type run struct {
	id       string
	key      [sha256.Size]byte
	strategy string
	main     *lane
	groups   []*lane
	// texts are the Texts of the calls that began and resumed it.
	texts []string
	// held tells a run that waits for the human from one that waits for resume.
	held    bool
	shelved time.Time
}

// lane is steps that run one after another.
type lane struct {
	steps  []step
	values *values
	// done has a record for each step that is over, so its length is the next step.
	done []record
	// reported is how many records earlier replies have shown.
	reported int
	// asked is true once the next step's question has been put.
	asked bool
	// waiting is the outcome of the next step if that was held.
	waiting *Outcome
}

// record is how a step ended.
type record struct {
	step
	Outcome
	skipped bool
}

// failed is false of a failure that the plan allows for.
func (r record) failed() bool {
	return r.Code != "" && (!r.mayFail || slices.Contains(fatal, r.Code))
}

// Run begins a plan, or goes on with one on the shelf. The report counts even
// beside an error.
func Run(p *Plan, shelf *Shelf, host Host) (Report, error) {
	r, err := shelf.take(p, host)
	if err != nil {
		return Report{}, err
	}
	if r.main.advance(host, r.strategy) {
		var wg sync.WaitGroup
		for _, g := range r.groups {
			if g.values == nil {
				g.values = r.main.values.clone()
			}
			wg.Go(func() { g.advance(host, r.strategy) })
		}
		wg.Wait()
	}
	r.held = slices.ContainsFunc(r.lanes(), func(l *lane) bool { return l.waiting != nil })
	if r.held || r.main.asked {
		shelf.name(r)
		defer shelf.put(r)
	}
	return r.report()
}

func (r *run) lanes() []*lane { return append([]*lane{r.main}, r.groups...) }

// advance runs steps until the lane must stop, and reports whether it reached its end.
func (l *lane) advance(host Host, strategy string) bool {
	for !l.aborted(strategy) {
		if len(l.done) == len(l.steps) {
			return true
		}
		if !l.takeStep(host) {
			return false
		}
	}
	return false
}

// takeStep runs or skips the next step. It returns false if the step has to wait,
// for an answer or for the human.
func (l *lane) takeStep(host Host) bool {
	s := l.steps[len(l.done)]
	// A step that has begun is not judged again: resume may have changed its variables.
	if !l.asked && l.waiting == nil {
		goes, err := s.when.holds(l.values)
		switch {
		case err != nil:
			l.done = append(l.done, record{step: s, Outcome: failure(err)})
			return true
		case !goes:
			l.done = append(l.done, record{step: s, skipped: true})
			return true
		case s.question != "":
			l.asked = true
			return false
		}
	}
	l.asked = false
	l.waiting = nil
	outcome := l.call(host, s)
	if outcome.Code == fault.Held {
		l.waiting = &outcome
		return false
	}
	l.done = append(l.done, record{step: s, Outcome: outcome})
	return true
}

func failure(err error) Outcome {
	return Outcome{Code: cmp.Or(fault.CodeOf(err), fault.InvalidArgs), Said: fault.MessageOf(err)}
}

// aborted is true after a failure that ends the lane. No strategy goes on past
// the human's no, or without its browser.
func (l *lane) aborted(strategy string) bool {
	if len(l.done) == 0 {
		return false
	}
	last := l.done[len(l.done)-1]
	return last.failed() && (strategy != "continue" || slices.Contains(fatal, last.Code))
}

var fatal = []fault.Code{fault.Denied, fault.Cancelled, fault.BrowserRestarted, fault.BrowserUnavailable}

func (l *lane) call(host Host, s step) Outcome {
	if s.carryOut != nil {
		return s.carryOut(host)
	}
	if s.tool == "" {
		return Outcome{} // the step was only a question
	}
	args, _, err := l.values.fill(s.args, probe)
	if err != nil {
		return failure(err)
	}
	out := host.Call(s.label, s.tool, args)
	if s.saveAs != "" && out.Code == "" {
		l.values.saved[s.saveAs] = s.valueOf(out)
	}
	// The run may be kept for long.
	out.Text = ""
	out.Data = nil
	return out
}

// valueOf is what saveAs keeps of an outcome.
func (s step) valueOf(out Outcome) any {
	if !s.traits.GivesValue {
		return out.Text
	}
	var value any
	_ = json.Unmarshal(out.Data, &value) // undefined has no data, and is saved as null
	return value
}
