// Package panes draws the parts of the screen. State and size go in and visible
// rows come out: there is no I/O and no clock here.
package panes

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Body is the content of a pane. Only the rows in view are ever asked for.
type Body struct {
	Len int
	Row func(i int) draw.Line
	// Pick gives the pane a cursor; without it the pane only scrolls.
	Pick bool
	// Start is where the cursor rests until the user moves it.
	Start int
	// Empty is shown when there are no rows.
	Empty string
	// Note goes into the frame.
	Note draw.Line
}

// Lines is a body of rows that are already drawn, less those that do not match.
func Lines(rows []draw.Line, filter string) Body {
	if filter != "" {
		rows = slices.DeleteFunc(slices.Clone(rows), func(l draw.Line) bool { return !Matches(l.String(), filter) })
	}
	return Body{Len: len(rows), Row: func(i int) draw.Line { return rows[i] }}
}

// Matches is true if text has every word of filter, in any case.
func Matches(text, filter string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(filter)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// Scroll is a reader's place in a body.
type Scroll struct {
	Cursor, Top int
	moved       bool
	height      int
}

// Move moves the cursor, or the view if the body has no cursor.
func (s *Scroll) Move(b Body, by int) {
	s.moved = true
	if b.Pick {
		s.Cursor = clamp(s.Cursor+by, b.Len-1)
	} else {
		s.Top = clamp(s.Top+by, b.Len-s.height)
	}
}

// Window draws the rows in view, with a margin that holds the cursor's mark.
func (s *Scroll) Window(b Body, width, height int, focused bool) []draw.Line {
	s.height = height
	if b.Len == 0 {
		return draw.Message(b.Empty, width, height)
	}
	if b.Pick {
		if !s.moved {
			s.Cursor = b.Start
		}
		s.Cursor = clamp(s.Cursor, b.Len-1)
		if !s.moved {
			// Show what follows the cursor too: it belongs to the same call.
			s.Top = s.Cursor - height/2
		}
		s.Top = max(min(s.Top, s.Cursor), s.Cursor-height+1)
	}
	s.Top = clamp(s.Top, b.Len-height)
	var rows []draw.Line
	for i := s.Top; i < min(b.Len, s.Top+height); i++ {
		row := b.Row(i).Clip(width - 2)
		if b.Pick && focused && i == s.Cursor {
			rows = append(rows, draw.Line{draw.Accent.S("▸")}.Add(row...).Fit(width).With(draw.Selected))
		} else {
			rows = append(rows, draw.Line{draw.Gap(1)}.Add(row...))
		}
	}
	return rows
}

func clamp(n, most int) int { return max(min(n, most), 0) }

// Sieve filters a list that grows, looking at each entry once.
type Sieve struct {
	key  any
	seen int
	hits []int
}

// Sift returns the indexes below n that keep accepts. key stands for the list
// and the filter, and must be comparable.
func (s *Sieve) Sift(key any, n int, keep func(int) bool) []int {
	if key != s.key {
		*s = Sieve{key: key}
	}
	for ; s.seen < n; s.seen++ {
		if keep(s.seen) {
			s.hits = append(s.hits, s.seen)
		}
	}
	end, _ := slices.BinarySearch(s.hits, n)
	return s.hits[:end]
}

// Forget says that entries from this index on have changed.
func (s *Sieve) Forget(from int) {
	end, _ := slices.BinarySearch(s.hits, from)
	s.hits, s.seen = s.hits[:end], min(s.seen, from)
}

// heading starts a section of a pane.
func heading(title, note string, width int) draw.Line {
	l := draw.Line{(draw.Dim | draw.Bold).S(title + " ")}
	if note != "" {
		l = l.Add(draw.Dim.S(note + " "))
	}
	return l.Add(draw.Faint.Rule("┄", width-l.Width()))
}

// field is a labelled value that wraps under itself.
func field(label string, column, width int, value ...draw.Span) []draw.Line {
	l := draw.Line{draw.Dim.S(label)}
	return l.Add(draw.Gap(max(column-l.Width(), 1))).Add(value...).Wrap(width, column)
}
