package app

import (
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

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
