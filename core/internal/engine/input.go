package engine

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// A call passes the gate before its tool runs. What the tool then sends to the
// page passes admit, which stops it if the agent has been paused since or if
// something other than what was judged would receive it.

// admit returns once an input may be sent. receiver is nil where there is none to
// judge. If it has to wait for the human, it calls beforeWaiting first.
func (k *clearance) admit(receiver *page.Receiver, beforeWaiting func()) error {
	if receiver != nil && !k.hasPassed(*receiver) {
		k.surprises = []page.Receiver{*receiver}
	}
	if k.surprises == nil && !k.isPaused() {
		return nil
	}
	k.beforeWaiting = beforeWaiting
	defer func() { k.beforeWaiting = nil }()
	return k.pass()
}

func (k *clearance) hasPassed(receiver page.Receiver) bool {
	return slices.ContainsFunc(k.receivers, func(passed page.Receiver) bool {
		// A button's label may change as the pointer comes over it, or count down.
		if k.approvedSubject != "" && passed.ID == receiver.ID {
			passed.Control = receiver.Control
		}
		return fingerprint(passed) == fingerprint(receiver)
	})
}

// admitOn is admit for input to an element, which must still be what it was
// after any wait. It returns the element as it is then.
func (k *clearance) admitOn(ctx context.Context, e *page.Element, receiver *page.Receiver, beforeWaiting func()) (*page.Element, error) {
	waited := false
	err := k.admit(receiver, func() {
		waited = true
		beforeWaiting()
	})
	if err != nil || !waited || e == nil {
		return e, err
	}
	now, err := e.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	if now.Identity() != e.Identity() || now.Doc != e.Doc {
		return nil, fault.New(fault.NotConfirmed, "%s became %s while the call waited for the human, so it went no further.", e.InContext(), now.InContext())
	}
	now.At = e.At
	return now, nil
}

// Judges implements page.PressGate.
func (k *clearance) Judges() bool {
	c := k.call
	return c.Unconfirmed || !c.Human && !k.gate.Open(c.Agent.Options.Ask)
}

// AdmitPress implements page.PressGate.
func (k *clearance) AdmitPress(ctx context.Context, e *page.Element, under *page.Receiver, beforeWaiting func()) error {
	_, err := k.admitOn(ctx, e, under, beforeWaiting)
	return err
}

// Proceed is for a tool that does one thing after another, and is called before
// each. It waits while the agent is paused.
func (c *Call) Proceed() error { return c.clearance.admit(nil, func() {}) }

// PressKey presses a chord on whatever has the focus, once the gate has seen what that is.
// The key stays down for length, or else until the page has had its turn.
func (c *Call) PressKey(ctx context.Context, chord string, length time.Duration) error {
	if err := c.clearance.admitKey(ctx, chord); err != nil {
		return err
	}
	return c.Tab.HoldKey(ctx, chord, length)
}

func (k *clearance) admitKey(ctx context.Context, chord string) error {
	var before *page.Element
	for waited := true; waited; {
		focused, receiver, err := k.keyReceiver(ctx, chord)
		if err != nil {
			return err
		}
		if before != nil && (focused == nil || focused.ID != before.ID) {
			return fault.New(fault.NotConfirmed, "%s lost the focus while the call waited for the human, so the key was not pressed.", before)
		}
		before = focused
		waited = false
		if _, err := k.admitOn(ctx, focused, receiver, func() { waited = true }); err != nil {
			return err
		}
	}
	return nil
}

// keyReceiver asks the page only if the gate needs to know.
func (k *clearance) keyReceiver(ctx context.Context, chord string) (*page.Element, *page.Receiver, error) {
	if !k.Judges() && !k.isPaused() {
		return nil, nil, nil
	}
	focused, err := k.call.Tab.Focused(ctx)
	if focused == nil || err != nil {
		return nil, nil, err
	}
	receiver, err := focused.Receiver(ctx, keyInput(chord))
	return focused, &receiver, err
}
