package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Input is a press of the pointer or, if Key is set, of a key.
type Input struct {
	// Key is named as in a KeyboardEvent, or is AnyKey.
	Key string `json:"key,omitempty"`
}

// AnyKey stands for a key that is not known yet.
const AnyKey = "Any"

// Control names something that an input can set off.
type Control struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

// Receiver is what an input would set off, which need not be the element that
// it is aimed at.
type Receiver struct {
	// ID and Control are those of the control under the pointer, or with the focus.
	ID  ax.ID `json:"-"`
	Key int   `json:"id"`
	Control
	// Activated is false for a key that does not stand for a click on the control.
	Activated bool `json:"activated"`
	// Dialog is the text of the dialog that the control is in.
	Dialog string `json:"dialog"`
	// Buttons are those that Enter stands for in a field.
	Buttons []Control `json:"buttons"`
	// Options are those that the key could choose.
	Options []Control `json:"options"`
	// Leads are the URLs of the link that is followed and of the form that is sent.
	Leads []string `json:"leads"`
	// Form is the form that is sent, if any.
	Form *Form `json:"form"`
	// Filled changes with what the fields of the control's form hold.
	Filled int `json:"filled"`
}

// Form is a form that an input would send.
type Form struct {
	// Action is the path in its action attribute.
	Action string `json:"action"`
	// Card is true if it has a field for a payment card.
	Card bool `json:"card"`
}

// Receiver asks the page what an input that is aimed at the element would set
// off. For a press it is a forecast: see PressGate.
func (e *Element) Receiver(ctx context.Context, input Input) (Receiver, error) {
	receiver := e.receiver
	e.receiver = nil
	if receiver == nil {
		receiver = &Receiver{}
		if err := e.Call(ctx, "receiverOf", Params{"input": input, "isHit": e.At != nil}, receiver); err != nil {
			return Receiver{}, err
		}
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
	gate, gated := ctx.Value(pressGateKey{}).(PressGate)
	for {
		at, err := e.aim(ctx, how)
		if err != nil || !gated {
			return at, err
		}
		var under *Receiver
		if gate.Judges() {
			if under, err = e.Doc.tab.receiverUnder(ctx, at); err != nil {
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

// receiverUnder moves the pointer to a point first, since that may show a control there.
func (t *Tab) receiverUnder(ctx context.Context, at ax.Point) (*Receiver, error) {
	if err := t.Wait(ctx, t.Session(), t.mouse("mouseMoved", at, Press{}, false), nil); err != nil {
		return nil, err
	}
	hit, err := t.At(ctx, at)
	if err != nil {
		return nil, err
	}
	receiver, err := hit.Receiver(ctx, Input{})
	return &receiver, err
}
