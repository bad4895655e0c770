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
	OpPick     Op = "pick"     // Target, Quote or Region, with Text, To and the Hold that asked or the Agent whose tab it is; see Command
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
	OpInput    Op = "input"    // Agent, Input: the human's mouse or keys on its tab, in a takeover only
	OpHandBack Op = "handback"

	OpOpen         Op = "open"          // Text: a URL, for a tab of the human's own
	OpMark         Op = "mark"          // as OpPick, but it only marks, or unmarks, for the next pick
	OpSendMarks    Op = "send_marks"    // as OpPick, but what it names counts only if nothing is marked
	OpNote         Op = "note"          // Text, Finding with its Call, Agent, To: a note that marks nothing in a page
	OpEditNote     Op = "edit_note"     // Note, Text
	OpAssignNote   Op = "assign_note"   // Note, To: with no To, any agent may have it
	OpWithdrawNote Op = "withdraw_note" // Note
	OpCopyNote     Op = "copy_note"     // Note: returns it as text
	OpAwaitNote    Op = "await_note"    // Agent (how its name starts), Text (a session): waits, and returns how many are new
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
	Input  *Input          `json:"input,omitempty"`

	// A pick sends the marks so far and what it names itself, with Text as the comment.
	// One that names nothing opens the picker in Chrome.
	//
	// Quote is a piece of text, in or around Target if that is given. Otherwise it is
	// that of a line of the page's tree, after Skip lines that have the same. Role
	// stands in for it on a line that has no text.
	Quote  string `json:"quote,omitempty"`
	Role   string `json:"role,omitempty"`
	Skip   int    `json:"skip,omitempty"`
	Region *Box   `json:"region,omitempty"`
	// Note is the id of a note, and To the one agent that may have it.
	Note    string   `json:"note,omitempty"`
	To      string   `json:"to,omitempty"`
	Finding *Finding `json:"finding,omitempty"`
}
