package panes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func notesSpec() Spec {
	return Spec{
		Name:  "Notes",
		Place: Overlay,
		New:   func(d *Deck) Pane { return &notesPane{deck: d} },
		Key:   keys.Binding{Group: keys.Steer, Keys: "N", Help: "the notes", Detail: "edit, withdraw, copy, choose the agent"},
	}
}

// notesPane lists the human's notes, newest first, with the one at the cursor in full.
type notesPane struct {
	List
	deck *Deck
	// shown are the notes that were drawn last, and so those that keys act on.
	shown []recordings.Note
}

// noteDetailRows is the room for the note at the cursor.
const noteDetailRows = 8

func (n *notesPane) Draw(room Room, box *draw.Box) []draw.Line {
	under := n.selected().ID
	n.shown = slices.Clone(n.deck.Session.Run.Notes.Queue)
	slices.Reverse(n.shown)
	// A new note must not slide under the cursor.
	if i := slices.IndexFunc(n.shown, func(note recordings.Note) bool { return note.ID == under }); i >= 0 && n.moved {
		n.cursor = i
	}
	body := Body{
		Len:       len(n.shown),
		Row:       func(i int) draw.Line { return noteRow(n.shown[i], room.TextWidth()) },
		HasCursor: true,
		Empty:     "No notes yet. O opens a page; p marks something in it, and m adds a comment.",
	}
	if !n.deck.Session.Live() {
		body.Empty = "Notes belong to a running workbench."
	}
	if body.Len == 0 {
		return n.Show(body, room, box)
	}
	rows := n.showUnder(nil, body, room, min(body.Len, room.Dy()-noteDetailRows), box)
	return append(rows, draw.Indent(wholeNote(n.selected(), room.TextWidth()), 1)...)
}

func (n *notesPane) selected() recordings.Note {
	if n.cursor >= len(n.shown) {
		return recordings.Note{}
	}
	return n.shown[n.cursor]
}

func noteState(note recordings.Note) draw.Span {
	switch {
	case note.State == recordings.NoteResolved:
		return draw.Good.Span("✓ resolved by " + note.Agent)
	case note.State == recordings.NoteDelivered:
		return draw.Accent.Span("● delivered to " + note.Agent)
	case note.To != "":
		return draw.Warn.Span("◆ waiting for " + note.To)
	}
	return draw.Warn.Span("◆ waiting")
}

func noteRow(note recordings.Note, width int) draw.Line {
	left := draw.Line{draw.Bold.Spanf("%-4s", note.ID)}.Add(draw.Join(draw.Gap(2), draw.Text.Line(note.Comment), draw.Dim.Line(note.Subject))...)
	if note.Answer != "" {
		left = draw.Line{draw.Bold.Spanf("%-4s", note.ID), draw.Dim.Span(cmp.Or(note.Comment, note.Subject))}.Clip(width / 3)
		left = left.Add(draw.Text.Span(" → " + note.Answer))
	}
	return draw.Spread(left, draw.Line{noteState(note)}, width)
}

func wholeNote(note recordings.Note, width int) []draw.Line {
	const column = 9
	rows := []draw.Line{nil, heading(note.ID, "", width)}
	parts := []dialog.Choice{
		{Name: "comment", Meaning: note.Comment},
		{Name: "about", Meaning: note.Subject},
		{Name: "answer", Meaning: note.Answer},
	}
	for _, part := range parts {
		if part.Meaning != "" {
			rows = append(rows, field(part.Name, column, width, draw.Text.Span(part.Meaning))...)
		}
	}
	return rows
}

func (n *notesPane) Keys() []keys.Binding {
	some := func() bool { return n.selected().ID != "" && n.deck.Session.Live() }
	return keys.In(keys.Steer, []keys.Binding{
		{Keys: "e", Hint: "edit", When: some, Do: n.edit},
		{Keys: "a", Hint: "choose agent", When: some, Do: n.assign},
		{Keys: "y", Hint: "copy", When: some, Do: n.copy},
		{Keys: "d delete", Hint: "withdraw", When: some, Do: n.withdraw},
		{Keys: "N", Do: func() { n.deck.wayBack()() }},
	})
}

func (n *notesPane) edit() {
	note := n.selected()
	prompt := &dialog.Prompt{Title: "Edit " + note.ID, About: "The note then waits to be delivered again.", Verb: "save", Text: note.Comment}
	prompt.OnSubmit = func(text string, _ int) {
		command := recordings.Command{Op: recordings.OpEditNote, Note: note.ID, Text: text}
		n.deck.Commands.SendOr(command, func(err error) { n.deck.Prompts.AskAgain(prompt, err) })
	}
	n.deck.Prompts.Ask(prompt)
}

func (n *notesPane) assign() {
	note := n.selected()
	agents := slices.DeleteFunc(n.deck.Session.Run.Connected(), (*timeline.Agent).IsHuman)
	choices := []dialog.Choice{{Name: "any", Meaning: "the first agent to call"}}
	names := []string{""}
	for _, agent := range agents {
		choices = append(choices, dialog.Choice{Name: agent.Name})
		names = append(names, agent.Name)
	}
	n.deck.Prompts.Ask(&dialog.Prompt{
		Kind:    dialog.Menu,
		Title:   "Who gets " + note.ID,
		Verb:    "choose",
		Options: dialog.Choices(choices),
		Cursor:  slices.Index(names, note.To),
		OnSubmit: func(_ string, i int) {
			n.deck.Commands.Send(recordings.Command{Op: recordings.OpAssignNote, Note: note.ID, To: names[i]})
		},
	})
}

func (n *notesPane) copy() {
	command := recordings.Command{Op: recordings.OpCopyNote, Note: n.selected().ID}
	n.deck.Commands.Fetch(command, func(text string) { n.deck.copyLines(strings.Split(text, "\n")) })
}

func (n *notesPane) withdraw() {
	note := n.selected()
	n.deck.Prompts.Ask(&dialog.Prompt{
		Kind:    dialog.Confirm,
		Title:   "Withdraw " + note.ID + "?",
		About:   cmp.Or(note.Comment, note.Subject),
		Verb:    "withdraw",
		YesKeys: []string{"d"},
		OnSubmit: func(string, int) {
			n.deck.Commands.Send(recordings.Command{Op: recordings.OpWithdrawNote, Note: note.ID})
		},
	})
}

// NotesTally counts the unresolved notes for the header, and is empty if there are none.
func NotesTally(notes recordings.Notes) draw.Line {
	open := slices.DeleteFunc(slices.Clone(notes.Queue), func(note recordings.Note) bool { return note.State == recordings.NoteResolved })
	if len(open) == 0 {
		return nil
	}
	return draw.Human.Line(draw.Count(len(open), "note"))
}
