package panes

import (
	"image"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
)

// Body is the content of a List. Only the rows in view are ever asked for.
type Body struct {
	Len int
	Row func(i int) draw.Line
	// HasCursor is false for a body that only scrolls.
	HasCursor bool
	// Start is where the cursor rests until the user moves it.
	Start int
	// StartsAtFind says that Start allows for the search of the run, so the list need not look.
	StartsAtFind bool
	// Empty is shown when there are no rows.
	Empty string
	// Note goes into the frame.
	Note draw.Line
}

// List is the usual pane: rows that scroll, can be filtered, and may have a cursor.
type List struct {
	filter string
	// body is what was drawn last, and so what keys act on.
	body        Body
	cursor, top int
	moved       bool
	height      int
}

// Lines is a body of rows that are already drawn, less those that the filter hides.
func (l *List) Lines(rows []draw.Line) Body {
	if l.filter != "" {
		hidden := func(row draw.Line) bool { return !session.Matches(row.String(), l.filter) }
		rows = slices.DeleteFunc(slices.Clone(rows), hidden)
	}
	return Body{Len: len(rows), Row: func(i int) draw.Line { return rows[i] }}
}

// Show draws the part of a body that is in view, with a margin for the cursor's mark.
func (l *List) Show(body Body, room Room, box *draw.Box) []draw.Line {
	l.body = body
	l.height = room.Dy()
	box.Foot = body.Note
	switch {
	case body.Len == 0 && l.filter != "":
		return draw.Message("Nothing matches. esc clears the filter.", room.Dx(), room.Dy())
	case body.Len == 0:
		return draw.Message(body.Empty, room.Dx(), room.Dy())
	}
	l.turnToFind(room.Sought)
	l.bringCursorIntoView()
	box.Top = l.top
	box.Len = body.Len
	var rows []draw.Line
	for i := l.top; i < min(body.Len, l.top+l.height); i++ {
		text := body.Row(i).Clip(room.TextWidth()).Highlight(room.Sought)
		if body.HasCursor && room.Focused && i == l.cursor {
			rows = append(rows, draw.Accent.Line("▸").Add(text...).Fit(room.Dx()).With(draw.Selected))
		} else {
			rows = append(rows, draw.Line{draw.Gap(1)}.Add(text...))
		}
	}
	return rows
}

// showUnder is Show in exactly height rows, below a head that does not scroll.
func (l *List) showUnder(head []draw.Line, body Body, room Room, height int, box *draw.Box) []draw.Line {
	height = max(height, 1)
	listRoom := room
	listRoom.Min.Y += len(head)
	listRoom.Max.Y = listRoom.Min.Y + height
	rows := draw.Fill(l.Show(body, listRoom, box), room.Dx(), height)
	box.Len = body.Len + room.Dy() - height
	return append(draw.Indent(head, 1), rows...)
}

// turnToFind starts the list at the first row that has one of the words, until the user moves.
func (l *List) turnToFind(words []string) {
	if l.moved || l.body.StartsAtFind {
		return
	}
	l.top = 0
	for i := 0; i < l.body.Len && len(words) > 0; i++ {
		text := l.body.Row(i).String()
		if slices.ContainsFunc(words, func(word string) bool { return anyHas(word, text) }) {
			l.body.Start = i
			if i >= l.height {
				l.top = i - l.height/2
			}
			return
		}
	}
}

func (l *List) bringCursorIntoView() {
	if l.body.HasCursor {
		if !l.moved {
			l.cursor = clamp(l.body.Start, l.body.Len-1)
			// Show what follows the cursor too: it belongs to the same call.
			l.top = l.cursor - l.height/2
		}
		l.cursor = clamp(l.cursor, l.body.Len-1)
		l.top = max(min(l.top, l.cursor), l.cursor-l.height+1)
	}
	l.top = clamp(l.top, l.body.Len-l.height)
}

func clamp(n, most int) int { return max(min(n, most), 0) }

// Scroll moves the cursor, or the view if the body has no cursor.
func (l *List) Scroll(by int) {
	l.moved = true
	if l.body.HasCursor {
		l.cursor = clamp(l.cursor+by, l.body.Len-1)
	} else {
		l.top = clamp(l.top+by, l.body.Len-l.height)
	}
}

// Click moves the cursor to a row.
func (l *List) Click(at image.Point) bool {
	row := l.top + at.Y
	if !l.body.HasCursor || row >= l.body.Len {
		return false
	}
	onCursor := row == l.cursor
	l.Scroll(row - l.cursor)
	return onCursor
}

// Open does nothing.
func (l *List) Open() {}

// Reset goes back to where the body starts.
func (l *List) Reset(keepCursor bool) {
	if keepCursor && l.body.HasCursor {
		return
	}
	l.cursor = 0
	l.top = 0
	l.moved = false
}

// Filter has the words that a row must have to be shown.
func (l *List) Filter() string { return l.filter }

// SetFilter takes effect when the list is next drawn.
func (l *List) SetFilter(text string) { l.filter = text }

// Copy returns the row under the cursor, or if there is no cursor all rows, as text that is not wrapped.
func (l *List) Copy() []string {
	if l.body.HasCursor && l.body.Len > 0 {
		return []string{l.body.Row(l.cursor).String()}
	}
	var rows []draw.Line
	for i := range l.body.Len {
		rows = append(rows, l.body.Row(i))
	}
	return draw.Unwrap(rows)
}

// Keys are none.
func (l *List) Keys() []keys.Binding { return nil }

// heading starts a section of a pane.
func heading(title, note string, width int) draw.Line {
	line := (draw.Dim | draw.Bold).Line(title + " ")
	if note != "" {
		line = line.Add(draw.Dim.Span(note + " "))
	}
	return line.Add(draw.Faint.Rule("┄", width-line.Width()))
}

// field is a labelled value that wraps under itself.
func field(label string, column, width int, value ...draw.Span) []draw.Line {
	line := draw.Dim.Line(label)
	return line.Add(draw.Gap(max(column-line.Width(), 1))).Add(value...).Wrap(width, column)
}

// anyHas reports whether one of the texts has a word, which is in lower case.
func anyHas(word string, texts ...string) bool {
	for _, text := range texts {
		if strings.Contains(strings.ToLower(text), word) {
			return true
		}
	}
	return false
}
