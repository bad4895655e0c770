package app

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

func (m *Model) move(key string) {
	const far = math.MaxInt32 / 2
	page := max(m.height/3, 1)
	m.scroll(m.s.focus, map[string]int{
		"j": 1, "down": 1, "k": -1, "up": -1, "g": -far, "home": -far, "G": far, "end": far,
		"pgdown": page, "ctrl+d": page, "pgup": -page, "ctrl+u": -page,
	}[key])
}

func (m *Model) scroll(p pane, by int) {
	switch {
	case m.overlay != nil:
		m.overlay.scroll.Move(m.overlay.body, by)
	case m.welcoming():
		m.snippet = max(min(m.snippet+by, len(m.config.Connect)-1), 0)
	case p == callsPane || p == screenPane:
		m.s.step(by)
	default:
		state := m.s.state(p)
		state.scroll.Move(state.body, by)
	}
}

// step moves the selection. Going past the end follows live calls again.
func (s *session) step(by int) {
	n, at := s.rows()
	if n == 0 {
		return
	}
	i, _ := s.place(s.selected)
	s.goTo(at(max(min(i+by, n-1), 0)))
	s.follow = s.live() && i+by >= n && s.selected == s.run.Latest
}

func (s *session) goTo(row *fold.Row) {
	s.follow, s.player.playing = false, false
	s.choose(row)
}

// seek finds the nearest listed row before or after the selected one.
func (s *session) seek(by int, wanted func(*fold.Row) bool) *fold.Row {
	n, at := s.rows()
	i, _ := s.place(s.selected)
	for i += by; i >= 0 && i < n; i += by {
		if wanted(at(i)) {
			return at(i)
		}
	}
	return nil
}

func isCall(r *fold.Row) bool { return r.Invocation != nil }

func (m *Model) stepCall(key string) {
	by := 1
	if key == "h" || key == "left" {
		by = -1
	}
	if row := m.s.seek(by, isCall); row != nil {
		m.s.goTo(row)
	}
}

// seekProblem goes round, so that ] finds a problem from the end of a live run too.
func (m *Model) seekProblem(key string) {
	n, at := m.s.rows()
	from, _ := m.s.place(m.s.selected)
	by := 1
	if key == "[" {
		by = -1
	}
	for i := 1; i <= n; i++ {
		if row := at((from + by*i + n) % n); row.Problem() {
			m.s.goTo(row)
			return
		}
	}
	m.say("No problems.")
}

func (m *Model) followLive() {
	m.leaveRecording()
	m.s.follow, m.s.player.playing = true, false
}

func (m *Model) focusPane(key string) {
	switch key {
	case "tab":
		m.s.setFocus((m.s.focus + 1) % paneCount)
	case "shift+tab":
		m.s.setFocus((m.s.focus + paneCount - 1) % paneCount)
	default:
		m.s.setFocus(pane(key[0] - '0'))
	}
}

func (m *Model) open() {
	s := m.s
	state := &s.panes[s.focus]
	switch {
	case s.focus == callsPane:
		s.setFocus(callPane)
	case state.body.Len == 0:
	case s.focus == networkPane:
		s.request = state.requestAt(state.scroll.Cursor)
	case s.focus == consolePane:
		s.message = state.messageAt(state.scroll.Cursor)
	}
}

// wayBack is what esc would undo, the innermost thing first, or nil.
func (m *Model) wayBack() func() {
	s := m.s
	switch state := s.state(s.focus); {
	case m.overlay != nil:
		return func() { m.overlay = nil }
	case state.filter != "":
		return func() { state.filter = "" }
	case s.hasDetail():
		return s.closeDetail
	case s.zoom:
		return func() { s.zoom = false }
	case s.focus != callsPane:
		return func() { s.setFocus(callsPane) }
	case s.only != nil:
		return func() { s.only = nil }
	case s != m.home:
		return m.leaveRecording
	}
	return nil
}

func (m *Model) canGoBack() bool { return m.wayBack() != nil }

func (m *Model) back() { m.wayBack()() }

func (m *Model) filter() {
	s := m.s
	state := s.state(s.focus)
	p := &prompt{title: "Filter " + s.focus.String(), inline: true, verb: "done", submit: func(string, int) {}}
	if s.focus == callsPane {
		p.title = "Search the run"
	}
	p.change = func(text string) { state.filter, state.scroll = strings.TrimSpace(text), panes.Scroll{} }
	p.cancel = func() { p.change("") }
	p.change("")
	m.ask(p, "")
	// Whoever searches has seen the picker.
	m.gate.guarded = m.gate.guarded && m.gate.picker == nil
}

func (m *Model) toggleWhole() {
	s := m.s
	s.whole, s.panes[pagePane].scroll = !s.whole, panes.Scroll{}
	if call := s.call(); s.whole && s.live() && call != nil && !call.Agent.Left && call.Owns(call.Agent.Last) {
		m.look(call.Agent)
	}
}

func (m *Model) nextAgent() {
	s := m.s
	if next := slices.Index(s.run.Agents, s.only) + 1; next < len(s.run.Agents) {
		s.only = s.run.Agents[next]
	} else {
		s.only = nil
	}
}

func (m *Model) quit() {
	connected := m.home.run.Connected()
	if !m.config.OwnsBrowser || !m.home.live() || len(connected) == 0 || m.tour != nil && m.stage() == doneStage {
		m.run(tea.Quit)
		return
	}
	who := connected[0].Name + " is connected"
	if len(connected) > 1 {
		who = draw.Count(len(connected), "agent") + " are connected"
	}
	m.ask(&prompt{
		title: "Quit?", about: who + ". Quitting closes the browser, with its tabs.", confirm: true, verb: "quit",
		also: []string{"q", "ctrl+c"}, submit: func(string, int) { m.run(tea.Quit) },
	}, "")
}
