package engine

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// passage is a call's way through the gate.
type passage struct {
	// stepped is true once a pause has let it through.
	stepped bool
	// approved is the subject that the human said yes to, for reason.
	approved, reason string
	// edited is true when the human gave it its arguments.
	edited bool
	// judged is nil until it has passed, and then has the slots that did.
	judged map[string]*page.Element
	// resumed is true when it goes on from where the same call answered "held".
	resumed bool
	// toolEnds is when a tool that has asked for a late element runs out of time.
	toolEnds time.Time
	// acting is the tab that it counts as acting on.
	acting *Tab
	// underWay is set while it counts as acting.
	underWay atomic.Pointer[UnderWay]
	// interruption is set while it runs, to what a takeover would end it with.
	interruption atomic.Pointer[fault.Error]
}

// question is what a command needs to know of the call behind a hold.
type question struct {
	agent     *Agent
	tab       *Tab
	spec      *Tool
	highlight page.Highlight
	// judged is not nil when the tool has started, so that its arguments are final.
	judged map[string]*page.Element
	// aims is true when the call has a target to replace.
	aims bool
}

func (c *Call) ticket(kind recordings.HoldKind, what string) gate.Ticket {
	t := gate.Ticket{
		Hold:  recordings.Hold{Kind: kind, What: what},
		Agent: c.Agent.Name, Call: c.ID, Key: c.Spec.Name + " " + c.digest(),
		Deadline: c.began.Add(c.HoldFor()), Progress: c.Progress,
	}
	if c.Parent != nil {
		// The client is waiting for the plan, and has been since that began.
		t.Parent, t.Deadline = c.Parent.ID, c.Parent.began.Add(c.HoldFor())
	}
	// An approval that came too late to act on would be lost; "held" keeps it.
	if ends := c.passage.toolEnds; !ends.IsZero() && ends.Add(-time.Second).Before(t.Deadline) {
		t.Deadline = ends.Add(-time.Second)
	}
	if c.Tab != nil {
		t.Tab, t.URL = c.Tab.ID, c.showWholeURL(c.Tab.Status().URL)
	}
	return t
}

// passPause is the first stage. A paused call keeps its place in the agent's
// order, so the calls that a pause does not hold must step out of that order.
func (c *Call) passPause() error {
	if c.Human || c.intent().Asks == recordings.HoldTakeover {
		c.admission.leave()
		c.admission = new(queue).join()
		return nil
	}
	if !c.engine.steering.gate.Concerns(c.Agent.Name) {
		return nil
	}
	return c.waitOutPause()
}

func (c *Call) waitOutPause() error {
	g := c.engine.steering.gate
	answer, err := g.Pass(c.ctx, c.ticket(recordings.HoldPaused, c.describe()))
	c.passage.stepped = g.Stopped(c.Agent.Name)
	return cmp.Or(err, denial(answer))
}

func denial(a gate.Answer) error {
	if a.Verdict != gate.Denied {
		return nil
	}
	return fault.New(fault.Denied, "The human said no%s Nothing was done.", because(a.Text))
}

func because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + ax.Quote(reason) + "."
}

// passGate runs with the tab taken and the targets resolved, and again from
// Late. It logs the target event, and returns with the tab taken and the
// elements as the human saw them.
func (c *Call) passGate() error {
	c.resume()
	for {
		v, err := c.weigh()
		if err != nil {
			return err
		}
		c.risk = string(v.action.Risk)
		c.logTarget()
		again, err := c.advance(v)
		if err != nil {
			return err
		}
		if !again {
			c.passage.judged = maps.Clone(c.elements)
			return nil
		}
	}
}

func (c *Call) approvalTicket() gate.Ticket {
	t := c.ticket(recordings.HoldApproval, c.describe())
	t.Key += " " + t.Tab
	return t
}

// resume takes up the same call made earlier, if that was held half-way: the
// elements that had passed need not pass again.
func (c *Call) resume() {
	g, p := c.engine.steering.gate, &c.passage
	if c.Human || p.judged != nil || !g.Concerns(c.Agent.Name) {
		return
	}
	earlier, _ := g.Earlier(c.approvalTicket())
	if q, ok := earlier.Data.(*question); ok && q.judged != nil {
		p.resumed, p.judged = true, maps.Clone(q.judged)
		maps.DeleteFunc(p.judged, func(arg string, was *page.Element) bool {
			now := c.elements[arg]
			return now == nil || now.Identity() != was.Identity()
		})
	}
}

