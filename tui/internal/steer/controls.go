package steer

import (
	"errors"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Controls are the commands that no call has asked for: pausing, rules, messages and the human's own calls.
type Controls struct{ deck *panes.Deck }

func (c *Controls) state() *recordings.State { return &c.deck.Session.Run.State }

// Paused is true while any agent is.
func (c *Controls) Paused() bool { return c.state().Paused || len(c.state().PausedAgents) > 0 }

// send returns an action that sends a command with no fields.
func (c *Controls) send(op recordings.Op) func() {
	return func() { c.deck.Commands.Send(recordings.Command{Op: op}) }
}

func (c *Controls) togglePause() {
	op := recordings.OpPause
	if c.Paused() {
		op = recordings.OpResume
	}
	c.deck.Commands.Send(recordings.Command{Op: op})
}

func (c *Controls) toggleAgentPause() {
	command := recordings.Command{Op: recordings.OpPause, Agent: c.deck.Session.Agent().Name}
	if slices.Contains(c.state().PausedAgents, command.Agent) {
		command.Op = recordings.OpResume
	}
	c.deck.Commands.Send(command)
}

// stop ends the selected call if it is running, and otherwise all that are.
func (c *Controls) stop() {
	command := recordings.Command{Op: recordings.OpStop}
	row := c.deck.Session.Selection.Row
	if row != nil && row.Running() {
		command.Call = row.ID
	}
	c.deck.Commands.Send(command)
}

var askModes = []dialog.Choice{
	{Name: "none", Meaning: "nothing waits"},
	{Name: "risky", Meaning: "what looks hard to undo: delete, pay, send, scripts"},
	{Name: "actions", Meaning: "all that can change a page"},
	{Name: "all", Meaning: "every call, reads too"},
}

// chooseAskMode is a menu and not a cycle, which would open the gate on its way round.
func (c *Controls) chooseAskMode() {
	c.deck.Prompts.Ask(&dialog.Prompt{
		Kind:    dialog.Menu,
		Title:   "Ask before",
		Verb:    "set",
		Options: dialog.Choices(askModes),
		Cursor:  slices.IndexFunc(askModes, func(mode dialog.Choice) bool { return mode.Name == c.state().Ask }),
		OnSubmit: func(_ string, i int) {
			c.deck.Commands.Send(recordings.Command{Op: recordings.OpAsk, Text: askModes[i].Name})
		},
	})
}

var ruleInks = map[string]draw.Ink{"allow": draw.Good, "ask": draw.Warn, "deny": draw.Bad}

func (c *Controls) editRules() {
	p := &dialog.Prompt{
		Title:       "Breakpoint rules",
		Verb:        "add",
		Placeholder: "a new rule",
		About: "allow, ask or deny, and tool: agent: url: origin: role: name: risk: method:\n" +
			"For example: ask tool:click name:Delete   or   deny method:DELETE",
	}
	p.Options = func(string) []draw.Line {
		var list []draw.Line
		for _, rule := range c.state().Rules {
			verb, rest, _ := strings.Cut(rule, " ")
			list = append(list, draw.Line{(ruleInks[verb] | draw.Bold).Span(verb + " "), draw.Text.Span(rest)})
		}
		return list
	}
	p.OnRemove = func(i int) {
		c.deck.Commands.Send(recordings.Command{Op: recordings.OpRemoveRule, Text: c.state().Rules[i]})
	}
	p.OnSubmit = func(text string, _ int) {
		rule := strings.TrimSpace(text)
		if rule == "" {
			return
		}
		// The panel stays for the next rule, whose letters would otherwise be taken for keys.
		c.deck.Prompts.Ask(p)
		c.deck.Commands.SendOr(recordings.Command{Op: recordings.OpAddRule, Text: rule}, func(err error) {
			if c.deck.Prompts.Current() != p {
				c.deck.Flash.Error(err)
				return
			}
			p.Restore(text)
			c.deck.Prompts.AskAgain(p, err)
		})
	}
	c.deck.Prompts.Ask(p)
}

func (c *Controls) message() {
	agent := c.deck.Session.Agent()
	p := &dialog.Prompt{
		Title:       "Message " + agent.Name,
		Placeholder: "goes with its next reply",
		Verb:        "send",
		Check:       dialog.Required("type a message"),
	}
	agents := slices.DeleteFunc(c.deck.Session.Run.Connected(), (*timeline.Agent).IsHuman)
	if len(agents) > 1 {
		var choices []dialog.Choice
		for _, a := range agents {
			choices = append(choices, dialog.Choice{Name: a.Name})
		}
		p.Title = "Message an agent"
		p.Options = dialog.Choices(choices)
		p.Cursor = slices.Index(agents, agent)
	}
	p.OnSubmit = func(text string, chosen int) {
		if len(agents) > 1 {
			agent = agents[chosen]
		}
		sendAnswer(c.deck, p, recordings.Command{Op: recordings.OpMessage, Agent: agent.Name, Text: strings.TrimSpace(text)})
	}
	c.deck.Prompts.Ask(p)
}

func (c *Controls) ownCall() {
	s := c.deck.Session
	command := recordings.Command{Op: recordings.OpCall, Agent: s.Agent().Name}
	p := &dialog.Prompt{
		Title:       "Your own call, on the tab of " + command.Agent,
		Placeholder: `tool {"json": …} or tool key=value…`,
		Verb:        "run",
	}
	if s.Call() != nil {
		p.Text = s.Call().Tool + " " + args.Compact(args.WithoutWhy(s.Call().Arguments()))
	}
	p.Check = func(text string) (err error) {
		tool, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
		if tool == "" {
			return errors.New("name a tool, as in: click target=e7")
		}
		command.Tool = tool
		command.Args, err = args.Parse(rest)
		return err
	}
	p.OnSubmit = func(string, int) {
		s.Selection.Follow = true
		c.deck.Commands.Send(command)
	}
	c.deck.Prompts.Ask(p)
}
