package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// longestWord is the length, in bytes, from which a word is broken and not moved to the next row.
const longestWord = 24

// Wrap breaks a line into rows of at most width columns, at a space where there
// is one. Rows after the first start with hang spaces, which Lip Gloss's own
// wrapping cannot do.
func (l Line) Wrap(width, hang int) []Line {
	width = max(width, 4)
	if l.Width() <= width {
		return []Line{l}
	}
	hang = min(hang, width/2)
	var rows []Line
	var row Line
	room := width
	for _, span := range l {
		for span.width > room {
			head, rest := span.breakAt(room)
			rows = append(rows, append(row, head))
			row = Line{Gap(hang).as(wrapInText)}
			if len(head.text)+len(rest.text) < len(span.text) {
				row[0].role = wrapAtSpace
			}
			span = rest
			room = width - hang
		}
		row = append(row, span)
		room -= span.width
	}
	return append(rows, row)
}

// breakAt splits a span into what fits in room columns and the rest.
func (s Span) breakAt(room int) (head, rest Span) {
	head = s.prefix(room)
	space := strings.LastIndexByte(head.text, ' ')
	midWord := !strings.HasPrefix(s.text[len(head.text):], " ")
	if midWord && space >= 0 && len(head.text)-space < longestWord {
		head.text = head.text[:space+1]
		head.width = ansi.StringWidth(head.text)
	}
	rest = Span{text: s.text[len(head.text):], ink: s.ink, width: s.width - head.width}
	switch {
	case rest.text == "":
		rest.width = 0
	case strings.HasPrefix(rest.text, " ") && !strings.HasSuffix(head.text, " "):
		rest.text = rest.text[1:]
		rest.width--
	}
	return head, rest
}

// prefix is the longest start of the span that fits in room columns.
func (s Span) prefix(room int) Span {
	head := Span{ink: s.ink}
	for len(head.text) < len(s.text) {
		cluster, width := ansi.FirstGraphemeCluster(s.text[len(head.text):], ansi.GraphemeWidth)
		if head.width+width > room {
			break
		}
		head.text = s.text[:len(head.text)+len(cluster)]
		head.width += width
	}
	return head
}

// Paragraphs wraps text that may have line breaks of its own.
func (i Ink) Paragraphs(text string, width int) []Line {
	var rows []Line
	for line := range strings.Lines(text) {
		rows = append(rows, i.Line(strings.TrimRight(line, "\r\n")).Wrap(width, 0)...)
	}
	return rows
}

// role tells a span that is only there for the layout from one that says something.
type role uint8

const (
	content role = iota
	ornament
	// wrapInText begins a row that goes on from the one above, and wrapAtSpace one
	// where the break took the place of a space.
	wrapInText
	wrapAtSpace
)

func (s Span) as(r role) Span {
	s.role = r
	return s
}

// Unwrap returns the text of rows as it was before they were wrapped and ruled.
func Unwrap(rows []Line) []string {
	var lines []string
	for _, row := range rows {
		var text strings.Builder
		for _, span := range row {
			switch {
			case span.role == content:
				text.WriteString(span.text)
			case span.role != ornament && len(lines) > 0:
				text.Reset()
				text.WriteString(lines[len(lines)-1])
				lines = lines[:len(lines)-1]
				if span.role == wrapAtSpace {
					text.WriteByte(' ')
				}
			}
		}
		lines = append(lines, text.String())
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
