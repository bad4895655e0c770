package app

import (
	"image"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// frame draws the whole screen: header, panes, card, status line and footer.
func (m *Model) frame() draw.Block {
	theme := m.Terminal.Theme
	width := m.Terminal.Width
	height := m.Terminal.Height
	deck := m.decks.Shown
	deck.Hide()
	if width < 40 || height < 10 {
		return theme.Paint(draw.Fill(draw.Message("Pitwall needs 40×10 or more.", width, height), width, height), width)
	}
	below := m.belowPanes(width, height)
	room := image.Rect(0, 1, width, max(height-below.Height()-len(m.bottom()), 1))
	var middle draw.Block
	if deck.HasOverlay() && !deck.HasBriefOverlay() {
		middle = deck.DrawOverlay(room)
	} else {
		middle = deck.Draw(room)
	}
	// The bottom is made anew, as the tour goes by where the panes have put their cursors.
	return draw.Stack(
		theme.Paint([]draw.Line{m.header()}, width),
		middle.Resize(width, room.Dy()),
		below,
		theme.Paint(m.bottom(), width),
	).Resize(width, height)
}

// belowPanes is a prompt, a report or a card, if there is one.
func (m *Model) belowPanes(width, height int) draw.Block {
	deck := m.decks.Shown
	switch {
	case m.Prompts.Boxed():
		return m.Prompts.Current().Box(m.Terminal.Theme, width, max(height/2, 7))
	case deck.HasBriefOverlay():
		return deck.DrawOverlay(image.Rect(0, 0, width, height/2))
	case deck.HasOverlay():
		return draw.Block{}
	}
	return m.steering.Card(width, max(height/3, 5))
}

// bottom is the status line and the footer. They share one row under the tour,
// a boxed prompt, which shows its own keys, needs no footer, and an empty status no row.
func (m *Model) bottom() []draw.Line {
	status := m.status()
	if status != nil {
		status = draw.Line{draw.Gap(1)}.Add(status...)
	}
	band := m.tour.Band(m.Terminal.Width)
	switch {
	case band != nil && status != nil:
		return append(band, status)
	case band != nil:
		return append(band, m.footer())
	case m.Prompts.Boxed():
		return []draw.Line{status}
	case status == nil && m.steering.Working() == nil:
		// A page that the human works in must not jump with every passing message.
		return []draw.Line{m.footer()}
	}
	return []draw.Line{status, m.footer()}
}

// status has the most pressing of: a filter being typed, a passing message,
// trouble with the workbench, a tip, and Cortex's forecast.
func (m *Model) status() draw.Line {
	s := m.decks.Shown.Session
	width := m.Terminal.Width - 2
	switch {
	case m.Prompts.Inline():
		return m.Prompts.Current().Line(width)
	case m.Flash.Line() != nil:
		return m.Flash.Line()
	case m.steering.Hands.OnPage():
		return m.steering.Hands.Status()
	case !m.decks.AtHome() && len(m.steering.Cards.Waiting()) > 0:
		return draw.Warn.Line("◆ A live call is waiting for you. esc goes back to it.")
	case s.Err != nil:
		return draw.Bad.Line("✗ No more events: " + s.Err.Error())
	case s.Workbench && s.Ended:
		return draw.Warn.Line("The workbench has stopped. What it did is still here to read.")
	case s.Live() && recordingStopped(s.Run.State):
		return draw.Bad.Line("! Recording " + s.Run.State.Recording)
	case m.library.Reruns.Steps > 0:
		return draw.Accent.Linef("● Rerunning %s…", draw.Count(m.library.Reruns.Steps, "step"))
	case m.tour != nil:
		return nil
	case s.Live() && s.Run.Hint != "":
		tip := draw.Line{(draw.Accent | draw.Bold).Span("Tip "), draw.Text.Span(s.Run.Hint)}
		forecast := panes.Forecast(s.Call())
		if tip.Width()+forecast.Width()+4 > width {
			return tip
		}
		return draw.Spread(tip, forecast, width)
	case m.decks.Uncovered() && !m.Prompts.Open():
		return panes.Forecast(s.Call())
	}
	return nil
}

// footer shows the keys that work now, as many as fit.
func (m *Model) footer() draw.Line {
	switch {
	case m.Prompts.Inline():
		return draw.Line{draw.Gap(1)}.Add(m.Prompts.Current().Hints()...)
	case m.Prompts.Open():
		return nil
	case m.steering.Hands.OnPage():
		return draw.Line{draw.Gap(1)}.Add(m.steering.Hands.Hints()...)
	}
	var hints []draw.Line
	var left, right draw.Line
	for _, b := range m.keyTable().Hints() {
		switch b.Group {
		case keys.Card:
		case keys.General:
			right = draw.Join(draw.Gap(2), right, keys.Hint(b.Label(), b.Hint))
		default:
			hints = append(hints, keys.Hint(b.Label(), b.Hint))
		}
	}
	for _, hint := range hints {
		if left.Width()+hint.Width()+right.Width()+6 <= m.Terminal.Width {
			left = draw.Join(draw.Gap(2), left, hint)
		}
	}
	return draw.Spread(draw.Line{draw.Gap(1)}.Add(left...), right.Add(draw.Gap(1)), m.Terminal.Width)
}
