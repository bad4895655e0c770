package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// Receiver asks the page what an input that is aimed at the element would set
// off. For a press it is a forecast: see PressGate.
func (e *Element) Receiver(ctx context.Context, sent Input) (Receiver, error) {
	receiver := e.receiver
	e.receiver = nil
	if receiver == nil {
		asked, err := ask(ctx, e, script.ReceiverOf(e.Key, sent, e.At != nil))
		if err != nil {
			return Receiver{}, err
		}
		receiver = &asked
	}
	receiver.ID = ax.ID{Doc: e.ID.Doc, Key: receiver.Key}
	return *receiver, nil
}

// PressGate is asked before every press of the pointer, once it is known where
// the press will land. Scrolling, hovering and frames can each put a control
// there that no forecast saw.
type PressGate interface {
	// Judges is false while nothing could be stopped for what it hits. That saves
	// the round trips of finding out.
	Judges() bool
	// AdmitPress returns once the press on e may be sent. under is nil if Judges was
	// false. It calls beforeWaiting if it has to wait, and the press is aimed again.
	AdmitPress(ctx context.Context, e *Element, under *Receiver, beforeWaiting func()) error
}

type pressGateKey struct{}

// WithPressGate has every press that is made with the context pass the gate.
func WithPressGate(ctx context.Context, gate PressGate) context.Context {
	return context.WithValue(ctx, pressGateKey{}, gate)
}

// aimAdmitted aims at the element until the context's gate admits a press there at once.
func (e *Element) aimAdmitted(ctx context.Context, how aiming) (ax.Point, error) {
	return e.admitAt(ctx, func() (ax.Point, error) { return e.aim(ctx, how) })
}

// admitDrop brings the element into view, and has the gate admit a release over its middle.
func (e *Element) admitDrop(ctx context.Context) error {
	_, err := e.admitAt(ctx, func() (ax.Point, error) {
		if _, err := e.aim(ctx, aiming{}); err != nil {
			return ax.Point{}, err
		}
		return e.middle(ctx, false)
	})
	return err
}

// admitAt finds a point anew until the context's gate admits the pointer there at once.
func (e *Element) admitAt(ctx context.Context, find func() (ax.Point, error)) (ax.Point, error) {
	gate, gated := ctx.Value(pressGateKey{}).(PressGate)
	for {
		at, err := find()
		if err != nil || !gated {
			return at, err
		}
		var under *Receiver
		if gate.Judges() {
			under, err = e.tab.receiverUnder(ctx, at)
			if err != nil {
				return at, err
			}
		}
		waited := false
		err = gate.AdmitPress(ctx, e, under, func() {
			waited = true
			e.disarm() // the human may want to click meanwhile
		})
		if err != nil || !waited {
			return at, err
		}
	}
}

// admitUnaimed has the context's gate admit a click that goes to the element without the pointer.
func (e *Element) admitUnaimed(ctx context.Context) error {
	gate, gated := ctx.Value(pressGateKey{}).(PressGate)
	for waited := gated; waited; {
		receiver, err := e.Receiver(ctx, Input{})
		if err != nil {
			return err
		}
		under := &receiver
		if !gate.Judges() {
			under = nil
		}
		waited = false
		if err := gate.AdmitPress(ctx, e, under, func() { waited = true }); err != nil {
			return err
		}
	}
	return nil
}

// receiverUnder moves the pointer to a point first, since that may show a control there.
func (t *Tab) receiverUnder(ctx context.Context, at ax.Point) (*Receiver, error) {
	if err := t.Session().Wait(ctx, t.mouse.move(at, 0)); err != nil {
		return nil, err
	}
	hit, err := t.At(ctx, at)
	if err != nil {
		return nil, err
	}
	receiver, err := hit.Receiver(ctx, Input{})
	return &receiver, err
}
