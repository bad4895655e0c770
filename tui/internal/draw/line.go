// Package draw turns untrusted text into lines of an exact width. Text can only
// get into a line through an Ink, which makes it harmless to a terminal.
package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Span is a run of text in one ink.
type Span struct {
	text    string
	ink     Ink
	width   int
	painted bool
}

// S writes text in this ink.
func (i Ink) S(text string) Span {
	text = Plain(text)
	return Span{text: text, ink: i, width: ansi.StringWidth(text)}
}

// F formats text in this ink.
func (i Ink) F(format string, args ...any) Span { return i.S(fmt.Sprintf(format, args...)) }

// Rule repeats a one-column character.
func (i Ink) Rule(char string, n int) Span {
	n = max(n, 0)
	return Span{text: strings.Repeat(char, n), ink: i, width: n}
}

// Gap is n columns of nothing.
func Gap(n int) Span { return Text.Rule(" ", n) }

// Painted wraps cells that carry their own colours. It is not for text.
func Painted(cells string, width int) Span { return Span{text: cells, width: width, painted: true} }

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
	return l.Add(Gap(width - l.Width()))
}

// Centre puts the line in the middle of width columns.
func (l Line) Centre(width int) Line { return Line{Gap((width - l.Width()) / 2)}.Add(l...).Fit(width) }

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

// Wrap breaks a line into rows of at most width columns, at a space where there
// is one. Rows after the first start with hang spaces.
func (l Line) Wrap(width, hang int) []Line {
	width = max(width, 4)
	if l.Width() <= width {
		return []Line{l}
	}
	hang = min(hang, width/2)
	var rows []Line
	var row Line
	room := width
	for _, s := range l {
		for s.width > room {
			head, w := prefix(s.text, room)
			if i := strings.LastIndexByte(head, ' '); i >= 0 && len(head)-i < 24 && !strings.HasPrefix(s.text[len(head):], " ") {
				head = head[:i+1]
				w = ansi.StringWidth(head)
			}
			rows = append(rows, append(row, Span{text: head, ink: s.ink, width: w}))
			s.text, s.width = s.text[len(head):], s.width-w
			row, room = Line{Gap(hang)}, width-hang
			if s.text == "" {
				s.width = 0
			} else if strings.HasPrefix(s.text, " ") && !strings.HasSuffix(head, " ") {
				s.text, s.width = s.text[1:], s.width-1
			}
		}
		row = append(row, s)
		room -= s.width
	}
	return append(rows, row)
}

// prefix is the longest start of text that fits in room columns, and its width.
func prefix(text string, room int) (string, int) {
	end, width := 0, 0
	for end < len(text) {
		cluster, w := ansi.FirstGraphemeCluster(text[end:], ansi.GraphemeWidth)
		if width+w > room {
			break
		}
		end, width = end+len(cluster), width+w
	}
	return text[:end], width
}

// Paragraphs wraps text that may have line breaks of its own.
func (i Ink) Paragraphs(text string, width int) []Line {
	var rows []Line
	for line := range strings.Lines(text) {
		rows = append(rows, Line{i.S(strings.TrimRight(line, "\r\n"))}.Wrap(width, 0)...)
	}
	return rows
}
