package panes

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func consoleSpec() Spec {
	return Spec{
		Name:  "Console",
		Place: Side,
		New:   func(d *Deck) Pane { return &consolePane{deck: d} },
		Opens: true,
		Wants: func(call *timeline.Row) int { return len(call.MessagesSoFar()) + len(call.NavigationsAmongMessages()) },
		Problems: func(call *timeline.Row) int {
			return countFindings(call, func(f timeline.Finding) bool { return f.Console != nil })
		},
		Mentions: func(row *timeline.Row, word string) bool {
			return slices.ContainsFunc(row.Messages, func(m *timeline.Message) bool { return messageHas(m, word) })
		},
	}
}

func messageHas(m *timeline.Message, word string) bool {
	inObject := func(object json.RawMessage) bool { return anyHas(word, string(object)) }
	return anyHas(word, m.Text) || slices.ContainsFunc(m.Objects.All(), inObject)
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
	c.load(call.MessagesSoFar(), call.NavigationsAmongMessages(), call.Agent, s.Trims, func(m *timeline.Message) string {
		return m.Level + " " + m.Text + " " + m.Source
	})
	own := func(m *timeline.Message) bool { return call.Owns(c.origin(m).call) }
	found := func(m *timeline.Message) bool {
		return call.Owns(m.Row) && slices.ContainsFunc(room.Sought, func(word string) bool { return messageHas(m, word) })
	}
	body := Body{
		Len: c.len(),
		Row: c.rows(room.TextWidth(), func(m *timeline.Message) draw.Line {
			return markOwn(own(m), messageRow(m, c.origin(m).note, room.TextWidth()))
		}),
		HasCursor:    true,
		Start:        c.start(found, func(m *timeline.Message) bool { return m.Level == "error" && own(m) }),
		StartsAtFind: true,
		Empty:        "Nothing logged yet.",
		Note:         c.ownCount(countOwn(call, func(r *timeline.Row) []*timeline.Message { return r.Messages }, c.origin)),
	}
	return c.withPreview(c.Show(body, room, box), room, c.whole)
}

func (c *consolePane) origin(m *timeline.Message) origin {
	return originOf(c.deck.Session.Run, m.Row, m.Cause)
}

func (c *consolePane) Open() {
	m := c.Selected()
	if m != nil {
		c.open(m)
	}
}

func (c *consolePane) open(m *timeline.Message) {
	c.deck.OpenDetail(m, func(width int) []draw.Line { return c.whole(m, width) })
}

func (c *consolePane) Copy() []string {
	m := c.Selected()
	if m == nil {
		return nil
	}
	lines := strings.Split(m.Text, "\n")
	for _, object := range m.Objects.All() {
		lines = append(lines, string(object))
	}
	return lines
}

func messageRow(m *timeline.Message, origin draw.Line, width int) draw.Line {
	mark, ink := levelMark(m.Level)
	first, _, hasMore := strings.Cut(m.Text, "\n")
	left := ink.Line(mark + " ")
	if m.Dropped > 0 {
		left = left.Add(draw.Warn.Spanf("(after %d not logged) ", m.Dropped))
	}
	if len(m.Objects.All()) > 0 {
		left = left.Add(draw.Info.Span("{…} "))
	}
	left = left.Add(ink.Span(first))
	if hasMore {
		left = left.Add(draw.Dim.Span(" …"))
	}
	return draw.Spread(left, dotted(origin, draw.Dim.Line(m.Source)).Clip(width/3), width-2)
}

// whole is a message with its stack, and its objects unfolded.
func (c *consolePane) whole(m *timeline.Message, width int) []draw.Line {
	_, ink := levelMark(m.Level)
	note := dotted(draw.Dim.Line(m.Source), c.origin(m).note).String()
	rows := append([]draw.Line{heading(m.Level, note, width)}, ink.Paragraphs(m.Text, width)...)
	for _, object := range m.Objects.All() {
		var unfolded bytes.Buffer
		if json.Indent(&unfolded, object, "", "  ") == nil {
			rows = append(rows, jsonRows(unfolded.String(), width)...)
		}
	}
	return rows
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
