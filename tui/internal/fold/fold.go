// Package fold turns a log of events into what the screen shows. Watching live,
// attaching late and viewing a recording differ only in when the events come.
package fold

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Run is all that the events so far add up to.
type Run struct {
	// Seq is the last event folded.
	Seq uint64
	// Rows are in order of arrival, but a plan's steps follow their plan.
	Rows   []*Row
	Agents []*Agent
	// Holds wait for the human, oldest first.
	Holds []*Hold
	State recordings.State
	// Latest is the call that began last, or the plan that has ended since.
	Latest *Row
	// Hint is the last tip for the person watching.
	Hint string

	// Calls and Tokens are what the agents paid for; Steps are calls within plans.
	Calls, Steps, Tokens int
	// Trimmed counts the rows that Trim has dropped.
	Trimmed int
	// Guesses counts Cortex's top predictions that were put to the test.
	Guesses, Hits int

	agents   map[string]*Agent
	calls    map[int64]*Row
	requests map[string]*Request
	open     map[*Row]bool
	changed  int
}

// Agent is one connection. Events about the whole workbench have one with no name.
type Agent struct {
	Name string
	// Number counts agents from 0, and picks a colour.
	Number int
	Run    recordings.Run
	Left   bool
	// Last is its latest call.
	Last *Row
	// Tree is the latest tree of any of its tabs.
	Tree recordings.BlobID

	own      *Row // its latest call that was neither the human's nor a plan
	messages []*Message
	requests []*Request
	// lostMessages and lostRequests count those that Trim has dropped from the front.
	lostMessages, lostRequests int
}

func (a *Agent) logged() int { return a.lostMessages + len(a.messages) }

func (a *Agent) requested() int { return a.lostRequests + len(a.requests) }

// Hold is an open wait for the human.
type Hold struct {
	recordings.Hold
	Agent *Agent
	// Row is the call that waits; a request may be held without one.
	Row   *Row
	Since time.Time
}

// Message is a console message and the call it came with, if any.
type Message struct {
	*recordings.Console
	Row *Row
}

// Request is the latest state of a request and the call it came with, if any.
type Request struct {
	*recordings.Request
	Row *Row
}

// Outcome is the status, or what there is in place of one.
func (q *Request) Outcome() string {
	switch {
	case q.Status != 0:
		return strconv.Itoa(q.Status)
	case q.Failure != "":
		return q.Failure
	}
	return "pending"
}

// New returns a run with no events.
func New() *Run {
	return &Run{
		agents: map[string]*Agent{"": {}}, calls: map[int64]*Row{},
		requests: map[string]*Request{}, open: map[*Row]bool{},
	}
}

// Apply folds a batch in, and returns the index of the first row that changed.
func (r *Run) Apply(events []recordings.Event) int {
	r.changed = len(r.Rows)
	for i := range events {
		r.Seq = max(r.Seq, events[i].Seq)
		r.apply(&events[i])
	}
	return r.changed
}

// Running counts the calls that have not been answered.
func (r *Run) Running() int { return len(r.open) }

// Connected lists the agents that have not left.
func (r *Run) Connected() []*Agent {
	return slices.DeleteFunc(slices.Clone(r.Agents), func(a *Agent) bool { return a.Left })
}

// Finish says that no more events will come, so nothing runs or waits any more.
func (r *Run) Finish() {
	for _, a := range r.Agents {
		r.leave(a)
	}
	r.Holds = nil
}

func (r *Run) apply(e *recordings.Event) {
	row := r.calls[e.Call]
	if row != nil {
		r.touch(row)
	}
	switch {
	case e.Kind == recordings.KindJoin || e.Kind == recordings.KindStart:
		r.join(e)
	case e.Kind == recordings.KindEnd:
		a, text := r.agent(e), " left"
		if e.Notice != nil && e.Notice.Text != "" {
			text += ": " + e.Notice.Text
		}
		r.leave(a)
		r.notice(e, &recordings.Notice{Level: "end", Text: a.Name + text})
	case e.Kind == recordings.KindCall && e.Invocation != nil:
		r.call(e)
	case e.Kind == recordings.KindHeld && e.Hold != nil:
		r.hold(e, row)
	case e.Kind == recordings.KindDecision && e.Decision != nil:
		r.decide(e.Decision)
	case e.Kind == recordings.KindPage && e.Page != nil:
		r.page(e, row)
	case e.Kind == recordings.KindConsole && e.Console != nil:
		r.message(e, row)
	case e.Kind == recordings.KindRequest && e.Request != nil:
		r.request(e, row)
	case e.Kind == recordings.KindNotice && e.Notice != nil && e.Notice.Level == "hint":
		r.Hint = e.Notice.Text
	case e.Kind == recordings.KindNotice && e.Notice != nil:
		r.notice(e, e.Notice)
	case e.Kind == recordings.KindState && e.State != nil:
		r.State = *e.State
	case row != nil:
		r.progress(e, row)
	}
}

