package script

// OverheardBinding is the binding through which each Overheard is reported.
const OverheardBinding = "pitwallOverheard"

// Overheard is something that another client's script did to a control.
type Overheard struct {
	Step
	// Receiver is what a press on the control would have set off.
	Receiver *Receiver `json:"receiver"`
}

// OverhearScripts starts or stops reporting what scripts do to controls.
func OverhearScripts(on bool) Call[None] { return call[None]("overhearScripts", args{"on": on}) }

// Hurry ends the settling of the current action, whether or not that has begun.
func Hurry() Call[None] { return call[None]("hurry", nil) }

// Caret says what typing would do to the text in a field.
type Caret string

// The carets. An element that takes no text has none.
const (
	InEmptyField Caret = "empty"
	AllSelected  Caret = "selected"
	InText       Caret = "text"
)
