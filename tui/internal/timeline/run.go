// Package timeline arranges a run for the screen. recordings.Fold makes steps of
// the events; here they become rows among the notices, with each agent's lists of
// messages and requests. Watching live, attaching late and viewing a recording
// differ only in when the events come.
package timeline

import (
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Run is all that the events so far add up to.
type Run struct {
	// Seq is the last event applied.
	Seq uint64
	// Rows are in order of arrival, but a plan's steps follow their plan.
	Rows   []*Row
	Agents []*Agent
	// Holds wait for the human, oldest first.
	Holds []*Hold
	State recordings.State
	// Pickers counts how often the workbench has opened its picker.
	Pickers int
	Notes   recordings.Notes
	// Latest is the call that began last, or the plan that has ended since.
	Latest *Row
	// Hint is the last tip for the person watching.
	Hint string

	// Calls and Tokens are what the agents paid for; Steps are calls within plans.
	Calls, Steps, Tokens int
	// Trimmed counts the rows that Trim has dropped.
	Trimmed int
	Score   Score
	// Problems are as SetProblems last got them.
	Problems []recordings.Problem

	fold     recordings.Fold
	agents   map[string]*Agent
	calls    map[int64]*Row
	requests map[string]*Request
	running  map[*Row]bool
	// firstChanged is the first row that the current batch has changed.
	firstChanged int
}

// Hold is an open wait for the human. It is the same *Hold for as long as it waits.
type Hold struct {
	recordings.Hold
	Agent *Agent
	// Row is the call that waits; a request may be held without one.
	Row   *Row
	Since time.Time
}

// New returns a run with no events.
func New() *Run {
	return &Run{
		// The agents' lists hold the messages and requests, so that Trim can let them go.
		fold:     recordings.Fold{Keep: 1},
		agents:   map[string]*Agent{"": {}},
		calls:    map[int64]*Row{},
		requests: map[string]*Request{},
		running:  map[*Row]bool{},
	}
}

// Apply takes in a batch, and returns the index of the first row that changed.
func (r *Run) Apply(events []recordings.Event) int {
	r.firstChanged = len(r.Rows)
	for i := range events {
		r.Seq = max(r.Seq, events[i].Seq)
		r.apply(&events[i])
	}
	return r.firstChanged
}

// Running counts the calls that have not been answered.
func (r *Run) Running() int { return len(r.running) }

// Connected lists the agents that have not left.
func (r *Run) Connected() []*Agent {
	return slices.DeleteFunc(slices.Clone(r.Agents), func(a *Agent) bool { return a.Left })
}

// Finish says that no more events will come, so nothing runs or waits any more.
func (r *Run) Finish() {
	for _, a := range r.agents {
		r.fold.Add(recordings.Event{Kind: recordings.KindEnd, Agent: a.Name})
		r.leave(a)
	}
}

func (r *Run) apply(e *recordings.Event) {
	switch {
	case e.Kind == recordings.KindCall && e.Invocation != nil:
		r.begin(e, r.fold.Add(*e))
	case e.Kind == recordings.KindPage && e.Page != nil:
		r.page(e)
	case e.Kind == recordings.KindConsole && e.Console != nil:
		r.message(e)
	case e.Kind == recordings.KindRequest && e.Request != nil:
		r.request(e)
	default:
		r.react(e, r.add(e))
	}
}

// add gives an event to the fold, and returns the row that it changed, or nil.
func (r *Run) add(e *recordings.Event) *Row {
	step := r.fold.Add(*e)
	if step == nil {
		return nil
	}
	row := r.calls[step.Call]
	r.touch(row)
	return row
}

// addToLatest is add for what a page does, which goes with the agent's latest call if it names none.
func (r *Run) addToLatest(e *recordings.Event) (*Agent, *Row) {
	named := r.calls[e.Call]
	if named != nil {
		return named.Agent, r.add(e)
	}
	a := r.agentNamed(e.Agent)
	if a.Last != nil {
		late := *e
		late.Call = a.Last.ID
		r.add(&late)
	}
	return a, a.Last
}

// react updates what the screen keeps beside the steps. row may be nil.
func (r *Run) react(e *recordings.Event, row *Row) {
	switch {
	case e.Kind == recordings.KindJoin, e.Kind == recordings.KindStart:
		r.join(e)
	case e.Kind == recordings.KindEnd:
		r.end(e)
	case e.Kind == recordings.KindHeld, e.Kind == recordings.KindDecision:
		r.updateHolds()
	case e.Kind == recordings.KindNotice && e.Notice != nil:
		r.notice(e, e.Notice)
	case e.Kind == recordings.KindState && e.State != nil:
		if e.State.Picking && !r.State.Picking {
			r.Pickers++
		}
		r.State = *e.State
	case e.Kind == recordings.KindNotes && e.Notes != nil:
		r.Notes = *e.Notes
	case row == nil:
	case e.Kind == recordings.KindReply && e.Reply != nil:
		r.answered(row)
		r.Score.update(row)
	default:
		r.Score.update(row)
	}
}

// touch notes that a row has changed, unless it has been trimmed.
func (r *Run) touch(row *Row) {
	if row != nil && row.Index >= 0 {
		r.firstChanged = min(r.firstChanged, row.Index)
	}
}

func (r *Run) insert(row *Row, at int) {
	r.Rows = slices.Insert(r.Rows, at, row)
	for i := at; i < len(r.Rows); i++ {
		r.Rows[i].Index = i
	}
	r.touch(row)
}

func (r *Run) notice(e *recordings.Event, n *recordings.Notice) {
	if n.Level == "hint" {
		r.Hint = n.Text
		return
	}
	a := r.agentNamed(e.Agent)
	row := &Row{
		Step:     &recordings.Step{Time: e.Time, Tab: e.Tab},
		Agent:    a,
		Notice:   n,
		previous: a.Last,
	}
	if a.Name == "" {
		row.previous = r.Latest
	}
	r.insert(row, len(r.Rows))
}

func (r *Run) begin(e *recordings.Event, step *recordings.Step) {
	a := r.agentNamed(e.Agent)
	row := &Row{
		Step:         step,
		ID:           e.Call,
		Agent:        a,
		Plan:         r.calls[e.Parent],
		previous:     a.Last,
		messageStart: a.messages.end(),
		requestStart: a.requests.end(),
		messageEnd:   a.messages.end(),
		requestEnd:   a.requests.end(),
	}
	at := len(r.Rows)
	if row.Plan != nil {
		at = row.Plan.lastStep().Index + 1
		row.Plan.Steps = append(row.Plan.Steps, row)
		r.Steps++
		r.Score.update(row.Plan)
	} else {
		r.Calls++
	}
	r.Score.begin(row)
	r.insert(row, at)
	r.calls[e.Call] = row
	r.running[row] = true
	r.Latest = row
	a.Last = row
}

func (r *Run) answered(row *Row) {
	delete(r.running, row)
	// A step's reply goes to its plan, and the human's to nobody.
	if row.Plan == nil && !row.Human {
		r.Tokens += row.Reply.Tokens
	}
	if row.Owns(r.Latest) {
		r.Latest = row
	}
}

func (r *Run) page(e *recordings.Event) {
	a, _ := r.addToLatest(e)
	if TreeID(*e.Page) != "" {
		a.Page = *e.Page
	}
}

// updateHolds ties the fold's open holds to agents and rows.
func (r *Run) updateHolds() {
	var holds []*Hold
	for _, open := range r.fold.Holds() {
		hold := r.Hold(open.ID)
		if hold == nil {
			hold = &Hold{Agent: r.agentNamed(open.Agent), Since: open.Since}
		}
		hold.Hold = open.Hold
		hold.Row = r.calls[open.Call]
		holds = append(holds, hold)
	}
	r.Holds = holds
}

// Hold is the open hold with an ID, or nil.
func (r *Run) Hold(id int64) *Hold {
	for _, hold := range r.Holds {
		if hold.ID == id {
			return hold
		}
	}
	return nil
}