// touch notes that a row has changed, unless it has been trimmed.
func (r *Run) touch(row *Row) {
	if row.Index >= 0 {
		r.changed = min(r.changed, row.Index)
	}
}

// progress folds the events that mean nothing without their call.
func (r *Run) progress(e *recordings.Event, row *Row) {
	switch {
	case e.Kind == recordings.KindTarget && e.Target != nil:
		row.Target, row.Tab = e.Target, cmp.Or(e.Tab, row.Tab)
		if known := *row.Invocation; strings.Contains(known.Why, recordings.Withheld) {
			var args struct{ Why string }
			_ = json.Unmarshal(row.Args(), &args) // without them, there is no reason to show
			known.Why, row.Invocation = args.Why, &known
		}
	case e.Kind == recordings.KindReply && e.Reply != nil:
		row.Reply, row.Tab = e.Reply, cmp.Or(e.Tab, row.Tab)
		delete(r.open, row)
		// A step's reply goes to its plan, and the human's to nobody.
		if row.Parent == nil && !row.Invocation.Human {
			r.Tokens += e.Reply.Tokens
		}
		if row.Owns(r.Latest) {
			r.Latest = row
		}
	case e.Kind == recordings.KindCortex && e.Cortex != nil:
		r.score(row, -1)
		row.Cortex = e.Cortex
		r.score(row, 1)
	case e.Kind == recordings.KindDownload && e.Download != nil:
		row.Downloads = append(slices.DeleteFunc(row.Downloads,
			func(d *recordings.Download) bool { return d.ID == e.Download.ID }), e.Download)
	}
}

func (r *Run) agent(e *recordings.Event) *Agent {
	a := r.agents[e.Agent]
	if a == nil {
		a = &Agent{Name: e.Agent, Number: len(r.Agents)}
		r.agents[e.Agent] = a
		r.Agents = append(r.Agents, a)
	}
	return a
}

func (r *Run) join(e *recordings.Event) {
	known := r.agents[e.Agent]
	if known != nil && known.Left {
		delete(r.agents, e.Agent)
	}
	a := r.agent(e)
	if e.Run != nil {
		a.Run = *e.Run
	}
	if a == known {
		return
	}
	text := a.Name + " connected"
	if a.Run.Via != "" {
		text += " over " + a.Run.Via
	}
	if a.Run.Scripted {
		text += " (scripted)"
	}
	if a.Run.Via == "replay" {
		text = a.Name + " began: a recording runs again, with no model"
	}
	r.notice(e, &recordings.Notice{Level: "join", Text: text})
}

func (r *Run) leave(a *Agent) {
	a.Left = a.Name != ""
	for row := range r.open {
		if row.Agent == a {
			delete(r.open, row)
		}
	}
	r.Holds = slices.DeleteFunc(r.Holds, func(h *Hold) bool {
		if h.Agent == a && h.Row != nil {
			h.Row.Hold = nil
		}
		return h.Agent == a
	})
}

func (r *Run) notice(e *recordings.Event, n *recordings.Notice) {
	a := r.agent(e)
	row := &Row{Time: e.Time, Agent: a, Tab: e.Tab, Notice: n, before: a.Last}
	if a.Name == "" {
		row.before = r.Latest
	}
	r.insert(row, len(r.Rows))
}

