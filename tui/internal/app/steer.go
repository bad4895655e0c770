package app

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

const denyTitle = "Deny"

func (m *Model) deny() {
	card := m.card()
	p := &prompt{title: denyTitle, about: card.What, placeholder: "the reason, which the agent is told", verb: "deny"}
	p.submit = func(text string, _ int) {
		m.sendFrom(p, recordings.Command{Op: recordings.OpDeny, Hold: card.ID, Text: strings.TrimSpace(text)})
	}
	m.ask(p, "")
}

func (m *Model) editCall() {
	card, args := m.card(), "{}"
	if card.Row != nil {
		args = panes.Compact(card.Row.Args())
	}
	p := &prompt{title: "Edit the arguments", about: card.What, verb: "run"}
	p.check = func(text string) error { _, err := parseArgs(text); return err }
	p.submit = func(text string, _ int) {
		args, _ := parseArgs(text)
		m.sendFrom(p, recordings.Command{Op: recordings.OpEdit, Hold: card.ID, Args: args})
	}
	m.ask(p, args)
}

func (m *Model) ownCall() {
	agent, start := m.s.agent(), ""
	if call := m.s.call(); call != nil {
		start = call.Invocation.Tool + " " + panes.Compact(withoutWhy(call.Args()))
	}
	p := &prompt{title: "Your own call, on the tab of " + agent.Name, placeholder: `tool {"json": …} or tool key=value…`, verb: "run"}
	parse := func(text string) (string, json.RawMessage, error) {
		tool, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
		if tool == "" {
			return "", nil, errors.New("name a tool, as in: click target=e7")
		}
		args, err := parseArgs(rest)
		return tool, args, err
	}
	p.check = func(text string) error { _, _, err := parse(text); return err }
	p.submit = func(text string, _ int) {
		tool, args, _ := parse(text)
		m.s.follow = true
		m.send(recordings.Command{Op: recordings.OpCall, Agent: agent.Name, Tool: tool, Args: args})
	}
	m.ask(p, start)
}

func (m *Model) chooseOption(key string) {
	card := m.card()
	if i := int(key[0] - '1'); i < len(card.Options) {
		m.send(recordings.Command{Op: recordings.OpAnswer, Hold: card.ID, Text: card.Options[i]})
	}
}

func (m *Model) answer() {
	card := m.card()
	p := &prompt{title: "Answer " + card.Agent.Name, about: card.What, placeholder: "your answer", verb: "send"}
	p.options = func(text string) (list []draw.Line) {
		if strings.TrimSpace(text) != "" {
			return nil
		}
		for _, o := range card.Options {
			list = append(list, draw.Line{draw.Text.S(o)})
		}
		return list
	}
	if len(card.Options) == 0 {
		p.check = required("type an answer")
	}
	p.submit = func(text string, option int) {
		if text = strings.TrimSpace(text); text == "" {
			text = card.Options[option]
		}
		m.sendFrom(p, recordings.Command{Op: recordings.OpAnswer, Hold: card.ID, Text: text})
	}
	m.ask(p, "")
}

func (m *Model) messageAgent() {
	agent := m.s.agent()
	p := &prompt{title: "Message " + agent.Name, placeholder: "goes with its next reply", verb: "send", check: required("type a message")}
	p.submit = func(text string, _ int) {
		m.sendFrom(p, recordings.Command{Op: recordings.OpMessage, Agent: agent.Name, Text: strings.TrimSpace(text)})
	}
	m.ask(p, "")
}

func (m *Model) paused() bool { return m.s.run.State.Paused || len(m.s.run.State.PausedAgents) > 0 }

func (m *Model) togglePause() {
	if m.paused() {
		m.send(recordings.Command{Op: recordings.OpResume})
	} else {
		m.send(recordings.Command{Op: recordings.OpPause})
	}
}

func (m *Model) pauseAgent() {
	c := recordings.Command{Op: recordings.OpPause, Agent: m.s.agent().Name}
	if slices.Contains(m.s.run.State.PausedAgents, c.Agent) {
		c.Op = recordings.OpResume
	}
	m.send(c)
}

// stop ends the selected call if it is running, and otherwise all that are.
func (m *Model) stop() {
	c := recordings.Command{Op: recordings.OpStop}
	if row := m.s.selected; row != nil && row.Running() {
		c.Call = row.ID
	}
	m.send(c)
}

// askMode is a menu and not a cycle, which would open the gate on its way round.
func (m *Model) askMode() {
	modes := []string{"none", "risky", "actions", "all"}
	meanings := []string{"nothing waits", "what looks hard to undo: delete, pay, send, scripts", "all that can change a page", "every call, reads too"}
	m.ask(&prompt{
		title: "Ask before", menu: true, verb: "set", cursor: slices.Index(modes, m.s.run.State.Ask),
		options: func(string) []draw.Line { return menu(modes, meanings) },
		submit:  func(_ string, i int) { m.send(recordings.Command{Op: recordings.OpAsk, Text: modes[i]}) },
	}, "")
}

func (m *Model) rules() {
	state := &m.s.run.State
	p := &prompt{
		title: "Breakpoint rules", verb: "add", placeholder: "a new rule",
		about: "allow, ask or deny, and tool: agent: url: origin: role: name: risk: method:\n" +
			`For example: ask tool:click name:Delete   or   deny method:DELETE`,
	}
	p.options = func(string) (list []draw.Line) {
		for _, rule := range state.Rules {
			verb, rest, _ := strings.Cut(rule, " ")
			ink := map[string]draw.Ink{"allow": draw.Good, "ask": draw.Warn, "deny": draw.Bad}[verb]
			list = append(list, draw.Line{(ink | draw.Bold).S(verb + " "), draw.Text.S(rest)})
		}
		return list
	}
	p.remove = func(i int) { m.send(recordings.Command{Op: recordings.OpRemoveRule, Text: state.Rules[i]}) }
	p.submit = func(text string, _ int) {
		if text = strings.TrimSpace(text); text != "" {
			m.sendFrom(p, recordings.Command{Op: recordings.OpAddRule, Text: text})
		}
	}
	m.ask(p, "")
}
