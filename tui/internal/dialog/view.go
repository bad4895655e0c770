package dialog

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
)

// Line draws an inline prompt.
func (p *Prompt) Line(width int) draw.Line {
	field, _ := p.field()
	return draw.Bold.Line(p.Title + " ").Add(field...).Clip(width)
}

// Hints are the keys that the prompt takes.
func (p *Prompt) Hints() draw.Line {
	if p.Kind == Confirm {
		return draw.Join(draw.Gap(3), keys.Hint("y", p.Verb), keys.Hint("n", "cancel"))
	}
	hints := []draw.Line{keys.Hint("enter", p.Verb)}
	switch {
	case len(p.options()) > 0:
		hints = append(hints, keys.Hint("↑ ↓", "choose"))
		if p.OnRemove != nil {
			hints = append(hints, keys.Hint("ctrl+d", "remove"))
		}
	case p.input.Value() != "":
		hints = append(hints, keys.Hint("ctrl+u", "clear"))
	}
	hints = append(hints, keys.Hint("esc", "cancel"))
	return draw.Join(draw.Gap(3), hints...)
}

// Box draws a prompt in a frame of at most height rows. When room is short the
// field comes first, then three options, then the explanation.
func (p *Prompt) Box(theme *draw.Theme, width, height int) draw.Block {
	inner := width - 4
	room := height - 2
	problem := draw.Bad.Paragraphs(p.problem, inner)
	field := append(p.fieldRows(inner, max(room-2, 1)), firstRows(problem, 3)...)
	options := p.options()

	aboutInk := draw.Dim
	if p.Kind == Confirm {
		aboutInk = draw.Text
	}
	about := firstRows(aboutInk.Paragraphs(p.About, inner), room-len(field)-min(len(options), 3))
	optionRoom := max(room-len(about)-len(field), 0)
	rows := slices.Concat(about, p.optionRows(options, inner, optionRoom), field)

	box := draw.Box{
		Ink:     draw.Accent,
		Title:   (draw.Accent | draw.Bold).Line(p.Title),
		Keys:    p.Hints(),
		Padding: 1,
	}
	if len(options) > optionRoom {
		box.Note = draw.Dim.Linef("%d of %d", p.Cursor+1, len(options))
	}
	return theme.Frame(box, rows, width, min(len(rows)+2, height))
}

func firstRows(rows []draw.Line, n int) []draw.Line { return rows[:max(min(len(rows), n), 0)] }

// field is the text with its cursor, and the cursor's column.
func (p *Prompt) field() (line draw.Line, cursor int) {
	text := []rune(p.input.Value())
	if p.Masked {
		text = []rune(strings.Repeat("•", len(text)))
	}
	at := p.input.Position()
	line = draw.Line{(draw.Accent | draw.Bold).Span("› "), draw.Text.Span(string(text[:at]))}
	cursor = line.Width()
	text = append(text, ' ')
	line = line.Add(draw.Badge.Span(string(text[at])), draw.Text.Span(string(text[at+1:])))
	if len(text) == 1 {
		line = line.Add(draw.Dim.Span(p.Placeholder))
	}
	return line, cursor
}

// fieldRows wraps the field, and keeps the rows around the cursor.
func (p *Prompt) fieldRows(width, height int) []draw.Line {
	if !p.hasField() {
		return nil
	}
	line, cursor := p.field()
	rows := line.Wrap(width, 2)
	if len(rows) <= height {
		return rows
	}
	// Wrapping at spaces leaves rows short, so go by the share of the text.
	cursorRow := cursor * len(rows) / line.Width()
	first := min(max(cursorRow-height/2, 0), len(rows)-height)
	return rows[first : first+height]
}

// optionRows draws the options around the cursor.
func (p *Prompt) optionRows(options []draw.Line, width, height int) []draw.Line {
	var rows []draw.Line
	first := max(min(p.Cursor-height/2, len(options)-height), 0)
	for i := first; i < min(first+height, len(options)); i++ {
		chosen := i == p.Cursor && p.Kind != Confirm
		line := draw.Line{draw.Gap(2)}
		if chosen {
			line = draw.Accent.Line("▸ ")
		}
		if p.Kind == Menu {
			line = line.Add(draw.Dim.Spanf("%d ", i+1))
		}
		line = line.Add(options[i]...).Fit(width)
		if chosen {
			line = line.With(draw.Selected)
		}
		rows = append(rows, line)
	}
	return rows
}