func (r *Run) call(e *recordings.Event) {
	a := r.agent(e)
	row := &Row{
		ID: e.Call, Time: e.Time, Agent: a, Tab: e.Tab, Invocation: e.Invocation, Parent: r.calls[e.Parent],
		before: a.Last, messages: a.logged(), requests: a.requested(),
	}
	at := len(r.Rows)
	if row.Parent != nil {
		at = row.Parent.last().Index + 1
		row.Parent.Steps = append(row.Parent.Steps, row)
		r.Steps++
	} else {
		r.Calls++
	}
	if e.Invocation.Tool != "run_plan" && !e.Invocation.Human {
		if a.own != nil {
			a.own.Then = e.Invocation.Tool
			r.score(a.own, 1)
		}
		a.own = row
	}
	r.insert(row, at)
	r.calls[e.Call], r.open[row], r.Latest, a.Last = row, true, row, row
}

func (r *Run) insert(row *Row, at int) {
	r.Rows = slices.Insert(r.Rows, at, row)
	for i := at; i < len(r.Rows); i++ {
		r.Rows[i].Index = i
	}
	r.changed = min(r.changed, at)
}

// score counts a prediction once both it and what followed are known.
func (r *Run) score(row *Row, by int) {
	if row.Then == "" || row.Cortex == nil || len(row.Cortex.Predictions) == 0 {
		return
	}
	r.Guesses += by
	if row.Cortex.Predictions[0].Tool == row.Then {
		r.Hits += by
	}
}

func (r *Run) hold(e *recordings.Event, row *Row) {
	i := slices.IndexFunc(r.Holds, func(h *Hold) bool { return h.ID == e.Hold.ID })
	if i < 0 {
		i = len(r.Holds)
		r.Holds = append(r.Holds, &Hold{Agent: r.agent(e), Since: e.Time})
	}
	h := r.Holds[i]
	if h.Row != nil && h.Row.Hold == h {
		h.Row.Hold = nil
	}
	h.Hold, h.Row = *e.Hold, row
	if row != nil {
		row.Hold = h
	}
}

func (r *Run) decide(d *recordings.Decision) {
	i := slices.IndexFunc(r.Holds, func(h *Hold) bool { return h.ID == d.Hold })
	if i < 0 {
		return
	}
	if h := r.Holds[i]; h.Row != nil {
		if h.Row.Hold == h {
			h.Row.Hold = nil
		}
		h.Row.Decisions = append(h.Row.Decisions, d)
	}
	r.Holds = slices.Delete(r.Holds, i, i+1)
}

func (r *Run) page(e *recordings.Event, row *Row) {
	a, p := r.owner(e, row), e.Page
	a.Tree = cmp.Or(p.Tree, a.Tree)
	if row = cmp.Or(row, a.Last); row == nil {
		return
	}
	was := row.Page
	row.Page = recordings.Page{
		URL: cmp.Or(p.URL, was.URL), Title: cmp.Or(p.Title, was.Title),
		Tree: cmp.Or(p.Tree, was.Tree), Picture: cmp.Or(p.Picture, was.Picture),
		Width: cmp.Or(p.Width, was.Width), Height: cmp.Or(p.Height, was.Height),
	}
}

func (r *Run) owner(e *recordings.Event, row *Row) *Agent {
	if row != nil {
		return row.Agent
	}
	return r.agent(e)
}

func (r *Run) message(e *recordings.Event, row *Row) {
	a := r.owner(e, row)
	m := &Message{Console: e.Console, Row: cmp.Or(row, a.Last)}
	a.messages = append(a.messages, m)
	if m.Row == nil {
		return
	}
	r.touch(m.Row)
	m.Row.Messages = append(m.Row.Messages, m)
	m.Row.messages, a.Last.messages = a.logged(), a.logged()
	if m.Level == "error" {
		m.Row.Errors++
	}
}

func (r *Run) request(e *recordings.Event, row *Row) {
	q := r.requests[e.Request.ID]
	if q == nil {
		a := r.owner(e, row)
		q = &Request{Request: &recordings.Request{}, Row: cmp.Or(row, a.Last)}
		r.requests[e.Request.ID] = q
		a.requests = append(a.requests, q)
		if q.Row != nil {
			q.Row.Requests = append(q.Row.Requests, q)
			q.Row.requests, a.Last.requests = a.requested(), a.requested()
		}
	}
	if q.Row != nil {
		r.touch(q.Row)
		if Bad(q.Exchange) {
			q.Row.Failures--
		}
		if Bad(e.Request.Exchange) {
			q.Row.Failures++
		}
	}
	q.Request = e.Request
}
