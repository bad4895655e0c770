package app

import (
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// welcoming is true until the first agent connects.
func (m *Model) welcoming() bool { return m.s.live() && len(m.s.run.Agents) == 0 && m.tour == nil }

// welcome shows how to connect a client, and offers the last recording.
func (m *Model) welcome(width, height int) []draw.Line {
	w := min(width-6, 96)
	var rows []draw.Line
	// Each try leaves out more, until one fits.
	for squeeze := range 3 {
		if rows = m.welcomeRows(w, squeeze); len(rows) <= height-2 {
			break
		}
	}
	rows = append(make([]draw.Line, max((height-2-len(rows))*2/5, 0)), draw.Indent(rows, (width-2-w)/2)...)
	return draw.Box{Ink: draw.Faint}.Draw(rows, width, height)
}

func (m *Model) welcomeRows(width, squeeze int) []draw.Line {
	var rows []draw.Line
	if squeeze == 0 {
		rows = []draw.Line{
			{draw.Dim.S("▀▄▀▄▀▄  "), draw.Accent.S("┏━┓╻╺┳╸╻ ╻┏━┓╻  ╻")},
			{draw.Dim.S("▀▄▀▄▀▄  "), draw.Accent.S("┣━┛┃ ┃ ┃╻┃┣━┫┃  ┃")},
			{draw.Dim.S("▀▄▀▄▀▄  "), draw.Accent.S("╹  ╹ ╹ ┗┻┛╹ ╹┗━╸┗━╸")},
			nil,
		}
	}
	rows = append(rows, draw.Line{draw.Bold.S("Waiting for an agent. "), draw.Dim.S("Connect one, and its calls show here.")}, nil)
	column := 0
	for _, s := range m.config.Connect {
		column = max(column, min(draw.Line{draw.Text.S(s.Label)}.Width()+4, 20))
	}
	for i, s := range m.config.Connect {
		label, ink := draw.Line{draw.Gap(2), draw.Dim.S(s.Label)}, draw.Text
		if i == m.snippet {
			label, ink = draw.Line{draw.Accent.S("▸ "), draw.Bold.S(s.Label)}, draw.Info
		}
		text := ink.Paragraphs(s.Text, width-column)
		if squeeze == 2 && i != m.snippet {
			text = []draw.Line{draw.Line{ink.S(s.Text)}.Clip(width - column)}
		}
		labels := label.Wrap(column-1, 2)
		n := max(len(labels), len(text))
		labels = draw.Block(labels, column, n)
		for j, line := range draw.Block(text, width-column, n) {
			rows = append(rows, labels[j].Add(line...))
		}
		if squeeze == 0 && i < len(m.config.Connect)-1 {
			rows = append(rows, nil)
		}
	}
	rows = append(rows, nil)
	if m.recent != nil {
		rows = append(rows, hint("o enter", "opens the last run: ").Add(m.describe(*m.recent)...).Clip(width))
	} else {
		rows = append(rows, draw.Line{draw.Dim.S("No agent at hand? "), draw.Text.S("pitwall demo"), draw.Dim.S(" brings a scripted one.")})
	}
	notices := m.s.run.Rows
	for _, r := range notices[max(len(notices)-3, 0):] {
		ink := draw.Dim
		if r.Problem() {
			ink = draw.Warn
		}
		rows = append(rows, draw.Line{ink.S("· " + r.Notice.Text)}.Wrap(width, 2)...)
	}
	return rows
}
