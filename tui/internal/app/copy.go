package app

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

func (m *Model) copySnippet() {
	s := m.config.Connect[m.snippet]
	m.run(tea.SetClipboard(s.Text))
	m.say("Copied: " + s.Label)
}

func (m *Model) copy() {
	s := m.s
	state := s.state(s.focus)
	var lines []string
	switch {
	case s.selected == nil:
	case s.focus == callPane && s.selected.Reply != nil:
		lines = strings.Split(s.selected.Reply.Text, "\n")
	case s.focus == callsPane && s.selected.Notice != nil:
		lines = []string{s.selected.Notice.Text}
	case (s.focus == callsPane || s.focus == callPane || s.focus == screenPane) && s.call() != nil:
		lines = []string{panes.Command(s.call())}
	case state.body.Len == 0:
	case !state.body.Pick:
		for i := range state.body.Len {
			lines = append(lines, state.body.Row(i).String())
		}
	case s.focus == pagePane:
		line, _ := state.tree.At(state.scroll.Cursor)
		lines = []string{line.Text}
	case s.focus == networkPane:
		lines = []string{state.requestAt(state.scroll.Cursor).URL}
	case s.focus == consolePane:
		lines = strings.Split(state.messageAt(state.scroll.Cursor).Text, "\n")
	}
	if len(lines) == 0 {
		m.note("Nothing to copy here.")
		return
	}
	// What is copied is likely to be pasted into a terminal.
	for i := range lines {
		lines[i] = draw.Plain(lines[i])
	}
	m.run(tea.SetClipboard(strings.Join(lines, "\n")))
	if len(lines) > 1 {
		m.say("Copied " + draw.Count(len(lines), "line"))
	} else if strings.Contains(lines[0], recordings.Withheld) {
		m.say("Copied, without the typed text: " + lines[0])
	} else {
		m.say("Copied: " + lines[0])
	}
}
