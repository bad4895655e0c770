package engine

import (
	"cmp"
	"maps"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// clearance takes one call through the gate, and knows how much of it has passed.
type clearance struct {
	call *Call
	gate *gate.Gate
	cleared

	// approvedSubject is what the human said yes to, and approvedReason why they were asked.
	approvedSubject string
	approvedReason  string
	// edited is true when the human has just given the call its arguments.
	edited bool
	// excusedFrom numbers the pause that the call has been let through, if any.
	excusedFrom int
	// toolEnds is when the running tool is out of time.
	toolEnds time.Time
	// beforeWaiting, if set, is called when a running tool has to wait for the human.
	beforeWaiting func()
	// risk is why the call looks hard to undo.
	risk gate.Risk

	// actingOn is the tab that the call counts as sending input to.
	actingOn *Tab
	// underWay is set while the call is an action that has passed.
	underWay atomic.Pointer[UnderWay]
	// interruption is set while the call runs, to what a takeover would end it with.
	interruption atomic.Pointer[fault.Error]
}

// cleared is how far a call has got. When one answers "held" half-way, the same
// call sent again goes on from there.
type cleared struct {
	// started is true once the tool runs, and its arguments are final.
	started bool
	// passed is the last action that the gate let through.
	passed gate.Action
	// elements are those that have passed, by slot.
	elements map[string]*page.Element
	// receivers are what the call's input may set off.
	receivers []page.Receiver
	// surprises are receivers that came up as the tool ran, and have yet to pass.
	surprises []page.Receiver
	// done is the tool's own note of what it must not do again.
	done any
}

// passPause is the first stage. A paused call keeps its place in the agent's
// order, so the calls that a pause does not hold must step out of that order.
func (k *clearance) passPause() error {
	c := k.call
	if k.ignoresPause() {
		c.admission.leave()
		c.admission = new(queue).join()
		return nil
	}
	if !k.gate.Concerns(c.Agent.Name) {
		return nil
	}
	return k.waitOutPause()
}

func (k *clearance) ignoresPause() bool {
	return k.call.Human || k.call.intent().Asks == recordings.HoldTakeover
}

// isPaused is true while the call must send nothing.
func (k *clearance) isPaused() bool {
	if k.ignoresPause() {
		return false
	}
	if k.gate.TakenOver() {
		return true
	}
	pause := k.gate.PauseOf(k.call.Agent.Name)
	return pause != 0 && pause != k.excusedFrom
}

func (k *clearance) waitOutPause() error {
	answer, err := k.gate.Pass(k.call.ctx, k.ticket(recordings.HoldPaused, k.describe(nil)))
	k.excuse()
	return cmp.Or(err, k.denial(answer))
}

// excuse lets the call through the pause that is on now, and through no later one.
func (k *clearance) excuse() { k.excusedFrom = k.gate.PauseOf(k.call.Agent.Name) }

// pass runs with the tab taken and the targets resolved, and again whenever the
// tool comes upon something new. It logs the target event, and returns with the
// elements as the human saw them.
func (k *clearance) pass() error {
	k.resume()
	for {
		r, err := k.judge()
		if err != nil {
			return err
		}
		k.risk = r.action.Risk
		if k.started {
			k.risk = cmp.Or(r.action.Risk, k.passed.Risk)
		}
		k.call.logTarget()
		waited, err := k.advance(r)
		if err != nil {
			return err
		}
		if !waited {
			k.started = true
			k.passed = r.action
			k.elements = maps.Clone(k.call.elements)
			k.receivers = append(k.receivers, r.receivers...)
			k.surprises = nil
			return nil
		}
	}
}

// advance takes a call one step through the gate. One that waited has to be judged afresh.
func (k *clearance) advance(r ruling) (waited bool, err error) {
	c := k.call
	if c.Human {
		k.enter(r.action)
		return false, nil
	}
	if r.effect == gate.Deny {
		return false, k.forbidden(r)
	}
	if k.edited {
		k.edited = false
		k.approvedSubject = r.subject
		k.approvedReason = r.reason
	}
	if ticket, needed := k.approvalFor(r); needed {
		return true, k.seekApproval(ticket)
	}
	// A takeover either sees the call as running or is seen by it.
	k.enter(r.action)
	if !k.isPaused() {
		return false, nil
	}
	back := k.stepAside()
	if err := k.waitOutPause(); err != nil {
		return false, err
	}
	return true, back(true)
}

func (k *clearance) forbidden(r ruling) error {
	return fault.New(fault.Denied, "The human's rule %s forbids this%s. %s", ax.Quote(r.reason), k.consequences(r.receivers), k.whatWasDone())
}

func (k *clearance) whatWasDone() string {
	if k.call.touched() || k.done != nil {
		return "The call went no further."
	}
	return "Nothing was done."
}

func (k *clearance) denial(a gate.Answer) error {
	if a.Verdict != gate.Denied {
		return nil
	}
	return fault.New(fault.Denied, "The human said no%s %s", because(a.Text), k.whatWasDone())
}

func because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + ax.Quote(reason) + "."
}

