// Package fact defines the typed facts in a recording's events. Package
// recordings exports them under the same names, so they are public API.
package fact

// Progress says how far a call's action got.
type Progress string

// How far an action got.
const (
	ActionNotSent Progress = "not_sent" // the page was not touched, or the call only reads
	ActionSent    Progress = "sent"     // the call failed after input was sent, which may have taken effect
	ActionDone    Progress = "done"     // it was carried out, even if a wait then failed
)

// Outcome is what came of a call, apart from its effects on the page.
type Outcome struct {
	// Action is empty only in older recordings, for which Step works it out.
	Action Progress `json:"action,omitempty"`
	// Unchanged is true when the call acted and nothing at all was seen to follow.
	Unchanged bool `json:"unchanged,omitempty"`
	// Filled names, as Element.Arg does, the fields of a form that took their values.
	Filled []string `json:"filled,omitempty"`
	// Chosen has the labels of the options that were chosen, by the Element.Arg of their list.
	Chosen map[string][]string `json:"chosen,omitempty"`
	// OpenedTab is the last tab that the page opened in answer to the action.
	OpenedTab string `json:"opened_tab,omitempty"`
	// DialogOpen is true when a JavaScript dialog was open at the reply.
	DialogOpen bool `json:"dialog_open,omitempty"`
	// DialogAnswered is true when the call answered a dialog that was open.
	DialogAnswered bool `json:"dialog_answered,omitempty"`
	// Result is the first line of the value that a script returned.
	Result string `json:"result,omitempty"`
	// Read is the first lines that a read of an element, or a search of the page, returned.
	Read *Tree `json:"read,omitempty"`
}

// Cause says what set off a request, a console message or a change. The zero
// value means that this is not known.
type Cause struct {
	// Call is the call that did. It is the event's own, or an earlier one.
	Call int64 `json:"call,omitempty"`
	// Background is true when the page did it by itself, as a poll does.
	Background bool `json:"background,omitempty"`
}

// MayBe reports whether a call caused it, or nothing else is known to have.
func (c Cause) MayBe(call int64) bool { return !c.Background && (c.Call == 0 || c.Call == call) }
