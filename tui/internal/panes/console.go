package panes

import (
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Console lists the messages up to a call, with its own marked. It also returns
// the message on each row.
func Console(r *fold.Row, s *Sieve, filter string, width int) (Body, func(int) *fold.Message) {
	n, at := sift(r.Console(), s, listKey{r.Agent, filter}, func(m *fold.Message) string {
		return m.Level + " " + m.Text + " " + m.Source
	})
	b := Body{Len: n, Pick: true, Empty: "Nothing logged yet.", Note: share(r, n, func(c *fold.Row) int { return len(c.Messages) })}
	b.Start = lastBad(n, func(i int) bool { return r.Owns(at(i).Row) && at(i).Level == "error" })
	b.Row = func(i int) draw.Line {
		m := at(i)
		mark, ink := levelMark(m.Level)
		first, _, more := strings.Cut(m.Text, "\n")
		left := draw.Line{ink.S(mark + " ")}
		if m.Dropped > 0 {
			left = left.Add(draw.Warn.F("(after %d not logged) ", m.Dropped))
		}
		left = left.Add(ink.S(first))
		if more {
			left = left.Add(draw.Dim.S(" …"))
		}
		return own(r.Owns(m.Row), draw.Spread(left, draw.Line{draw.Dim.S(m.Source)}.Clip(width/3), width-2))
	}
	return b, at
}

// Message shows the whole of one console message.
func Message(m *fold.Message, width int) []draw.Line {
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
