package recordings

import "github.com/pitwall-dev/pitwall/recordings/internal/fact"

// Progress says how far a call's action got.
type Progress = fact.Progress

// How far an action got.
const (
	ActionNotSent = fact.ActionNotSent // the page was not touched, or the call only reads
	ActionSent    = fact.ActionSent    // the call failed after input was sent, which may have taken effect
	ActionDone    = fact.ActionDone    // it was carried out, even if a wait then failed
)

// Outcome is what came of a call, apart from its effects on the page.
type Outcome = fact.Outcome

// Cause says what set off a request, a console message or a change. The zero
// value means that this is not known.
type Cause = fact.Cause

// Intent is what a tool says of a call, so that no reader has to know the tool.
// Whether the call only reads is in Target.Acts.
type Intent = fact.Intent

// Verb is the kind of an operation. Readers skip a call that has one they do not know.
type Verb = fact.Verb

// The verbs, with the fields that each one reads.
const (
	DoNavigate = fact.DoNavigate // URL
	DoBack     = fact.DoBack
	DoForward  = fact.DoForward
	DoReload   = fact.DoReload

	DoClick  = fact.DoClick  // Arg, Button, Count, Hold, Values (the modifier keys)
	DoHover  = fact.DoHover  // Arg
	DoDrag   = fact.DoDrag   // Arg, To, Path
	DoFill   = fact.DoFill   // Arg, Text: give a field of any kind this value
	DoAppend = fact.DoAppend // Arg, Text: type after what the field holds
	DoSelect = fact.DoSelect // Arg, Values
	DoPress  = fact.DoPress  // Text (a chord), Count (if more than once), Hold, and Arg unless the key goes to the focus
	DoUpload = fact.DoUpload // Arg, Values (the paths)
	DoScroll = fact.DoScroll // Text (the direction), Count (pixels, or 0 for a screenful), Until, and Arg unless the page scrolls
	DoReveal = fact.DoReveal // Arg: scroll it into view
	DoScript = fact.DoScript // Text, and Arg if it is given an element
	DoResize = fact.DoResize // Width, Height

	DoAccept  = fact.DoAccept  // Text (for a prompt): answer the open dialog, or the next
	DoDismiss = fact.DoDismiss // likewise

	DoOpenTab    = fact.DoOpenTab // URL, if any
	DoSelectTab  = fact.DoSelectTab
	DoCloseTab   = fact.DoCloseTab
	DoArrangeTab = fact.DoArrangeTab // bring it to the front or hand it over, which no page notices

	DoWaitText    = fact.DoWaitText    // Text, Gone
	DoWaitElement = fact.DoWaitElement // Arg, Text (the target as it was given), Gone
	DoWaitURL     = fact.DoWaitURL     // Text (a part of it), Gone
	DoWaitScript  = fact.DoWaitScript  // Text, Gone
	DoWaitNetwork = fact.DoWaitNetwork
)

// Operation is one primitive thing that a call does. Its texts are as in
// Target.Args, with {{secret:NAME}} in place of secrets.
type Operation = fact.Operation

// Tree is a snapshot of a page.
type Tree = fact.Tree

// Node is one line of a snapshot. Its texts are the page's, and not safe to
// print as they are; Label and String are.
type Node = fact.Node
