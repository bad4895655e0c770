// Package draw is the only way from text to the terminal. Text gets into a Line
// through an Ink, which makes it harmless. A Theme paints lines as Blocks, which
// Lip Gloss styles, frames and joins. No function here takes a string to print as it is.
package draw

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Span is a run of text in one ink.
type Span struct {
	text    string
	ink     Ink
	width   int
	role    role
	painted bool
}

// Span writes text in this ink.
func (i Ink) Span(text string) Span {
	if isPrintableASCII(text) {
		return Span{text: text, ink: i, width: len(text)}
	}
	text = Plain(text)
	return Span{text: text, ink: i, width: lipgloss.Width(text)}
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Line is a line of text in this ink alone.
func (i Ink) Line(text string) Line { return Line{i.Span(text)} }

// Linef formats a line in this ink alone.
func (i Ink) Linef(format string, args ...any) Line { return Line{i.Spanf(format, args...)} }

// Spanf formats text in this ink.
func (i Ink) Spanf(format string, args ...any) Span { return i.Span(fmt.Sprintf(format, args...)) }

// Rule repeats a one-column character.
func (i Ink) Rule(char string, n int) Span {
	n = max(n, 0)
	return Span{text: strings.Repeat(char, n), ink: i, width: n, role: ornament}
}

// Gap is n columns of nothing.
func Gap(n int) Span { return Text.Rule(" ", n).as(content) }

// Line is one row of the screen, or a part of one.
type Line []Span

// Width counts columns.
func (l Line) Width() int {
	n := 0
	for _, s := range l {
		n += s.width
	}
	return n
}

// String is the text without its inks.
func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// Add returns a longer line and leaves this one as it was.
func (l Line) Add(spans ...Span) Line { return append(slices.Clip(l), spans...) }

// Clip cuts the line to at most width columns, and marks the cut.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	var out Line
	for _, s := range l {
		if width <= 0 {
			break
		}
		if s.width >= width {
			s.text = ansi.Truncate(s.text, width-1, "") + "…"
			s.width = ansi.StringWidth(s.text)
			return append(out, s)
		}
		out = append(out, s)
		width -= s.width
	}
	return out
}

// Fit clips or pads the line to exactly width columns.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	spare := width - l.Width()
	if spare <= 0 {
		return l
	}
	return l.Add(Gap(spare))
}

// With adds attributes, such as Selected, to every span.
func (l Line) With(attrs Ink) Line {
	out := slices.Clone(l)
	for i := range out {
		out[i].ink |= attrs
	}
	return out
}

// In rewrites the whole line in one ink.
func (l Line) In(ink Ink) Line {
	out := slices.Clone(l)
	for i := range out {
		out[i].ink = ink
	}
	return out
}

// Spread puts left and right at the two ends of width columns. Left gives way.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	if right.Width() == 0 {
		return left.Fit(width)
	}
	return left.Clip(width - right.Width() - 1).Fit(width - right.Width()).Add(right...)
}

// Join puts sep between the parts that are not empty.
func Join(sep Span, parts ...Line) Line {
	var out Line
	for _, p := range parts {
		if p.Width() == 0 {
			continue
		}
		if len(out) > 0 {
			out = append(out, sep)
		}
		out = append(out, p...)
	}
	return out
}

// Fill fits rows to exactly width by height cells.
func Fill(rows []Line, width, height int) []Line {
	out := make([]Line, max(height, 0))
	copy(out, rows)
	for i := range out {
		out[i] = out[i].Fit(width)
	}
	return out
}

// Indent moves rows n columns to the right.
func Indent(rows []Line, n int) []Line {
	out := make([]Line, len(rows))
	for i, row := range rows {
		out[i] = append(Line{Gap(n)}, row...)
	}
	return out
}

// Message centres a few dim words in width by height cells.
func Message(text string, width, height int) []Line {
	rows := Dim.Paragraphs(text, width-2)
	out := make([]Line, max((height-len(rows))/2, 0))
	for _, row := range rows {
		out = append(out, Line{Gap((width - row.Width()) / 2)}.Add(row...))
	}
	return out
}
