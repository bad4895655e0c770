package engine

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/recordings"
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
	// ReadOnly tells clients that no arguments make the tool act.
	ReadOnly bool
	// Harmless tells them that it acts, but only points, scrolls or hands the page data.
	Harmless bool
	Scope    Scope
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
	// ListsTimeout puts timeout in the schema of a tool whose failure asks for a longer one.
	ListsTimeout bool
	// Surveys is true of a tool that shows the agent a page, after which a hint is of use.
	Surveys bool
	// TakesCursor is true of a tool that can go on with a reply that was cut.
	TakesCursor bool
	// InPlans is what a plan has to know of the tool.
	InPlans plan.Traits
}

// Args is a pointer to a tool's argument struct, which is also its schema.
// Embedding Shared or Acting gives all but Intent.
type Args interface {
	// Check refuses what a schema cannot express, and may fill in defaults.
	Check() error
	// Intent says what the call will do. It is asked only after Check has passed.
	Intent() Intent
	sharing
}

// Tool is a tool's definition.
type Tool struct {
	Spec
	newArgs func() Args
	run     func(ctx context.Context, c *Call) (Result, error)
}

// Define makes a tool whose arguments are the struct A.
func Define[A any, P interface {
	*A
	Args
}](spec Spec, run func(ctx context.Context, c *Call, args P) (Result, error)) *Tool {
	return &Tool{
		Spec:    spec,
		newArgs: func() Args { return P(new(A)) },
		run:     func(ctx context.Context, c *Call) (Result, error) { return run(ctx, c, c.Args.(P)) },
	}
}

// Schema is the JSON Schema of the tool's arguments.
func (t *Tool) Schema() json.RawMessage { return schema.Of(t.newArgs()) }

// ListedSchema is Schema with the shared arguments that a model cannot do without. Some
// clients never pass on the instructions, and others forbid what a schema lacks. Only
// the core tools describe them, which keeps the list short.
func (t *Tool) ListedSchema() json.RawMessage {
	if t.ReadOnly {
		return t.Schema()
	}
	why := schema.Shown{Name: "why"}
	until := schema.Shown{Name: "until"}
	if t.Core {
		why.Doc = "Reason, for the human"
		until.Doc = "Text, css=… or url=… to await"
	}
	shown := []schema.Shown{why, until}
	if t.OutwaitsScripts || t.ListsTimeout {
		shown = append(shown, schema.Shown{Name: "timeout", Doc: "ms"})
	}
	return schema.Of(t.newArgs(), shown...)
}

// OnPage is true of a tool that takes the arguments of Shared.
func (t *Tool) OnPage() bool { return t.newArgs().common().onPage }

// Parse reads and checks arguments.
func (t *Tool) Parse(raw json.RawMessage) (Args, error) {
	args := t.newArgs()
	if err := schema.Parse(raw, args); err != nil {
		return nil, err
	}
	if err := args.Check(); err != nil {
		return nil, err
	}
	for _, slot := range args.Intent().Slots {
		if slot.Target == "" && slot.Optional {
			continue
		}
		if _, err := ax.ParseTarget(slot.Target); err != nil {
			return nil, err
		}
	}
	if err := args.common().check(); err != nil {
		return nil, err
	}
	return args, nil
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
	// Verbatim is for what the caller has read on purpose, such as a script's value.
	// The reply then keeps the page's tokens, though never a typed secret.
	Verbatim bool

	// These are for the log, where recordings.Outcome explains them.
	Filled         []string
	Read           *recordings.Tree
	Chosen         map[string][]string
	DialogAnswered bool
	// ScriptValue is true if Text is the value of a script.
	ScriptValue bool

	// shown are the lines of the page that Text holds, and showsPage is true if they
	// are a view of all of it. A plan does not tell them again.
	shown     ax.Tree
	showsPage bool
}

// ViewKind is a view that the pipeline adds to a reply.
type ViewKind int

// The views.
const (
	NoView ViewKind = iota
	PageView
	ViewportView
)
