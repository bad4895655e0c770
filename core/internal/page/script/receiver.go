package script

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Input is a press of the pointer or, if Key is set, of a key.
type Input struct {
	// Key is named as in a KeyboardEvent, or is AnyKey.
	Key string `json:"key,omitempty"`
}

// AnyKey stands for a key that is not known yet.
const AnyKey = "Any"

// Receiver is what an input would set off, which need not be the element that
// it is aimed at.
type Receiver struct {
	// ID and Control are those of the control under the pointer, or with the focus.
	ID  ax.ID `json:"-"`
	Key Key   `json:"id"`
	Control
	// Activated is false for a key that does not stand for a click on the control.
	Activated bool `json:"activated"`
	// Dialog is the text of the dialog that the control is in, or else the questions that stand before it.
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
	// Action is the path in its action attribute, or that of the page to which it posts.
	Action string `json:"action"`
	// Card is true if it has a field for a payment card.
	Card bool `json:"card"`
	// Method is its _method field, by which a POST stands for another method.
	Method string `json:"method"`
}

// ReceiverOf tells what an input would set off. isHit says that the pointer is over the element.
func ReceiverOf(key Key, sent Input, isHit bool) Call[Receiver] {
	return call[Receiver]("receiverOf", args{"id": key, "input": sent, "isHit": isHit})
}
