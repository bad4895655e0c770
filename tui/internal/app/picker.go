package app

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// picker turns the Page pane into a chooser of elements.
type picker struct {
	agent *fold.Agent
	// hold is the pick or the call to retarget, or nil if nobody asked.
	hold *fold.Hold
	op   recordings.Op
	// inChrome is true once the workbench has said that its picker is open.
	inChrome bool
	// focus and tabs are put back afterwards.
	focus pane
	tabs  []pane
}

// handled is the agent whose page the human is picking from or working in.
func (m *Model) handled() *fold.Agent {
	switch {
	case !m.s.live():
		return nil
	case m.gate.picker != nil:
		return m.gate.picker.agent
	case !m.s.run.State.Takeover:
		return nil
	case m.card() != nil:
		return m.card().Agent
	}
	return m.s.agent()
}

func (m *Model) look(a *fold.Agent) { m.try(recordings.Command{Op: recordings.OpLook, Agent: a.Name}) }

func (m *Model) showPage(a *fold.Agent) {
	m.s.setFocus(pagePane)
	m.s.panes[pagePane].filter, m.s.panes[pagePane].scroll = "", panes.Scroll{}
	m.look(a)
}

func (m *Model) openPicker(op recordings.Op, agent *fold.Agent, hold *fold.Hold) {
	m.gate.picker = &picker{agent: agent, hold: hold, op: op, focus: m.s.focus, tabs: slices.Clone(m.s.tabs)}
	m.showPage(agent)
}

func (m *Model) pick() {
	if card := m.card(); card != nil && card.Kind == recordings.HoldPick {
		m.openPicker(recordings.OpPick, card.Agent, card)
		return
	}
	m.openPicker(recordings.OpPick, m.s.agent(), nil)
	m.try(m.gate.picker.command(""))
}

func (m *Model) canRetarget() bool {
	row := m.card().Row
	return row != nil && row.Target != nil && len(row.Target.Elements) > 0
}

func (m *Model) retarget() {
	m.openPicker(recordings.OpRetarget, m.card().Agent, m.card())
	m.try(m.gate.picker.command(""))
}

func (p *picker) command(target string) recordings.Command {
	c := recordings.Command{Op: p.op, Agent: p.agent.Name, Target: target}
	if p.hold != nil {
		c.Hold = p.hold.ID
	}
	return c
}

// element is the line under the Page pane's cursor, if it can be a target.
func (m *Model) element() (panes.TreeLine, bool) {
	state := &m.s.panes[pagePane]
	line, _ := state.tree.At(state.scroll.Cursor)
	return line, line.Ref != ""
}

const noElement = "Move to a line with a ref, such as [e7]."

func (m *Model) sendPick() {
	line, ok := m.element()
	if !ok {
		m.note(noElement)
		return
	}
	p := m.gate.picker
	m.send(p.command(line.Ref))
	if p.hold == nil {
		m.try(recordings.Command{Op: recordings.OpUnpick})
	}
	m.closePicker()
}

func (m *Model) cancelPick() {
	if state := &m.s.panes[pagePane]; state.filter != "" {
		state.filter = ""
		return
	}
	// A picker that the agent opened stays open in Chrome until it is answered.
	if p := m.gate.picker; p.hold == nil || p.op == recordings.OpRetarget {
		m.try(recordings.Command{Op: recordings.OpUnpick})
	}
	m.closePicker()
}

func (m *Model) closePicker() {
	s, p := m.home, m.gate.picker
	s.closeDetail()
	s.focus, s.tabs, s.panes[pagePane].filter, m.gate.picker = p.focus, p.tabs, "", nil
	if m.prompt != nil && m.prompt.inline {
		m.prompt = nil
	}
}

// watchPicker closes the picker once it has been answered elsewhere.
func (m *Model) watchPicker() {
	p, run := m.gate.picker, m.home.run
	switch {
	case p == nil:
	case p.agent.Left, p.hold != nil && !slices.Contains(run.Holds, p.hold), p.hold == nil && p.inChrome && !run.State.Picking:
		m.closePicker()
	default:
		p.inChrome = run.State.Picking
	}
}

// highlight has Chrome show the element under the cursor while the human chooses.
func (m *Model) highlight() {
	var want recordings.Command
	if agent := m.handled(); agent != nil && m.s.focus == pagePane {
		if line, ok := m.element(); ok {
			want = recordings.Command{Op: recordings.OpShow, Agent: agent.Name, Target: line.Ref}
		}
	}
	switch lit := m.gate.lit; {
	case want.Agent == lit.Agent && want.Target == lit.Target:
	case want.Target == "":
		m.try(recordings.Command{Op: recordings.OpShow, Agent: lit.Agent})
	default:
		m.try(want)
	}
	m.gate.lit = want
}

func (m *Model) takeOver() {
	agent := m.s.agent()
	if card := m.card(); card != nil && card.Kind == recordings.HoldTakeover {
		agent = card.Agent
	}
	m.send(recordings.Command{Op: recordings.OpTakeOver})
	if agent != nil {
		m.showPage(agent)
	}
}

// act makes the human's call on a tab, and then asks how the page looks.
func (m *Model) act(agent *fold.Agent, tool string, args map[string]any) {
	m.send(recordings.Command{Op: recordings.OpCall, Agent: agent.Name, Tool: tool, Args: encode(args)})
	m.look(agent)
}

// operate clicks the element under the cursor, or asks what to put into it.
func (m *Model) operate() {
	agent, state := m.handled(), &m.s.panes[pagePane]
	line, ok := m.element()
	if !ok || agent == nil {
		m.note(noElement)
		return
	}
	// The search has done its job, and would hide the page that comes next.
	if state.filter != "" {
		state.filter = ""
		state.scroll.Move(state.tree.View(true, "", ""), 0)
		state.scroll.Cursor = state.tree.Find(line.Ref)
	}
	switch {
	case line.Editable():
		m.ask(&prompt{title: "Type into " + line.Label(), masked: line.Secret(), verb: "type", submit: func(text string, _ int) {
			m.act(agent, "type", map[string]any{"target": line.Ref, "text": text})
		}}, "")
	case line.Choice():
		m.ask(&prompt{title: "Set " + line.Label(), placeholder: "an option, or nothing to click it", verb: "set", submit: func(text string, _ int) {
			if text == "" {
				m.act(agent, "click", map[string]any{"target": line.Ref})
			} else {
				m.act(agent, "fill_form", map[string]any{"fields": []any{map[string]string{"target": line.Ref, "value": text}}})
			}
		}}, "")
	default:
		m.act(agent, "click", map[string]any{"target": line.Ref})
	}
}

func (m *Model) pressKey() {
	agent := m.handled()
	m.ask(&prompt{title: "Press a key in the page", placeholder: "Enter, or another: Tab, Escape, Control+k", verb: "press", submit: func(text string, _ int) {
		if text = strings.TrimSpace(text); text == "" {
			text = "Enter"
		}
		m.act(agent, "press_key", map[string]any{"key": text})
	}}, "")
}
