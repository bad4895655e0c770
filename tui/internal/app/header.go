package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// wideHeader is the width from which the header has room for everything.
const wideHeader = 120

// header says what state the workbench is in, who is where, and the totals.
func (m *Model) header() draw.Line {
	s := m.decks.Shown.Session
	width := m.Terminal.Width
	left := (draw.Accent | draw.Bold).Line(" pitwall ").Add(workbenchName(s)...).Add(m.badge(), draw.Gap(1))
	var address draw.Line
	if s.Selection.Row != nil && !m.decks.Shown.Welcoming() {
		var page draw.Line
		page, address = pageLabel(s.Call())
		left = left.Add(draw.Join(draw.Faint.Span(" · "), agentLabel(s), page)...)
	}

	var calls, tokens draw.Line
	if s.Run.Calls > 0 {
		calls = draw.Text.Line(draw.Count(s.Run.Calls, "call"))
		tokens = draw.Dim.Line("~" + draw.Short(s.Run.Tokens) + " tok")
	}
	if s.Run.Steps > 0 && width >= wideHeader {
		calls = calls.Add(draw.Dim.Span(" +" + draw.Count(s.Run.Steps, "step")))
	}
	problems := panes.ProblemsTally(s.Run)
	right := draw.Join(draw.Gap(2), problems, settings(s, width), calls, tokens, recordingMark(s)).Add(draw.Gap(1))
	if left.Width()+right.Width()+2 > width {
		// The timeline numbers the calls too, and nothing else names the page.
		right = draw.Join(draw.Gap(2), problems, settings(s, width), tokens, recordingMark(s)).Add(draw.Gap(1))
	}
	if left.Width()+right.Width()+2 > width && problems != nil {
		right = draw.Join(draw.Gap(2), problems, settings(s, width), recordingMark(s)).Add(draw.Gap(1))
	}
	if width-left.Width()-right.Width() > 16 {
		left = left.Add(address...)
	}
	return draw.Spread(left, draw.Line{draw.Gap(1)}.Add(right.Clip(width-20)...), width)
}

func hasOwnName(s *session.Session) bool { return s.Name != "" && s.Name != "default" }

// workbenchName is left out if the agent beside it has the same.
func workbenchName(s *session.Session) draw.Line {
	row := s.Selection.Row
	repeated := row != nil && row.Agent.Name == s.Name
	if !s.Workbench || !hasOwnName(s) || repeated {
		return nil
	}
	return draw.Dim.Line(s.Name).Clip(16).Add(draw.Gap(1))
}

func agentLabel(s *session.Session) draw.Line {
	agent := s.Selection.Row.Agent
	label := (draw.AgentInk(agent.Number) | draw.Bold).Line(agent.Name)
	if slices.Contains(s.Run.State.PausedAgents, agent.Name) {
		label = label.Add(draw.Warn.Span(" (paused)"))
	}
	others := len(s.Run.Connected()) - 1
	if others > 0 && s.Live() {
		label = label.Add(draw.Dim.Spanf(" +%d", others))
	}
	return label
}

func pageLabel(call *timeline.Row) (page, address draw.Line) {
	url, title := call.Location()
	if url == "" {
		return nil, nil
	}
	page = draw.Join(draw.Gap(1), draw.Dim.Line(call.LastTab()), draw.Text.Line(title))
	return page.Clip(40), draw.Dim.Line("  " + draw.Address(url))
}

// settings are a workbench's ask mode and rules, or a recording's name.
func settings(s *session.Session, width int) draw.Line {
	switch {
	case !s.Workbench && width >= wideHeader:
		return draw.Dim.Line(s.Name)
	case !s.Live():
		return nil
	}
	state := s.Run.State
	mode := draw.Warn.Span(state.Ask)
	if state.Ask == "" || state.Ask == "none" {
		mode = draw.Dim.Span("none")
	}
	line := draw.Join(draw.Gap(2), panes.NotesTally(s.Run.Notes), draw.Line{draw.Dim.Span("ask: "), mode})
	if len(state.Rules) > 0 {
		line = line.Add(draw.Dim.Span(" +" + draw.Count(len(state.Rules), "rule")))
	}
	return line
}

func recordingStopped(state recordings.State) bool {
	return strings.HasPrefix(state.Recording, "stopped")
}

func recordingMark(s *session.Session) draw.Line {
	switch {
	case s.Live() && s.Run.State.Recording == "on":
		return draw.Line{draw.Bad.Span("●"), draw.Dim.Span(" rec")}
	case s.Live() && recordingStopped(s.Run.State):
		return (draw.Bad | draw.Bold).Line("! rec stopped")
	}
	return nil
}

func (m *Model) badge() draw.Span {
	ink, text := m.state()
	return (ink | draw.Badge | draw.Bold).Span(" " + text + " ")
}

func (m *Model) state() (draw.Ink, string) {
	s := m.decks.Shown.Session
	home := m.decks.Home.Session
	waiting := len(m.steering.Cards.Waiting())
	switch {
	case home.Live() && home.Run.State.Takeover:
		return draw.Human, "» TAKEOVER"
	case waiting > 1:
		return draw.Warn, fmt.Sprint("◆ HELD ", waiting)
	case waiting == 1:
		return draw.Warn, "◆ HELD"
	case s.Player.Playing():
		return draw.Accent, fmt.Sprintf("▸ PLAYING %d×", s.Player.Speed)
	case !s.Workbench:
		return draw.Accent, "■ VIEWING"
	case s.Ended:
		return draw.Bad, "■ ENDED"
	case s.Run.State.Paused:
		return draw.Warn, "‖ PAUSED"
	case len(s.Run.Connected()) == 0:
		return draw.Dim, "○ WAITING"
	}
	return draw.Good, "● LIVE"
}

// title is the terminal's, which shows a waiting call from another tab or window.
func (m *Model) title() string {
	waiting := m.steering.Cards.Waiting()
	home := m.decks.Home.Session
	switch {
	case len(waiting) > 0:
		return draw.Text.Linef("◆ %d waiting: %s", len(waiting), waiting[0].What).Clip(60).String() + " · pitwall"
	case hasOwnName(home):
		return "pitwall · " + draw.Plain(home.Name)
	}
	return "pitwall"
}
