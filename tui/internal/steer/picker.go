package steer

import (
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// CommentTopic marks the prompt for a note's comment.
const CommentTopic dialog.Topic = "comment"

// Picker lets the human choose an element of an agent's page.
type Picker struct {
	deck    *panes.Deck
	cards   *Cards
	pointer *Pointer
	// open is nil while nothing is being picked.
	open *choice
	// spent counts the workbench's pickers that the screen is done with. The news
	// that the last has closed may come only after the human has opened the next.
	spent int
}

// choice is one use of the picker.
type choice struct {
	op    recordings.Op
	agent *timeline.Agent
	// hold is the pick or the call to retarget, or nil if nobody asked.
	hold *timeline.Hold
	// marked is true once a mark has been sent from here, which the workbench may not have told of yet.
	marked bool
	// before is put back afterwards.
	before panes.Arrangement
}

// command sends the chosen target, or without one opens the picker in Chrome.
func (c *choice) command(target string) recordings.Command {
	command := recordings.Command{Op: c.op, Agent: c.agent.Name, Target: target}
	if c.hold != nil {
		command.Hold = c.hold.ID
	}
	return command
}

// IsOpen is true while the human chooses.
func (p *Picker) IsOpen() bool { return p.open != nil }

// Unasked is true while the human chooses without an agent having asked for a pick.
func (p *Picker) Unasked() bool {
	return p.open != nil && (p.open.hold == nil || p.open.op == recordings.OpRetarget)
}

func (p *Picker) start(op recordings.Op, agent *timeline.Agent, hold *timeline.Hold) {
	p.open = &choice{op: op, agent: agent, hold: hold, before: p.deck.Arrangement()}
	if run := p.deck.Session.Run; !run.State.Picking {
		p.spent = run.Pickers
	}
	showTree(p.deck, agent)
	if p.Unasked() {
		p.deck.Commands.Try(p.open.command(""))
	}
}

func (p *Picker) pick() {
	if p.cards.FrontIs(recordings.HoldPick) {
		p.start(recordings.OpPick, p.cards.Front().Agent, p.cards.Front())
		return
	}
	p.start(recordings.OpPick, p.deck.Session.Agent(), nil)
}

func (p *Picker) retarget() { p.start(recordings.OpRetarget, p.cards.Front().Agent, p.cards.Front()) }

// atCursor is the command that picks what is under the Screen pane's pointer or the tree's
// cursor, whichever has the outline.
func (p *Picker) atCursor() (recordings.Command, bool) {
	if point := p.pointer.target(); point != "" {
		return p.open.command(point), true
	}
	node, earlier := treePane(p.deck).Line()
	command := p.open.command(node.Ref)
	if node.Ref != "" {
		return command, true
	}
	command.Quote = node.Name
	command.Skip = earlier
	if node.Name == "" {
		command.Role = node.Role
	}
	return command, node.Role != "" && p.takesNotes()
}

// takesNotes is false while the picker only looks for another target.
func (p *Picker) takesNotes() bool { return p.open != nil && p.open.op == recordings.OpPick }

func (p *Picker) hasMarks() bool { return p.open.marked || len(p.deck.Session.Run.Notes.Marks) > 0 }

// toSend is the command that sends the marks or, if there are none, what is under the cursor.
func (p *Picker) toSend() (recordings.Command, bool) {
	command, ok := p.atCursor()
	if p.takesNotes() && p.hasMarks() {
		command.Op = recordings.OpSendMarks
		return command, true
	}
	if !ok {
		p.deck.Flash.Note(noElement)
	}
	return command, ok
}

func (p *Picker) mark() {
	command, ok := p.atCursor()
	if !ok {
		p.deck.Flash.Note(noElement)
		return
	}
	p.sendMark(command)
}

func (p *Picker) sendMark(command recordings.Command) {
	command.Op = recordings.OpMark
	p.open.marked = true
	p.deck.Commands.Send(command)
}

func (p *Picker) comment() {
	command, ok := p.toSend()
	if !ok {
		return
	}
	prompt := &dialog.Prompt{Topic: CommentTopic, Title: "Comment", Verb: "send", Placeholder: "what should change?"}
	prompt.OnSubmit = func(text string, _ int) {
		command.Text = text
		sendAnswer(p.deck, prompt, command)
		if p.IsOpen() {
			p.finish()
		}
	}
	p.deck.Prompts.Ask(prompt)
}

func (p *Picker) sendCursor() {
	command, ok := p.toSend()
	if ok {
		p.deck.Commands.Send(command)
		p.finish()
	}
}

func (p *Picker) finish() {
	if p.open.hold == nil {
		p.deck.Commands.Try(recordings.Command{Op: recordings.OpUnpick})
	}
	p.close()
}

func (p *Picker) cancel() {
	tree := treePane(p.deck)
	if tree.Filter() != "" {
		tree.SetFilter("")
		return
	}
	// A picker that the agent opened stays open in Chrome until it is answered.
	if p.Unasked() {
		p.deck.Commands.Try(recordings.Command{Op: recordings.OpUnpick})
	}
	p.close()
}

func (p *Picker) close() {
	p.deck.Rearrange(p.open.before)
	treePane(p.deck).SetFilter("")
	p.open = nil
	p.spent = p.deck.Session.Run.Pickers
	if p.deck.Prompts.Inline() {
		p.deck.Prompts.Close()
	}
}

// closeIfAnswered closes the picker once it has been answered elsewhere.
func (p *Picker) closeIfAnswered() {
	if p.open == nil {
		return
	}
	run := p.deck.Session.Run
	answered := run.Pickers > p.spent && !run.State.Picking
	if p.open.hold != nil {
		answered = !slices.Contains(run.Holds, p.open.hold)
	}
	if answered || p.open.agent.Left {
		p.close()
	}
}
