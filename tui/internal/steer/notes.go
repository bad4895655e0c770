package steer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// noteKeys are the rows of the key table that lead to a note, outside the picker.
func (s *Steering) noteKeys() keys.Table {
	// A recording that is open in a live workbench can be sent from too.
	canSend := func() bool {
		return s.decks.Home.Session.Live() && s.decks.Shown.Browsing() && s.decks.Shown.Session.Call() != nil
	}
	canSendProblem := func() bool {
		_, found := selectedProblem(s.decks.Shown)
		return found && s.decks.Home.Session.Live()
	}
	return keys.In(keys.Steer, []keys.Binding{
		{Keys: "O", Hint: "open a page", When: keys.All(s.idle, s.decks.Home.Welcoming), Do: s.openPage},
		{Keys: "O", Help: "open a page", Detail: "in a tab of your own", When: s.idle, Do: s.openPage},
		{Keys: "s", Help: "send as a note", Detail: "the selected call, request or message", When: canSend, Do: s.sendFinding},
		{Keys: "s", Hint: "send", When: canSendProblem, Do: s.sendFinding},
	})
}

func (s *Steering) openPage() {
	deck := s.decks.Home
	prompt := &dialog.Prompt{
		Title:       "Open a page in a tab of your own",
		Verb:        "open",
		Placeholder: "localhost:5173",
		Check:       dialog.Required("Type an address"),
	}
	prompt.OnSubmit = func(address string, _ int) {
		s.decks.FollowLive()
		sendAnswer(deck, prompt, recordings.Command{Op: recordings.OpOpen, Text: address})
	}
	deck.Prompts.Ask(prompt)
}

func (s *Steering) sendFinding() {
	row, text := selection(s.decks.Shown)
	command := recordings.Command{
		Op:      recordings.OpNote,
		Call:    row.ID,
		Finding: &recordings.Finding{Recording: row.Agent.Run.ID, Text: text},
	}
	if s.decks.AtHome() && !row.Agent.Left {
		command.Agent = row.Agent.Name
	}
	headline, _, _ := strings.Cut(text, "\n")
	prompt := &dialog.Prompt{Title: "Send as a note", About: headline, Verb: "send", Placeholder: "a comment, if you like"}
	prompt.OnSubmit = func(comment string, _ int) {
		command.Text = comment
		sendAnswer(s.decks.Home, prompt, command)
	}
	s.decks.Home.Prompts.Ask(prompt)
}

// selectedProblem is the one at the cursor, while the problems are listed.
func selectedProblem(deck *panes.Deck) (timeline.Finding, bool) {
	list, isOpen := deck.Active().(interface {
		Problem() (timeline.Finding, bool)
	})
	if !isOpen {
		return timeline.Finding{}, false
	}
	problem, found := list.Problem()
	return problem, found && deck.Session.Run.Row(problem.Call) != nil
}

// selection returns the problem, request, message or call that the user is looking at,
// as text, and the call that it came with.
func selection(deck *panes.Deck) (*timeline.Row, string) {
	if problem, found := selectedProblem(deck); found {
		return deck.Session.Run.Row(problem.Call), problemText(problem)
	}
	call := deck.Session.Call()
	entry := deck.Opened()
	switch pane := deck.Active().(type) {
	case interface{ Selected() *timeline.Request }:
		entry = pane.Selected()
	case interface{ Selected() *timeline.Message }:
		entry = pane.Selected()
	}
	if q, ok := entry.(*timeline.Request); ok && q != nil {
		return cmp.Or(q.Row, call), requestText(q.Request)
	}
	if m, ok := entry.(*timeline.Message); ok && m != nil {
		return cmp.Or(m.Row, call), messageText(m.Console)
	}
	text := call.Tool + " " + string(call.Arguments())
	if call.Reply != nil {
		text += "\n" + call.Reply.Text
	}
	return call, text
}

func problemText(problem timeline.Finding) string {
	switch {
	case problem.Request != nil:
		return "request " + problem.Request.ID + ": " + problem.Occurrence.Text
	case problem.Console != nil:
		return messageText(problem.Console)
	}
	return problem.Occurrence.Text
}

func requestText(r *recordings.Request) string {
	return strings.TrimSpace(fmt.Sprintf("request %s: %s %s %s", r.ID, r.Label(""), cmp.Or(r.Result(), "pending"), r.Excerpt))
}

func messageText(m *recordings.Console) string {
	headline, stack, _ := strings.Cut(m.Text, "\n")
	if m.Source != "" {
		headline += " (" + m.Source + ")"
	}
	return strings.TrimSpace("console " + m.Level + ": " + headline + "\n" + stack)
}