// Resumed is true when the same call has already done what comes before its late
// element, and then answered "held".
func (c *Call) Resumed() bool { return c.passage.resumed }

// advance takes a call one step through the gate. again is true if it waited, so
// that it has to be weighed afresh.
func (c *Call) advance(v weight) (again bool, err error) {
	g, p := c.engine.steering.gate, &c.passage
	if c.Human {
		c.enter()
		return false, nil
	}
	if v.effect == gate.Deny {
		return false, fault.New(fault.Denied, "The human's rule %s forbids this. Nothing was done.", ax.Quote(v.reason))
	}
	if p.edited {
		p.edited, p.approved, p.reason = false, v.subject, v.reason
	}
	// A late element adds nothing to what was approved unless it is a reason of its own.
	covered := p.approved == v.subject || p.judged != nil && p.reason != "" && p.reason == v.reason && v.action.Risk == ""
	if !covered && c.intent().needsApproval() && (v.effect == gate.Ask || g.Concerns(c.Agent.Name)) {
		t := c.approvalTicket()
		t.Reason, t.Subject, t.Action = v.reason, v.subject, v.action
		if _, held := g.Earlier(t); held || v.effect == gate.Ask {
			return true, c.seekApproval(t)
		}
	}
	// A takeover either sees the call as running or is seen by it.
	c.enter()
	if c.intent().Asks == recordings.HoldTakeover || !g.TakenOver() && (p.stepped || !g.Stopped(c.Agent.Name)) {
		return false, nil
	}
	c.stepAside()
	if err := c.waitOutPause(); err != nil {
		return false, err
	}
	return true, c.comeBack(true)
}

// enter marks the call as running.
func (c *Call) enter() {
	p := &c.passage
	switch {
	case c.Human || !c.intent().needsApproval() || c.Spec.Scope == HoldsNothing:
	case !c.intent().acts():
		p.interruption.Store(&fault.Error{Code: fault.Held, Message: "The human has taken over the browser. Send the same call again to wait for them."})
	default:
		p.interruption.Store(&fault.Error{Code: fault.Cancelled, Message: "The human has taken over the browser. Your next call waits for them."})
	}
	if c.Tab != nil && c.intent().acts() && p.acting == nil {
		p.acting = c.Tab
		c.engine.steering.act(c.Tab, 1)
	}
	if c.intent().acts() && !c.Human {
		p.underWay.Store(&UnderWay{Mode: c.Agent.ask, Approved: p.approved != ""})
	}
}

// UnderWay is an agent's action that has passed the gate and not yet been answered.
type UnderWay struct {
	// Mode is the agent's own ask mode.
	Mode gate.Mode
	// Approved is true if the human said yes to the action.
	Approved bool
}

// ActionUnderWay returns the action that the tab's agent is carrying out in it.
func (t *Tab) ActionUnderWay() (UnderWay, bool) {
	t.engine.mu.Lock()
	c := t.engine.running[t.lastCall.Load()]
	t.engine.mu.Unlock()
	if c == nil {
		return UnderWay{}, false
	}
	action := c.passage.underWay.Load()
	if action == nil {
		return UnderWay{}, false
	}
	return *action, true
}

// exit undoes enter.
func (c *Call) exit() {
	p := &c.passage
	p.interruption.Store(nil)
	p.underWay.Store(nil)
	if p.acting != nil {
		c.engine.steering.act(p.acting, -1)
		p.acting = nil
	}
}

// stepAside lets other calls by while this one waits for the human.
func (c *Call) stepAside() {
	c.exit()
	c.ReleaseTab()
	c.admission.leave()
}

