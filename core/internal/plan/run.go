package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Host makes a plan's calls.
type Host interface {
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

// Outcome is what came of one call.
type Outcome struct {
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
	// told is how many records earlier replies have shown.
	told int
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
	r.held = false
	for _, l := range r.lanes() {
		r.held = r.held || l.waiting != nil
	}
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
		s := l.steps[len(l.done)]
		over := record{step: s}
		// A step that has begun is not judged again: resume may have changed its variables.
		goes, err := true, error(nil)
		if !l.asked && l.waiting == nil {
			if goes, err = s.when.holds(l.values); goes && s.question != "" {
				l.asked = true
				return false
			}
		}
		l.asked, l.waiting = false, nil
		if goes && s.tool != "" {
			over.Outcome, err = l.call(host, s)
		}
		switch {
		case err != nil:
			over.Code, over.Said = cmp.Or(fault.CodeOf(err), fault.InvalidArgs), fault.MessageOf(err)
		case over.Code == fault.Held:
			l.waiting = &over.Outcome
			return false
		default:
			over.skipped = !goes
		}
		l.done = append(l.done, over)
	}
	return false
}

// aborted is true after a failure that ends the lane. No strategy goes on past
// the human's no, or without its browser.
func (l *lane) aborted(strategy string) bool {
	if len(l.done) == 0 {
		return false
	}
	switch l.done[len(l.done)-1].Code {
	case "":
		return false
	case fault.Denied, fault.Cancelled, fault.BrowserRestarted, fault.BrowserUnavailable:
		return true
	}
	return strategy != "continue"
}

func (l *lane) call(host Host, s step) (Outcome, error) {
	args, _, err := l.values.fill(s.args)
	if err != nil {
		return Outcome{}, err
	}
	out := host.Call(s.label, s.tool, args)
	if s.saveAs != "" && out.Code == "" {
		var value any = out.Text
		if s.tool == "evaluate" {
			value = nil
			_ = json.Unmarshal(out.Data, &value) // undefined has no data, and is saved as null
		}
		l.values.saved[s.saveAs] = value
	}
	out.Text, out.Data = "", nil // the run may be kept for long
	return out, nil
}
