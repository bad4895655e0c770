package panes

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func consoleSpec() Spec {
	return Spec{
		Name:     "Console",
		Place:    Side,
		New:      func(d *Deck) Pane { return &consolePane{deck: d} },
		Opens:    true,
		Problems: func(call *timeline.Row) int { return call.Errors },
		Mentions: func(row *timeline.Row, word string) bool {
			return slices.ContainsFunc(row.Messages, func(m *timeline.Message) bool { return anyHas(word, m.Text) })
		},
	}
}

// consolePane lists the messages up to a call, with its own marked.
type consolePane struct {
	log[*timeline.Message]
	deck *Deck
}

func (c *consolePane) Draw(room Room, box *draw.Box) []draw.Line {
	s := c.deck.Session
	call := s.Call()
	if call == nil {
		return c.Show(noCallYet(), room, box)
	}
	c.load(call.MessagesSoFar(), call.Agent, s.Trims, func(m *timeline.Message) string {
		return m.Level + " " + m.Text + " " + m.Source
	})
	body := Body{
		Len: c.len(),
		Row: func(i int) draw.Line {
			return markOwn(call.Owns(c.at(i).Row), messageRow(c.at(i), room.TextWidth()))
		},
		HasCursor: true,
		Start:     c.lastBad(func(m *timeline.Message) bool { return call.Owns(m.Row) && m.Level == "error" }),
		Empty:     "Nothing logged yet.",
		Note:      c.ownCount(call.Total(func(r *timeline.Row) int { return len(r.Messages) })),
	}
	return c.withPreview(c.Show(body, room, box), room, wholeMessage)
}

func (c *consolePane) Open() {
	m := c.Selected()
	if m != nil {
		c.deck.OpenDetail(m, func(width int) []draw.Line { return wholeMessage(m, width) })
	}
}

func (c *consolePane) Copy() []string {
	m := c.Selected()
	if m == nil {
		return nil
	}
	return strings.Split(m.Text, "\n")
}

func messageRow(m *timeline.Message, width int) draw.Line {
	mark, ink := levelMark(m.Level)
	first, _, hasMore := strings.Cut(m.Text, "\n")
	left := ink.Line(mark + " ")
	if m.Dropped > 0 {
		left = left.Add(draw.Warn.Spanf("(after %d not logged) ", m.Dropped))
	}
	left = left.Add(ink.Span(first))
	if hasMore {
		left = left.Add(draw.Dim.Span(" …"))
	}
	return draw.Spread(left, draw.Dim.Line(m.Source).Clip(width/3), width-2)
}

func wholeMessage(m *timeline.Message, width int) []draw.Line {
	_, ink := levelMark(m.Level)
	return append([]draw.Line{heading(m.Level, m.Source, width)}, ink.Paragraphs(m.Text, width)...)
}

func levelMark(level string) (string, draw.Ink) {
	switch level {
	case "error":
		return "✗", draw.Bad
	case "warning":
		return "!", draw.Warn
	case "debug":
		return "·", draw.Dim
	}
	return "·", draw.Text
}
