package steer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Takeover lets the human work in an agent's page while all agents wait.
type Takeover struct {
	decks *panes.Decks
	cards *Cards
}

// Active is true while the human has the browser of the workbench in view.
func (t *Takeover) Active() bool { return t.decks.Live() && t.decks.Home.Session.Run.State.Takeover }

// agent is the one that asked for the takeover, or else the selected one. It may be nil.
func (t *Takeover) agent() *timeline.Agent {
	if t.cards.FrontIs(recordings.HoldTakeover) {
		return t.cards.Front().Agent
	}
	return t.decks.Home.Session.Agent()
}

func (t *Takeover) start() {
	t.decks.Commands.Send(recordings.Command{Op: recordings.OpTakeOver})
	if t.agent() != nil {
		showTree(t.decks.Home, t.agent())
	}
}

// call makes the human's call on an agent's tab, and then asks how the page looks.
func (t *Takeover) call(agent *timeline.Agent, tool string, arguments map[string]any) {
	t.decks.Commands.Send(recordings.Command{Op: recordings.OpCall, Agent: agent.Name, Tool: tool, Args: args.Encode(arguments)})
	t.decks.Commands.Look(agent.Name)
}

// operate clicks the element under the tree's cursor, or asks what to put into it.
func (t *Takeover) operate() {
	agent := t.agent()
	tree := treePane(t.decks.Home)
	node, onElement := tree.Element()
	if !onElement || agent == nil {
		t.decks.Flash.Note(noElement)
		return
	}
	// The search has done its job, and would hide the page that comes next.
	tree.ClearFilterAt(node.Ref)
	switch {
	case node.Secret(), slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, node.Role):
		t.askText(agent, node)
	case node.Role == "combobox", node.Role == "listbox":
		t.askOption(agent, node)
	default:
		t.call(agent, "click", map[string]any{"target": node.Ref})
	}
}

func (t *Takeover) askText(agent *timeline.Agent, field recordings.Node) {
	t.decks.Prompts.Ask(&dialog.Prompt{
		Title:    "Type into " + field.Label(),
		Masked:   field.Secret(),
		Verb:     "type",
		OnSubmit: func(text string, _ int) { t.call(agent, "type", map[string]any{"target": field.Ref, "text": text}) },
	})
}

func (t *Takeover) askOption(agent *timeline.Agent, field recordings.Node) {
	t.decks.Prompts.Ask(&dialog.Prompt{
		Title:       "Set " + field.Label(),
		Placeholder: "an option, or nothing to click it",
		Verb:        "set",
		OnSubmit: func(text string, _ int) {
			if text == "" {
				t.call(agent, "click", map[string]any{"target": field.Ref})
				return
			}
			fields := []map[string]string{{"target": field.Ref, "value": text}}
			t.call(agent, "fill_form", map[string]any{"fields": fields})
		},
	})
}

func (t *Takeover) askKey() {
	agent := t.agent()
	t.decks.Prompts.Ask(&dialog.Prompt{
		Title:       "Press a key in the page",
		Placeholder: "Enter, or another: Tab, Escape, Control+k",
		Verb:        "press",
		OnSubmit: func(text string, _ int) {
			t.call(agent, "press_key", map[string]any{"key": cmp.Or(strings.TrimSpace(text), "Enter")})
		},
	})
}