// enter marks the call as running.
func (k *clearance) enter(action gate.Action) {
	c := k.call
	intent := c.intent()
	switch {
	case c.Human || !intent.needsApproval() || c.Spec.Scope == HoldsNothing:
	case intent.acts():
		k.interruption.Store(&fault.Error{Code: fault.Cancelled, Message: "The human has taken over the browser. Your next call waits for them."})
	default:
		k.interruption.Store(&fault.Error{Code: fault.Held, Message: "The human has taken over the browser. Send the same call again to wait for them."})
	}
	if intent.acts() {
		k.underWay.Store(&UnderWay{Action: action, Mode: c.Agent.ask, Approved: k.approvedSubject != "", Human: c.Human, tab: c.Tab})
	}
	if c.Tab != nil && intent.acts() && k.actingOn == nil {
		k.actingOn = c.Tab
		c.engine.steering.act(c.Tab, 1)
	}
}

// exit undoes enter.
func (k *clearance) exit() {
	k.interruption.Store(nil)
	k.underWay.Store(nil)
	if k.actingOn != nil {
		k.call.engine.steering.act(k.actingOn, -1)
		k.actingOn = nil
	}
}

// stepAside lets other calls by while this one waits for the human. back takes
// up again what was given up, and finds the elements as they are then; with
// renamedToo, a ref may have come to mean something else.
func (k *clearance) stepAside() (back func(renamedToo bool) error) {
	c := k.call
	if k.beforeWaiting != nil {
		k.beforeWaiting()
	}
	hadTab := c.turn != nil
	k.exit()
	c.ReleaseTab()
	c.admission.leave()
	return func(renamedToo bool) error {
		if c.Spec.Scope == HoldsDesk {
			c.admission = c.Agent.admission.join()
			return c.admission.wait(c.ctx)
		}
		if !hadTab {
			return nil
		}
		if err := c.TakeTab(c.ctx); err != nil || c.Spec.Recovers {
			return err
		}
		if err := c.Tab.Obstacle(); err != nil {
			return err
		}
		if k.started {
			return k.refreshNewElements()
		}
		err := c.resolve()
		if renamedToo && fault.CodeOf(err) == fault.StaleRef {
			err = c.resolve() // a ref that was renamed is refused only once
		}
		return err
	}
}

func (k *clearance) refreshNewElements() error {
	c := k.call
	ctx, cancel := c.limited()
	defer cancel()
	for _, slot := range k.newSlots() {
		now, err := c.elements[slot.Arg].Refresh(ctx)
		if err != nil {
			return err
		}
		c.elements[slot.Arg] = now
	}
	return nil
}

// UnderWay is an action that has passed the gate and not yet been answered.
type UnderWay struct {
	// Action is the call as it was judged.
	Action gate.Action
	// Human is true of the human's own call.
	Human bool
	// Mode is the agent's own ask mode.
	Mode gate.Mode
	// Approved is true if the human said yes to the action.
	Approved bool
	tab      *Tab
}

// ActionUnderWay returns the action that is being carried out in the tab.
// Of several, one that was not approved counts.
func (t *Tab) ActionUnderWay() (UnderWay, bool) {
	var found *UnderWay
	for _, c := range t.engine.runningCalls() {
		action := c.clearance.underWay.Load()
		// A popup or a scratch tab has the number of the call that opened it.
		isHere := action != nil && (action.tab == t || c.ID == t.lastCall.Load())
		if isHere && (found == nil || found.Approved) {
			found = action
		}
	}
	if found == nil {
		return UnderWay{}, false
	}
	return *found, true
}
