package panes

import (
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
)

func helpSpec() Spec {
	return Spec{
		Name:  "Keys",
		Place: Overlay,
		New:   func(d *Deck) Pane { return &helpPane{deck: d} },
		Key:   keys.Binding{Group: keys.General, Keys: "?", Hint: "help", Help: "help"},
	}
}

// helpPane lists the key table.
type helpPane struct {
	List
	deck *Deck
}

func (h *helpPane) Draw(room Room, box *draw.Box) []draw.Line {
	table := h.deck.KeyTable()
	width := room.TextWidth()
	var head, rows []draw.Line
	switch {
	case width >= 150:
		head = []draw.Line{nil}
		rows = sideBySide(width,
			append(helpColumn(table, longHelp, keys.Move, keys.Look, keys.General), legend()...),
			helpColumn(table, longHelp, keys.Card, keys.Steer, keys.Recordings))
	case width >= 72:
		rows = sideBySide(width,
			helpColumn(table, shortHelp, keys.Move, keys.Look),
			helpColumn(table, shortHelp, keys.Card, keys.Recordings),
			helpColumn(table, shortHelp, keys.Steer, keys.General))
	default:
		rows = helpColumn(table, shortHelp, keys.Groups()...)
	}
	return h.showUnder(head, h.Lines(rows), room, room.Dy()-len(head), box)
}

// sideBySide gives each column an equal share of width.
func sideBySide(width int, columns ...[]draw.Line) []draw.Line {
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	rows := make([]draw.Line, height)
	for _, column := range columns {
		for i, line := range draw.Fill(column, width/len(columns), height) {
			rows[i] = rows[i].Add(line...)
		}
	}
	return rows
}

func helpColumn(table keys.Table, describe func(keys.Binding) draw.Line, groups ...keys.Group) []draw.Line {
	var rows []draw.Line
	for i, group := range groups {
		if i > 0 {
			rows = append(rows, nil)
		}
		rows = append(rows, draw.Bold.Line(string(group)))
		for _, b := range table.Documented(group) {
			rows = append(rows, describe(b))
		}
	}
	return rows
}

func shortHelp(b keys.Binding) draw.Line {
	return draw.Line{(draw.Accent | draw.Bold).Spanf("%-7s", b.Label()), draw.Text.Span(b.Help)}
}

func longHelp(b keys.Binding) draw.Line {
	return draw.Line{draw.Gap(2)}.Add(shortHelp(b)...).Fit(28).Add(draw.Dim.Span(b.Detail))
}

func legend() []draw.Line {
	mark := func(ink draw.Ink, glyph, meaning string) draw.Line {
		return draw.Line{ink.Span("  " + glyph), draw.Text.Span(" " + meaning)}.Fit(24)
	}
	return []draw.Line{
		nil,
		draw.Bold.Line("Marks"),
		mark(draw.Good, "✓", "done").Add(mark(draw.Bad, "!", "done, with a problem")...),
		mark(draw.Accent, "●", "running").Add(mark(draw.Bad, "✗", "failed")...),
		mark(draw.Warn, "◆", "waiting for you").Add(mark(draw.Dim, "◇", `answered "held"`)...),
	}
}
