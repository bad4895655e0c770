package engine

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// Effect is what a call can do. It follows from the arguments where they have
// an Effect method, and otherwise from the tool.
type Effect int

// The effects. All but Reads are actions.
const (
	Reads Effect = iota
	Acts
	Uploads
	RunsScript
	SendsCDP
)

// Scope is what a call holds while it runs.
type Scope int

// The scopes.
const (
	// HoldsTab waits for its turn on the tab and keeps it.
	HoldsTab Scope = iota
	// WatchesTab waits for its turn and gives it up at once, to wait for something.
	WatchesTab
	// BesideTab has a tab but skips its queue, and runs while a dialog is open.
	BesideTab
	// HoldsDesk has no tab, and keeps the agent's later calls back: it may change the current tab.
	HoldsDesk
	// HoldsNothing has no tab and keeps nothing back.
	HoldsNothing
)

// Spec describes a tool.
type Spec struct {
	Name, Doc string
	// Effect is the most that the tool can do.
	Effect Effect
	Scope  Scope
	// Core tools are in the short list. NeedsCDP ones take a grant.
	Core, NeedsCDP bool
	// Timeout is the default. Zero is ten seconds, and less than zero is none.
	Timeout time.Duration
	// Diffs adds what changed to the reply although the call only reads.
	Diffs bool
	// Recovers lets it run on a tab that has crashed or has a dialog open.
	Recovers bool
	// Impatient fails at once, without a short wait, when a target is missing.
	Impatient bool
	// OutwaitsScripts gives a busy page all of a timeout that the call itself names.
	OutwaitsScripts bool
}

// Tool is a tool's definition.
type Tool struct {
	Spec
	newArgs func() any
	run     func(ctx context.Context, c *Call) (Result, error)
}

// Define makes a tool whose schema is the struct A. The pipeline also looks
// for these methods on *A:
//
//	Check() error             rejects what a schema cannot express
//	Slots() []Slot            its targets and typed text
//	Effect() Effect           when that depends on the arguments
//	Destinations() []*string  URLs that it opens; they are completed and checked
//	Withhold()                blanks, in a copy, what must not be logged
func Define[A any](spec Spec, run func(ctx context.Context, c *Call, args *A) (Result, error)) *Tool {
	return &Tool{
		Spec:    spec,
		newArgs: func() any { return new(A) },
		run:     func(ctx context.Context, c *Call) (Result, error) { return run(ctx, c, c.Args.(*A)) },
	}
}

// Schema is the JSON Schema of the tool's arguments.
func (t *Tool) Schema() json.RawMessage { return schema.Of(t.newArgs()) }

// Parse reads and checks arguments.
func (t *Tool) Parse(raw json.RawMessage) (any, error) {
	args := t.newArgs()
	if err := schema.Parse(raw, args); err != nil {
		return nil, err
	}
	if checked, ok := args.(interface{ Check() error }); ok {
		if err := checked.Check(); err != nil {
			return nil, err
		}
	}
	for _, slot := range slotsOf(args) {
		if slot.Target != "" || !slot.Optional {
			if _, err := ax.ParseTarget(slot.Target); err != nil {
				return nil, err
			}
		}
	}
	return args, actingOf(args).check()
}

// Shared are the arguments that every tool takes. Embed it with `hide:"true"`:
// the server's instructions describe them once.
type Shared struct {
	Tab     string `json:"tab,omitempty"`
	Timeout int    `json:"timeout,omitempty"`
	Why     string `json:"why,omitempty"`
}

func (s *Shared) shared() *Shared { return s }

// reasoned is implemented by arguments that have a why.
type reasoned interface{ Reason() *string }

// Reason points to the agent's reason.
func (s *Shared) Reason() *string { return &s.Why }

// Acting are the arguments that every action takes. Embed it with `hide:"true"`.
type Acting struct {
	Shared
	Until    string `json:"until,omitempty"`
	Settle   string `json:"settle,omitempty" enum:"load,network_idle"`
	Snapshot *bool  `json:"snapshot,omitempty"`
}

func (a *Acting) acting() *Acting { return a }

// actingOf returns the shared arguments, with zero values for those that args lacks.
func actingOf(args any) Acting {
	switch a := args.(type) {
	case interface{ acting() *Acting }:
		return *a.acting()
	case interface{ shared() *Shared }:
		return Acting{Shared: *a.shared()}
	}
	return Acting{}
}

// Slot is an argument that names an element, with any text typed into it.
type Slot struct {
	// Arg is the argument's path: "target", "fields.1.target".
	Arg, Target string
	// Text points into the arguments. It is logged only once the element is known.
	Text *string
	// Options are the labels or values that the call chooses in it.
	Options []string
	// Optional slots may have no target. With Focus, the focused element then stands in.
	Optional, Focus bool
	// Late slots may be missing at first; the tool asks again with Call.Late.
	Late bool
	// Submits is true when the call may submit the element's form.
	Submits bool
}

func slotsOf(args any) []Slot {
	if slotted, ok := args.(interface{ Slots() []Slot }); ok {
		return slotted.Slots()
	}
	return nil
}

// Result is a tool's own part of a reply. It counts even beside an error.
type Result struct {
	Text string
	// Subject is for the timeline. The default is the first element.
	Subject string
	// Data is for programs, and is encoded as JSON.
	Data      any
	Image     []byte
	ImageType string
	// MaxChars raises or lowers the reply's limit.
	MaxChars int
	// Values are fields whose new value Text gives, so the diff need not.
	Values map[ax.ID]string
	// View replaces the diff: a short view of the page, or of its viewport.
	View ViewKind
	// Quiet is for actions that send no input: "No change" is not news.
	Quiet bool
}

// ViewKind is a view that the pipeline adds to a reply.
type ViewKind int

// The views.
const (
	NoView ViewKind = iota
	PageView
	ViewportView
)
