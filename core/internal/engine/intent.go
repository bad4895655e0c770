package engine

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Intent is what a tool says that it will do with its arguments. The gate, the
// log and, through the log, replay, the exporters and the screen know a tool by
// this alone.
type Intent struct {
	Effect Effect
	// Slots are the arguments that name elements.
	Slots []Slot
	// URLs point to the arguments that the call opens. The pipeline completes and
	// checks them, and skips those that are empty.
	URLs []*string
	// Gift is set when the call hands something to one origin.
	Gift *Gift
	// Everywhere is true when what the call does reaches every page that the agent opens later.
	Everywhere bool
	// AcceptsDialog is true when the call says yes to a dialog.
	AcceptsDialog bool
	// Answer points to the text for a prompt, if there is one. It is logged only once the prompt is known.
	Answer *string
	// Asks is set when all that the call does is to put something to the human.
	Asks recordings.HoldKind
	// Converses is true of a call that only reads or answers what the human has written.
	Converses bool
	// Plan is set when the call makes other calls, which pass the gate one by one.
	Plan *plan.Plan
	// Stepwise is true of a wrapped call that, like a plan, acts only through other calls.
	Stepwise bool

	// Operations are what the call does, for the exporters. An action need not
	// list them if its slots say it all: plain clicks, values, options and keys.
	Operations []recordings.Operation
	// Once is true of a call that goes by an id or a cursor, which a replay does not have.
	Once bool
	// RawData is true when the reply holds data that redaction cannot vouch for,
	// as that of a script or of CDP always does.
	RawData bool
}

// Effect is what a call can do.
type Effect int

// The effects. All but Reads are actions.
const (
	Reads Effect = iota
	Acts
	Uploads
	RunsScript
	SendsCDP
)

// Slot is an argument that names an element, with the input that the element gets.
type Slot struct {
	// Arg is the argument's path: "target", "fields.1.target".
	Arg    string
	Target string

	// Presses is true when the pointer goes down on the element, or is released over it.
	Presses bool
	// Text points into the arguments. It is logged only once the element is known.
	Text *string
	// Options are the labels or values that the call chooses in the element.
	Options []string
	// Key is the chord that is pressed in the element, after any text.
	Key string

	// Optional slots may have no target. With Focus, the focused element then stands in.
	Optional bool
	Focus    bool
	// Late slots may be missing at first; the tool asks again with Call.Late.
	Late bool
}

// input is the press or key that the element gets, or nil.
func (s Slot) input() *page.Input {
	if s.Key != "" {
		input := keyInput(s.Key)
		return &input
	}
	if s.Presses {
		return &page.Input{}
	}
	return nil
}

// activates is true of a press, and of the keys that stand for one.
func (s Slot) activates() bool {
	input := s.input()
	return input != nil && slices.Contains([]string{"", "Enter", " ", page.AnyKey}, input.Key)
}

func keyInput(chord string) page.Input {
	if secrets.Mentions(chord) {
		return page.Input{Key: page.AnyKey}
	}
	_, key, _ := keys.ParseChord(chord) // the tool has checked it
	return page.Input{Key: key.Key}
}

// intentOf is the zero Intent for arguments that could not be read.
func intentOf(args Args) Intent {
	if args == nil {
		return Intent{}
	}
	intent := args.Intent()
	intent.URLs = slices.DeleteFunc(intent.URLs, func(url *string) bool { return *url == "" })
	return intent
}

// slot returns the slot of an argument, which must have one.
func (i Intent) slot(arg string) Slot {
	return i.Slots[slices.IndexFunc(i.Slots, func(s Slot) bool { return s.Arg == arg })]
}

// Credentials are those that the call's arguments hold.
func (i Intent) Credentials() []Credential {
	if i.Gift == nil {
		return nil
	}
	return i.Gift.Credentials
}

// TakesSecrets reports whether an argument is a credential, whose secrets the tool fills in.
func (i Intent) TakesSecrets(arg string) bool {
	return slices.ContainsFunc(i.Credentials(), func(c Credential) bool { return c.Arg == arg })
}

// permissionRisk is that of what the call lets a site read. A headless browser's clipboard is its own.
func (i Intent) permissionRisk(headless bool) gate.Risk {
	if i.Gift != nil && (i.Gift.Sensors || i.Gift.Clipboard && !headless) {
		return gate.RiskPermission
	}
	return ""
}

func (i Intent) acts() bool { return i.Effect != Reads }

// needsApproval is false where there is no point in asking the human whether a call may run.
func (i Intent) needsApproval() bool {
	return i.Asks == "" && !i.Converses && i.Plan == nil && !i.Stepwise
}

// movesFocus is true of a key that goes to whatever has the focus.
func (i Intent) movesFocus() bool {
	return slices.ContainsFunc(i.Slots, func(s Slot) bool { return s.Focus })
}

func (i Intent) reloads() bool {
	return recordings.Intent{Operations: i.Operations}.Does(recordings.DoReload)
}

func (i Intent) pressesKey() bool {
	return slices.ContainsFunc(i.Slots, func(s Slot) bool { return s.Key != "" })
}

// risk is the risk that a call has whatever its elements are.
func (i Intent) risk() gate.Risk {
	switch i.Effect {
	case Uploads:
		return gate.RiskUpload
	case RunsScript:
		return gate.RiskScript
	case SendsCDP:
		return gate.RiskCDP
	}
	return ""
}

// Risk judges a call that has not been made, as the gate would from its
// arguments and the elements that they named. It cannot see a page's forms and dialogs.
func (t *Tool) Risk(raw json.RawMessage, elements []recordings.Element) (gate.Risk, error) {
	args, err := t.Parse(raw)
	if err != nil {
		return "", err
	}
	intent := intentOf(args)
	risk := cmp.Or(intent.risk(), intent.permissionRisk(false))
	for _, slot := range intent.Slots {
		for _, e := range elements {
			if cmp.Or(e.Arg, "target") == slot.Arg && slot.activates() {
				risk = cmp.Or(risk, gate.RiskOfPress(e.Role, e.Name, ""))
			}
		}
		for _, option := range slot.Options {
			risk = cmp.Or(risk, gate.RiskOfPress("option", option, ""))
		}
	}
	return risk, nil
}

// LocalRisk is that of a call, from someone else's file, which names something on this computer.
func (t *Tool) LocalRisk(raw json.RawMessage) gate.Risk {
	args, _ := t.Parse(raw) // Risk has refused what cannot be read
	var named struct{ Path, Profile string }
	canonical, _ := json.Marshal(args) // aliases are gone from these
	_ = json.Unmarshal(canonical, &named)
	switch {
	case named.Path != "":
		return "file"
	case named.Profile != "":
		return "profile"
	}
	return ""
}
