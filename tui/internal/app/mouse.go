package app

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"
)

func (m *Model) areaAt(mouse tea.Mouse) *area {
	for i, a := range m.areas {
		if image.Pt(mouse.X, mouse.Y).In(a.Rectangle) {
			return &m.areas[i]
		}
	}
	return nil
}

func (m *Model) click(mouse tea.Mouse) {
	a, s := m.areaAt(mouse), m.s
	if a == nil || mouse.Button != tea.MouseLeft || m.prompt != nil {
		return
	}
	row := mouse.Y - a.Min.Y - 1
	if i := slices.IndexFunc(a.tabEnds, func(end int) bool { return mouse.X < end }); row < 0 && i >= 0 {
		s.setFocus(a.tabs[i])
		return
	}
	again := s.focus == a.pane
	s.setFocus(a.pane)
	state := s.state(a.pane)
	switch i := state.scroll.Top + row; {
	case row < 0 || row >= a.Dy()-2:
	case a.pane == callsPane:
		if row < len(a.owners) {
			s.goTo(a.owners[row])
		}
	case !state.body.Pick || i >= state.body.Len:
	case again && i == state.scroll.Cursor:
		m.open()
	default:
		state.scroll.Move(state.body, i-state.scroll.Cursor)
	}
}

func (m *Model) wheel(mouse tea.Mouse) {
	by := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[mouse.Button]
	switch a := m.areaAt(mouse); {
	case by == 0:
	case a == nil:
		m.scroll(m.s.focus, by)
	case a.pane == callsPane || a.pane == screenPane:
		m.scroll(a.pane, by)
	default:
		m.scroll(a.pane, 3*by)
	}
}
