package recordings

import (
	"context"
	"encoding/json"
)

// Feed is a source of events: a live workbench or a recording.
type Feed interface {
	// Events returns a batch of the events whose Seq is above after, oldest
	// first. A live feed waits until there is one. A feed that will have no more
	// returns io.EOF.
	Events(ctx context.Context, after uint64) ([]Event, error)
	// Blob returns the content that an event refers to.
	Blob(ctx context.Context, id BlobID) ([]byte, error)
}

// Steerer takes the human's commands. It returns a line to show, if any; an
// error's text is fit to show too.
type Steerer interface {
	Do(ctx context.Context, c Command) (string, error)
}

// Op is what a command does.
type Op string

// The commands, with the fields that each one reads. The first command to
// decide a hold wins; a later one is an error.
const (
	OpApprove  Op = "approve"  // Hold
	OpAlways   Op = "always"   // Hold: approve, and add a rule that allows the same again
	OpDeny     Op = "deny"     // Hold, Text (the reason)
	OpEdit     Op = "edit"     // Hold, Args: run with these arguments
	OpRetarget Op = "retarget" // Hold, Target: run on this element; with no Target, pick it in Chrome
	OpAnswer   Op = "answer"   // Hold, Text
	OpPick     Op = "pick"     // Target, and the Hold that asked or the Agent to tell; with no Target, pick in Chrome
	OpUnpick   Op = "unpick"   // close a picker that the human opened in Chrome
	OpShow     Op = "show"     // Agent, Target: highlight an element; with no Target, none

	OpPause  Op = "pause"  // Agent, or all agents without one
	OpResume Op = "resume" // likewise
	OpStep   Op = "step"   // let one paused call through
	OpStop   Op = "stop"   // Call, or every running call without one
	OpAsk    Op = "ask"    // Text: none, risky, actions or all

	OpAddRule    Op = "add_rule"    // Text
	OpRemoveRule Op = "remove_rule" // Text

	OpMessage  Op = "message"  // Agent, Text: sent with its next reply
	OpCall     Op = "call"     // Agent, Tool, Args: the human's own call on that agent's tab
	OpLook     Op = "look"     // Agent: log a fresh page event, with the whole tree, for its tab
	OpTakeOver Op = "takeover" // hold every agent's calls
	OpHandBack Op = "handback"
)

// Command is something that the human asks of a live workbench.
type Command struct {
	Op     Op              `json:"op"`
	Agent  string          `json:"agent,omitempty"`
	Call   int64           `json:"call,omitempty"`
	Hold   int64           `json:"hold,omitempty"`
	Text   string          `json:"text,omitempty"`
	Target string          `json:"target,omitempty"`
	Tool   string          `json:"tool,omitempty"`
	Args   json.RawMessage `json:"args,omitempty"`
}