// comeBack takes up again what stepAside gave up, and finds the elements as they
// are now. With changed, a ref may have come to mean something else.
func (c *Call) comeBack(changed bool) error {
	if c.Spec.Scope == HoldsDesk {
		c.admission = c.Agent.admission.join()
		return c.admission.wait(c.ctx)
	}
	if c.Tab == nil || c.Spec.Scope == BesideTab {
		return nil
	}
	if err := c.TakeTab(c.ctx); err != nil || c.Spec.Recovers {
		return err
	}
	if err := c.Tab.Obstacle(); err != nil {
		return err
	}
	if c.passage.judged != nil {
		return c.refreshLate()
	}
	err := c.resolve()
	if changed && fault.CodeOf(err) == fault.StaleRef {
		err = c.resolve() // a ref that was renamed is refused only once
	}
	return err
}

func (c *Call) refreshLate() error {
	ctx, cancel := c.limited()
	defer cancel()
	for arg, e := range c.elements {
		if c.passage.judged[arg] == nil {
			now, err := e.Refresh(ctx)
			if err != nil {
				return err
			}
			c.elements[arg] = now
		}
	}
	return nil
}

func (c *Call) seekApproval(t gate.Ticket) error {
	p := &c.passage
	q := &question{agent: c.Agent, tab: c.Tab, spec: c.Spec, judged: maps.Clone(p.judged), aims: len(c.intent().Slots) > 0}
	if slots := c.freshSlots(); len(slots) > 0 {
		ctx, cancel := c.limited()
		q.highlight = c.elements[slots[0].Arg].Highlight(ctx)
		cancel()
	}
	if t.Data = q; p.approved != "" && p.judged == nil {
		t.Reason += "; it changed after you approved"
	}
	c.stepAside()
	answer, err := c.engine.steering.gate.Wait(c.ctx, t)
	if err = cmp.Or(err, denial(answer)); err != nil {
		return err
	}
	switch answer.Verdict {
	case gate.Lapsed:
	case gate.Edited, gate.Retargeted:
		err = c.amend(answer)
	default:
		p.approved, p.reason = t.Subject, t.Reason
		if note := "The human approved this call."; !slices.Contains(c.notes, note) {
			c.Note(note)
		}
	}
	// Saying yes to one call lets it through a pause.
	p.stepped = p.stepped || answer.Verdict.Permits()
	if err != nil {
		return err
	}
	return c.comeBack(answer.Verdict.Permits() && !p.edited)
}

// amend gives the call the human's arguments, or the human's element.
func (c *Call) amend(answer gate.Answer) (err error) {
	c.passage.edited = true
	if e, ok := answer.Data.(*page.Element); ok {
		e.Tell()
		c.Note("The human retargeted this call to " + e.InContext() + ".")
		return c.SetArgs(withValue(c.Args, c.intent().Slots[0].Arg, e.Ref))
	}
	// The human edits what the log shows, where a name stands for a typed password.
	typed := map[string]string{}
	for _, slot := range c.intent().Slots {
		if e := c.elements[slot.Arg]; e != nil && e.Secret != "" && slot.Text != nil {
			typed[c.shownText(slot)] = *slot.Text
		}
	}
	if err := c.SetArgs(answer.Args); err != nil {
		return err
	}
	for _, slot := range c.intent().Slots {
		if slot.Text != nil {
			*slot.Text = cmp.Or(typed[*slot.Text], *slot.Text)
		}
	}
	if id := commonOf(c.Args).Tab; id != "" && c.Tab != nil {
		tab, err := c.Agent.Tab(id)
		if err != nil {
			return err
		}
		c.Tab = tab
	}
	// The arguments can be shown once it is known which of their fields take secrets.
	if err = c.comeBack(false); err != nil {
		c.Note("The human edited this call's arguments.")
		return err
	}
	c.Note("The human edited this call to " + ax.Clip(string(c.loggedArgs()), 1000))
	c.stepAside()
	return nil
}

// withValue encodes args with a new value at a path such as fields.1.target.
func withValue(args any, path, value string) json.RawMessage {
	root := asMap(args)
	var at any = root
	steps := strings.Split(path, ".")
	for _, step := range steps[:len(steps)-1] {
		if i, err := strconv.Atoi(step); err == nil {
			at = at.([]any)[i]
		} else {
			at = at.(map[string]any)[step]
		}
	}
	at.(map[string]any)[steps[len(steps)-1]] = value
	raw, _ := json.Marshal(root) // it was read from JSON
	return raw
}
