package app

import (
	"fmt"
	"image"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// frame draws the whole screen: header, panes, card, status line and footer.
func (m *Model) frame() []draw.Line {
	w, h := m.width, m.height
	m.areas, m.graphics.wanted = nil, placement{}
	if w < 40 || h < 10 {
		return draw.Block(draw.Message("Pitwall needs 40×10 or more.", w, h), w, h)
	}
	var below []draw.Line
	switch {
	case m.prompt != nil && !m.prompt.inline:
		below = m.prompt.view(w, max(h/2, 7))
	case m.overlay == nil:
		below = m.cardView(w, max(h/3, 5))
	case m.overlay.brief:
		_, body := m.overlay.content(w - 4)
		below = m.overlayView(image.Rect(0, 0, w, min(body.Len+2, h/2)))
	}
	room := image.Rect(0, 1, w, max(h-len(below)-len(m.bottom()), 1))
	var middle []draw.Line
	switch {
	case m.overlay != nil && !m.overlay.brief:
		middle = m.overlayView(room)
	case m.welcoming():
		middle = m.welcome(w, room.Dy())
	default:
		middle = make([]draw.Line, room.Dy())
		m.areas = m.s.layout(room, h)
		for i := range m.areas {
			a := &m.areas[i]
			for y, line := range m.areaView(a) {
				row := &middle[a.Min.Y-1+y]
				*row = append(*row, line...)
			}
		}
	}
	lines := append([]draw.Line{m.header()}, draw.Block(middle, w, room.Dy())...)
	// The bottom is made anew, as the tour goes by where the panes have put their cursors.
	return draw.Block(append(append(lines, below...), m.bottom()...), w, h)
}

// bottom is the status line and the footer. They share one row under the tour,
// and a boxed prompt, which shows its own keys, needs no footer.
func (m *Model) bottom() []draw.Line {
	status, tour := m.statusLine(), m.tourView(m.width)
	switch {
	case tour != nil && len(status) > 0:
		return append(tour, status)
	case tour != nil:
		return append(tour, m.footer())
	case m.prompt != nil && !m.prompt.inline:
		return []draw.Line{status}
	}
	return []draw.Line{status, m.footer()}
}

func (m *Model) areaView(a *area) []draw.Line {
	s, w, h := m.s, a.Dx()-2, a.Dy()-2
	focused := a.pane == s.focus
	box := draw.Box{Ink: draw.Faint, Title: m.tabBar(a)}
	if focused && m.overlay == nil && (m.prompt == nil || m.prompt.inline) {
		box.Ink = draw.Accent
	}
	state := s.state(a.pane)
	if state.filter != "" {
		box.Keys = draw.Line{draw.Warn.S("/" + state.filter)}
	}
	var rows []draw.Line
	switch a.pane {
	case callsPane:
		rows = m.timeline(a, &box)
	case screenPane:
		rows, box.Foot = m.screen(a.Inset(1))
	default:
		state.body = m.body(a.pane, w-2)
		if state.filter != "" {
			state.body.Empty = "Nothing matches. esc clears the filter."
		}
		rows = state.scroll.Window(state.body, w, h, focused)
		if h-state.body.Len >= 5 && state.body.Len > 0 && state != &s.detail {
			rows = append(rows, draw.Indent(m.preview(a.pane, w-2), 1)...)
		}
		box.Foot, box.Top, box.Len = state.body.Note, state.scroll.Top, state.body.Len
	}
	return box.Draw(rows, a.Dx(), a.Dy())
}

// preview fills the room under a short list with the entry at its cursor.
func (m *Model) preview(p pane, width int) []draw.Line {
	switch state := &m.s.panes[p]; p {
	case networkPane:
		q := state.requestAt(state.scroll.Cursor)
		return append([]draw.Line{nil}, panes.Contents(q, m.payload(q.RequestBody, width), m.payload(q.ResponseBody, width), width)...)
	case consolePane:
		return append([]draw.Line{nil}, panes.Message(state.messageAt(state.scroll.Cursor), width)...)
	}
	return nil
}

// tabBar names a frame's panes, and counts the selected call's problems in each.
func (m *Model) tabBar(a *area) draw.Line {
	var bar draw.Line
	for _, brief := range []bool{false, true} {
		bar, a.tabEnds = nil, nil
		for _, p := range a.tabs {
			if len(bar) > 0 {
				bar = append(bar, draw.Gap(2))
			}
			number, name := draw.Dim, draw.Dim
			switch p {
			case m.s.focus:
				number, name = draw.Accent, draw.Accent|draw.Bold
			case a.pane:
				number, name = draw.Text, draw.Bold
			}
			switch {
			case p == callsPane:
				bar = append(bar, name.S(p.String()))
			case p == a.pane && len(a.tabs) > 1 && !m.theme.Colour:
				bar = append(bar, name.F("[%d %s]", p, p))
			case brief && p != a.pane:
				bar = append(bar, name.F("%d", p))
			default:
				bar = append(bar, number.F("%d ", p), name.S(p.String()))
			}
			if n := problems(m.s.call(), p); n > 0 {
				bar = append(bar, (draw.Bad | draw.Bold).S(" "+draw.Short(n)+"!"))
			}
			a.tabEnds = append(a.tabEnds, a.Min.X+3+bar.Width())
		}
		if bar.Width() <= a.Dx()-4 {
			break
		}
	}
	return bar
}

func problems(call *fold.Row, p pane) int {
	switch {
	case call == nil:
	case p == networkPane:
		return panes.Total(call, func(r *fold.Row) int { return r.Failures })
	case p == consolePane:
		return panes.Total(call, func(r *fold.Row) int { return r.Errors })
	}
	return 0
}

func (m *Model) timeline(a *area, box *draw.Box) []draw.Line {
	s, w, h := m.s, a.Dx()-2, a.Dy()-2
	n, at := s.rows()
	if s.run.Trimmed > 0 {
		box.Title = box.Title.Add(draw.Dim.F("  %s older ones not shown", draw.Short(s.run.Trimmed)))
	}
	if s.only != nil {
		box.Title = box.Title.Add(draw.Dim.S(" of "), draw.AgentInk(s.only.Number).S(s.only.Name))
	}
	switch {
	case n == 0 && s.search.reading:
		return draw.Message("Searching…", w, h)
	case n == 0 && len(s.run.Rows) > 0:
		return draw.Message("Nothing in this run matches. esc clears the filter.", w, h)
	case n == 0 && s.loaded:
		return draw.Message("No calls.", w, h)
	case n == 0:
		return draw.Message("Loading…", w, h)
	}
	cursor, _ := s.place(s.selected)
	top := &s.panes[callsPane].scroll.Top
	var rows []draw.Line
	timeline := panes.Timeline{
		Run: s.run, Len: n, At: at, Cursor: cursor, Focused: s.focus == callsPane, Now: m.clock(),
		Tail: s.follow && s.selected.Hold == nil && h > 3,
	}
	rows, a.owners = timeline.Window(top, w, h)
	box.Note = timeline.Strip(w - box.Title.Width() - 8)
	if s.live() && s.run.Calls == 0 && m.tour == nil {
		rows = append(rows, draw.Message("Connected. Ask your agent for something in a browser, such as:\n“Open localhost:3000 and check the console.”", w, h-len(rows))...)
	}
	if len(a.owners) > 0 {
		last, _ := s.place(a.owners[len(a.owners)-1])
		if shown := last - *top + 1; shown < n {
			box.Top, box.Len = (*top*h+shown-1)/shown, n*h/shown+1
		}
	}
	switch {
	case s.panes[callsPane].filter != "":
		box.Foot = draw.Line{draw.Dim.F("%d of %d found", cursor+1, n)}
	case s.live() && s.follow:
		box.Foot = draw.Line{draw.Dim.S("following")}
	case s.live():
		box.Foot = draw.Line{draw.Warn.S("f follows")}
	case s.selected != nil:
		since := func(r *fold.Row) string {
			d := int(max(r.Time.Sub(s.run.Rows[0].Time), 0).Seconds())
			return fmt.Sprintf("%d:%02d", d/60, d%60)
		}
		box.Foot = draw.Line{draw.Dim.S(since(s.selected) + " of " + since(s.run.Rows[len(s.run.Rows)-1]))}
	}
	return rows
}

// body is the content of a pane at the selected call.
func (m *Model) body(p pane, width int) panes.Body {
	s := m.s
	state, call := s.state(p), s.call()
	switch {
	case p == s.focus && s.request != nil:
		q := s.request
		return panes.Lines(panes.Request(q, m.payload(q.RequestBody, width), m.payload(q.ResponseBody, width), width), state.filter)
	case p == s.focus && s.message != nil:
		return panes.Lines(panes.Message(s.message, width), state.filter)
	case p == callPane && s.selected != nil:
		return panes.Lines(panes.Call(s.selected, width), state.filter)
	case p == pagePane:
		return m.pageBody(state)
	case call == nil:
		return panes.Body{Empty: "No call yet."}
	}
	var body panes.Body
	switch p {
	case diffPane:
		body = panes.Diff(call, state.filter, width)
	case networkPane:
		body, state.requestAt = panes.Network(call, &state.sieve, state.filter, width)
	case consolePane:
		body, state.messageAt = panes.Console(call, &state.sieve, state.filter, width)
	case cortexPane:
		body = panes.Cortex(s.run, call, state.filter, width)
	}
	return body
}
