// Package steer is the human's side of a live workbench: the cards of the calls
// that wait, the picker, the takeover and the controls.
package steer

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Steering joins the parts, which each own their state.
type Steering struct {
	Cards    *Cards
	Picker   *Picker
	Takeover *Takeover
	Controls *Controls
	Hands    *Hands
	Pointer  *Pointer

	decks *panes.Decks
	// highlighted is the element that Chrome has been told to highlight.
	highlighted element
}

// element is a ref in an agent's page.
type element struct{ agent, ref string }

// New steers the workbench of the home deck.
func New(decks *panes.Decks) *Steering {
	cards := &Cards{decks: decks}
	s := &Steering{
		Cards:    cards,
		Picker:   &Picker{deck: decks.Home, cards: cards},
		Takeover: &Takeover{decks: decks, cards: cards},
		Controls: &Controls{deck: decks.Home},
		decks:    decks,
	}
	s.Hands = &Hands{deck: decks.Home, takeover: s.Takeover}
	s.Pointer = &Pointer{deck: decks.Home, picker: s.Picker}
	s.Picker.pointer = s.Pointer
	return s
}

// Mouse takes the mouse while the human picks or works in the page, and reports
// whether it was meant for that. At any other time nothing reaches the page.
func (s *Steering) Mouse(msg tea.MouseMsg) bool {
	switch {
	case s.decks.Prompts.Open():
		return s.Hands.OnPage()
	case s.Hands.OnPage(), s.working():
		return s.Hands.mouse(msg)
	case s.picking():
		return s.Pointer.mouse(msg)
	}
	return false
}

// Working is the agent whose page the human picks from or works in, or nil.
func (s *Steering) Working() *timeline.Agent {
	switch {
	case !s.decks.Live():
		return nil
	case s.Hands.OnPage():
		return s.Hands.agent
	case s.Picker.IsOpen():
		return s.Picker.open.agent
	case s.Takeover.Active():
		return s.Takeover.agent()
	}
	return nil
}

// BeforeFrame reacts to holds that have come or gone.
func (s *Steering) BeforeFrame() {
	s.Picker.closeIfAnswered()
	arrived := s.Cards.watch()
	if arrived != nil && arrived.Kind == recordings.HoldPick && !s.Picker.IsOpen() {
		s.Picker.pick()
	}
	treePane(s.decks.Home).Working = s.Working()
	screenPane(s.decks.Home).Working = s.Working()
	s.Hands.watch()
}

// AfterFrame has Chrome highlight the element under the cursor while the human chooses.
func (s *Steering) AfterFrame() {
	s.Pointer.watch()
	var want element
	agent := s.Working()
	tree := treePane(s.decks.Home)
	node, onElement := tree.Element()
	if agent != nil && onElement && s.decks.Home.HasFocus(tree) {
		want = element{agent: agent.Name, ref: node.Ref}
	}
	if want != s.highlighted {
		name := cmp.Or(want.agent, s.highlighted.agent)
		s.decks.Commands.Try(recordings.Command{Op: recordings.OpShow, Agent: name, Target: want.ref})
	}
	s.highlighted = want
}

func treePane(deck *panes.Deck) *panes.Page { return panes.Find[*panes.Page](deck) }

// showTree gives the focus to the whole of an agent's page as it is now.
func showTree(deck *panes.Deck, agent *timeline.Agent) {
	tree := treePane(deck)
	deck.Focus(tree)
	tree.SetFilter("")
	tree.Reset(false)
	deck.Commands.Look(agent.Name)
}

const noElement = "Move to a line with a ref, such as [e7]."

// sendAnswer sends what a prompt asked for. If that is refused the prompt comes
// back with its text, unless there is nothing left to decide.
func sendAnswer(deck *panes.Deck, prompt *dialog.Prompt, c recordings.Command) {
	deck.Commands.SendOr(c, func(err error) {
		decided := c.Hold != 0 && deck.Session.Run.Hold(c.Hold) == nil
		if decided || deck.Prompts.Open() && deck.Prompts.Current() != prompt {
			deck.Flash.Error(err)
			return
		}
		deck.Prompts.AskAgain(prompt, err)
	})
}
