package app

import (
	"cmp"
	"image"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// overlay takes the place of the panes until it is closed.
type overlay struct {
	title string
	// ink is that of the frame, if not the usual one.
	ink draw.Ink
	// brief leaves the panes in view above it.
	brief bool
	// content returns rows that stay at the top, and those that scroll below.
	content func(width int) (head []draw.Line, body panes.Body)
	// foot returns rows that stay at the bottom. It may be nil.
	foot func(width, cursor int) []draw.Line
	// seek accepts the rows that ] and [ stop at. It may be nil.
	seek func(row int) bool
	paneState
}

func (m *Model) seekInOverlay(key string) {
	o, by := m.overlay, 1
	if key == "[" {
		by = -1
	}
	for i, n := 1, o.body.Len; i <= n; i++ {
		if row := (o.scroll.Cursor + by*i + n) % n; o.seek(row) {
			o.scroll.Move(o.body, row-o.scroll.Cursor)
			return
		}
	}
}

func (m *Model) overlayView(r image.Rectangle) []draw.Line {
	o, w, h := m.overlay, r.Dx()-2, r.Dy()-2
	var head, foot []draw.Line
	head, o.body = o.content(w - 2)
	room := max(h-len(head), 1)
	if o.foot != nil && room > 8 {
		room = max(room*3/5, min(o.body.Len, room-8))
		room = max(min(room, o.body.Len), 1)
	}
	rows := draw.Block(o.scroll.Window(o.body, w, room, true), w, room)
	if o.foot != nil {
		foot = o.foot(w-2, o.scroll.Cursor)
	}
	rows = append(append(draw.Indent(head, 1), rows...), draw.Indent(foot, 1)...)
	ink := cmp.Or(o.ink, draw.Accent)
	return draw.Box{
		Ink: ink, Title: draw.Line{(ink | draw.Bold).S(o.title)}, Foot: o.body.Note,
		Top: o.scroll.Top, Len: o.body.Len + h - room,
	}.Draw(rows, r.Dx(), r.Dy())
}

// report tells the outcome of something under the panes, until it is closed.
func report(ink draw.Ink, title string, paragraphs ...string) *overlay {
	return &overlay{title: title, ink: ink, brief: true, content: func(width int) ([]draw.Line, panes.Body) {
		var rows []draw.Line
		for _, p := range paragraphs {
			rows = append(rows, draw.Line{draw.Text.S(p)}.Wrap(width, 2)...)
		}
		return nil, panes.Lines(rows, "")
	}}
}
