package engine

import (
	"cmp"
	"maps"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/steer"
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
	// toldApproved keeps a second approval out of the reply.
	toldApproved bool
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
		c.jumpOrder()
		return nil
	}
	if !k.gate.Concerns(c.Agent.Name) || c.Foreign != nil && !k.isPaused() {
		return nil
	}
	return k.waitOutPause()
}

func (k *clearance) ignoresPause() bool {
	return k.call.Human || k.call.Foreign.isPast() || k.call.intent().Asks == recordings.HoldTakeover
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
	if k.call.isBare() {
		return StoppedError(k.gate.TakenOver())
	}
	answer, err := k.gate.Pass(k.call.ctx, k.ticket(recordings.HoldPaused, k.describe(nil)))
	k.excuse()
	return cmp.Or(err, denial(answer))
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
		logTarget(k.call, k.risk)
		waited, err := k.advance(r)
		if err != nil {
			return err
		}
		if !waited {
			k.started = true
			k.passed = r.action
			k.elements = maps.Clone(k.call.targets.found)
			k.receivers = append(k.receivers, r.receivers...)
			k.surprises = nil
			return nil
		}
	}
}

// advance takes a call one step through the gate. One that waited has to be judged afresh.
func (k *clearance) advance(r ruling) (waited bool, err error) {
	c := k.call
	if c.Foreign.isPast() {
		k.reportUnstoppable(r)
	}
	if c.Human || c.Foreign.isPast() {
		k.enter(r.action)
		return false, nil
	}
	if r.effect == gate.Deny {
		return false, k.forbidden(r)
	}
	if c.Unconfirmed && r.action.Risk != "" {
		return false, fault.New(fault.Denied, "This looks hard to undo (%s): %s. Add --yes to allow it.", r.action.Risk, k.describe(r.receivers))
	}
	if k.edited {
		k.edited = false
		k.approvedSubject = r.subject
		k.approvedReason = r.reason
	}
	if k.isCoveredByParent(r) {
		k.approvedSubject = r.subject
	}
	if ticket, needed := k.approvalFor(r); needed {
		if c.isBare() {
			return false, k.cannotAsk(r)
		}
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
	return fault.New(fault.Denied, "The human's rule %s forbids this%s.", ax.Quote(r.reason), k.consequences(r.receivers))
}

func denial(a gate.Answer) error {
	if a.Verdict != gate.Denied {
		return nil
	}
	return fault.New(fault.Denied, "The human said no%s", reply.Because(a.Text))
}

// withdraw is for a slot whose element has been replaced. Neither the gate's word
// nor the human's holds for what has taken its place.
func (k *clearance) withdraw(arg string) {
	delete(k.elements, arg)
	k.approvedReason = ""
}

// enter marks the call as running.
func (k *clearance) enter(action gate.Action) {
	c := k.call
	c.engine.Steering.Enter(steer.Activity{
		Running:      c.running,
		Tab:          c.Tab,
		Action:       action,
		Approved:     k.approvedSubject != "",
		Human:        c.Human,
		Interruption: interruptionOf(c),
	})
}

// exit undoes enter.
func (k *clearance) exit() { k.call.engine.Steering.Exit(k.call.ID) }

// interruptionOf is what a takeover ends a running call with, or nil.
func interruptionOf(c *Call) error {
	intent := c.intent()
	switch {
	case c.Human || !intent.needsApproval() || c.Spec.Scope == HoldsNothing:
		return nil
	case intent.acts():
		return fault.New(fault.Cancelled, "The human has taken over the browser. Your next call waits for them.")
	}
	return fault.New(fault.Held, "The human has taken over the browser. Send the same call again to wait for them.")
}

// stepAside lets other calls by while this one waits for the human. back takes
// up again what was given up, and finds the elements as they are then; with
// renamedToo, a ref may have come to mean something else.
func (k *clearance) stepAside() (back func(renamedToo bool) error) {
	c := k.call
	if k.beforeWaiting != nil {
		k.beforeWaiting()
	}
	hadTab := c.onTab != nil
	k.exit()
	c.leaveQueues()
	return func(renamedToo bool) error {
		if c.Spec.Scope == HoldsDesk {
			c.inOrder = c.Agent.Order.Join()
			return c.inOrder.Wait(c.ctx)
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
		err := c.targets.resolve()
		if renamedToo && fault.CodeOf(err) == fault.StaleRef {
			err = c.targets.resolve() // a ref that was renamed is refused only once
		}
		return err
	}
}

func (k *clearance) refreshNewElements() error {
	c := k.call
	ctx, cancel := c.limited()
	defer cancel()
	for _, slot := range k.newSlots() {
		now, err := c.targets.found[slot.Arg].Refresh(ctx)
		if err != nil {
			return err
		}
		c.targets.found[slot.Arg] = now
	}
	return nil
}
