package app

import (
	"cmp"
	"image"
	"strings"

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

func helpGroups() []string {
	return []string{groupMove, groupLook, groupGeneral, groupCard, groupSteer, groupRecordings}
}

func (m *Model) help() {
	m.overlay = &overlay{title: "Keys", content: func(width int) ([]draw.Line, panes.Body) {
		groups := helpGroups()
		switch {
		case width >= 150:
			return []draw.Line{nil}, columns(width, append(helpColumn(groups[:3], false), legend()...), helpColumn(groups[3:], false))
		case width >= 72:
			return nil, columns(width,
				helpColumn([]string{groupMove, groupLook}, true),
				helpColumn([]string{groupCard, groupRecordings}, true),
				helpColumn([]string{groupSteer, groupGeneral}, true))
		}
		return nil, columns(width, helpColumn(groups, true))
	}}
}

func columns(width int, each ...[]draw.Line) panes.Body {
	var rows []draw.Line
	for _, column := range each {
		rows = append(rows, make([]draw.Line, max(len(column)-len(rows), 0))...)
	}
	for _, column := range each {
		for i, line := range draw.Block(column, width/len(each), len(rows)) {
			rows[i] = rows[i].Add(line...)
		}
	}
	return panes.Lines(rows, "")
}

func helpColumn(groups []string, small bool) []draw.Line {
	var rows []draw.Line
	for i, group := range groups {
		if i > 0 {
			rows = append(rows, nil)
		}
		rows = append(rows, draw.Line{draw.Bold.S(group)})
		for _, b := range keyTable() {
			if b.group != group || b.help == "" {
				continue
			}
			job, more, _ := strings.Cut(b.help, ": ")
			line := draw.Line{(draw.Accent | draw.Bold).F("%-7s", b.label()), draw.Text.S(job)}
			if !small {
				line = draw.Line{draw.Gap(2)}.Add(line...).Fit(28).Add(draw.Dim.S(more))
			}
			rows = append(rows, line)
		}
	}
	return rows
}

func legend() []draw.Line {
	mark := func(ink draw.Ink, glyph, meaning string) draw.Line {
		return draw.Line{ink.S("  " + glyph), draw.Text.S(" " + meaning)}.Fit(24)
	}
	return []draw.Line{
		nil,
		{draw.Bold.S("Marks")},
		mark(draw.Good, "✓", "done").Add(mark(draw.Bad, "!", "done, with a problem")...),
		mark(draw.Accent, "●", "running").Add(mark(draw.Bad, "✗", "failed")...),
		mark(draw.Warn, "◆", "waiting for you").Add(mark(draw.Dim, "◇", `answered "held"`)...),
	}
}
