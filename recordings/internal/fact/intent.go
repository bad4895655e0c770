package fact

import "slices"

// Intent is what a tool says of a call, so that no reader has to know the tool.
// Whether the call only reads is in Target.Acts.
type Intent struct {
	// Once is true of a call that cannot be run again: it asks the human, makes
	// other calls, or goes by an id or a cursor of its own run.
	Once bool `json:"once,omitempty"`
	// Plan is true of a call that makes other calls.
	Plan bool `json:"plan,omitempty"`
	// Script is true of a call that runs the caller's JavaScript.
	Script bool `json:"script,omitempty"`
	// RawData is true when the reply may hold data that redaction cannot vouch for.
	RawData bool `json:"raw_data,omitempty"`
	// Credentials name the arguments that hold what the call signs in with. No script gets those.
	Credentials []string `json:"credential_args,omitempty"`
	// Operations are what the call does, in order. A call that acts and has none
	// does something that other programs have no words for.
	Operations []Operation `json:"operations,omitempty"`
}

// Does reports whether any of the operations has one of the verbs.
func (i Intent) Does(verbs ...Verb) bool {
	return slices.ContainsFunc(i.Operations, func(op Operation) bool { return slices.Contains(verbs, op.Verb) })
}

// Verb is the kind of an operation. Readers skip a call that has one they do not know.
type Verb string

// The verbs, with the fields that each one reads.
const (
	DoNavigate Verb = "navigate" // URL
	DoBack     Verb = "back"
	DoForward  Verb = "forward"
	DoReload   Verb = "reload"

	DoClick  Verb = "click"  // Arg, Button, Count, Hold, Values (the modifier keys)
	DoHover  Verb = "hover"  // Arg
	DoDrag   Verb = "drag"   // Arg, To, Path
	DoFill   Verb = "fill"   // Arg, Text: give a field of any kind this value
	DoAppend Verb = "append" // Arg, Text: type after what the field holds
	DoSelect Verb = "select" // Arg, Values
	DoPress  Verb = "press"  // Text (a chord), Count (if more than once), Hold, and Arg unless the key goes to the focus
	DoUpload Verb = "upload" // Arg, Values (the paths)
	DoScroll Verb = "scroll" // Text (the direction), Count (pixels, or 0 for a screenful), Until, and Arg unless the page scrolls
	DoReveal Verb = "reveal" // Arg: scroll it into view
	DoScript Verb = "script" // Text, and Arg if it is given an element
	DoResize Verb = "resize" // Width, Height

	DoAccept  Verb = "accept"  // Text (for a prompt): answer the open dialog, or the next
	DoDismiss Verb = "dismiss" // likewise

	DoOpenTab    Verb = "open_tab" // URL, if any
	DoSelectTab  Verb = "select_tab"
	DoCloseTab   Verb = "close_tab"
	DoArrangeTab Verb = "arrange_tab" // bring it to the front or hand it over, which no page notices

	DoWaitText    Verb = "wait_text"    // Text, Gone
	DoWaitElement Verb = "wait_element" // Arg, Text (the target as it was given), Gone
	DoWaitURL     Verb = "wait_url"     // Text (a part of it), Gone
	DoWaitScript  Verb = "wait_script"  // Text, Gone
	DoWaitNetwork Verb = "wait_network"
)

// Operation is one primitive thing that a call does. Its texts are as in
// Target.Args, with {{secret:NAME}} in place of secrets.
type Operation struct {
	Verb Verb `json:"verb"`
	// Arg and To name elements, as Element.Arg does.
	Arg string `json:"arg,omitempty"`
	To  string `json:"to,omitempty"`

	URL    string   `json:"url,omitempty" redact:"argument"`
	Text   string   `json:"text,omitempty"`
	Values []string `json:"values,omitempty"`
	// Button is left, right or middle. Empty is left.
	Button string `json:"button,omitempty"`
	Count  int    `json:"count,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	// Hold is how many milliseconds a button or key stays down.
	Hold int `json:"hold,omitempty"`
	// Path has the points of the viewport that a drag passes through, each as x and y.
	Path [][2]float64 `json:"path,omitempty"`
	// Until is what a scroll goes on to: text, css=SELECTOR or url=PART.
	Until string `json:"until,omitempty"`
	// Gone waits for the opposite.
	Gone bool `json:"gone,omitempty"`
}
