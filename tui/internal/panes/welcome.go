package panes

import (
	"slices"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
)

func welcomeSpec() Spec {
	return Spec{
		Name:  "Welcome",
		Place: Welcome,
		New:   func(d *Deck) Pane { return &welcomePane{deck: d} },
	}
}

// Snippet is one way to connect a client.
type Snippet struct{ Label, Text string }

// welcomePane shows how to connect a client, and offers the last recording.
type welcomePane struct {
	List
	deck   *Deck
	chosen int
}

// density says how much the welcome leaves out to fit.
type density int

const (
	roomy density = iota
	noLogo
	// oneRowEach also clips the snippets that are not chosen.
	oneRowEach
)

func (w *welcomePane) Scroll(by int) { w.chosen = clamp(w.chosen+by, len(w.deck.Connect)-1) }

func (w *welcomePane) Keys() []keys.Binding {
	return []keys.Binding{{
		Group: keys.Look, Keys: "y enter", Hint: "copy",
		When: func() bool { return len(w.deck.Connect) > 0 },
		Do:   w.copySnippet,
	}}
}

func (w *welcomePane) copySnippet() {
	snippet := w.deck.Connect[w.chosen]
	w.deck.copyText(snippet.Text, "Copied: "+snippet.Label)
}

func (w *welcomePane) Draw(room Room, _ *draw.Box) []draw.Line {
	width := min(room.Dx()-4, 96)
	var rows []draw.Line
	for _, d := range []density{roomy, noLogo, oneRowEach} {
		rows = slices.Concat(welcomeHead(d), w.snippets(width, d), w.foot(width))
		if len(rows) <= room.Dy() {
			break
		}
	}
	above := make([]draw.Line, max((room.Dy()-len(rows))*2/5, 0))
	return append(above, draw.Indent(rows, (room.Dx()-width)/2)...)
}

func welcomeHead(d density) []draw.Line {
	var rows []draw.Line
	if d == roomy {
		rows = []draw.Line{
			{draw.Dim.Span("▀▄▀▄▀▄  "), draw.Accent.Span("┏━┓╻╺┳╸╻ ╻┏━┓╻  ╻")},
			{draw.Dim.Span("▀▄▀▄▀▄  "), draw.Accent.Span("┣━┛┃ ┃ ┃╻┃┣━┫┃  ┃")},
			{draw.Dim.Span("▀▄▀▄▀▄  "), draw.Accent.Span("╹  ╹ ╹ ┗┻┛╹ ╹┗━╸┗━╸")},
			nil,
		}
	}
	waiting := draw.Line{draw.Bold.Span("Waiting for an agent. "), draw.Dim.Span("Connect one, and its calls show here.")}
	return append(rows, waiting, nil)
}

func (w *welcomePane) snippets(width int, d density) []draw.Line {
	column := 0
	for _, s := range w.deck.Connect {
		column = max(column, min(draw.Text.Line(s.Label).Width()+4, 20))
	}
	var rows []draw.Line
	for i, s := range w.deck.Connect {
		label := draw.Line{draw.Gap(2), draw.Dim.Span(s.Label)}
		text := draw.Text.Paragraphs(s.Text, width-column)
		switch {
		case i == w.chosen:
			label = draw.Line{draw.Accent.Span("▸ "), draw.Bold.Span(s.Label)}
			text = draw.Info.Paragraphs(s.Text, width-column)
		case d == oneRowEach:
			text = []draw.Line{draw.Text.Line(s.Text)}
		}
		if d == roomy && i > 0 {
			rows = append(rows, nil)
		}
		labels := label.Wrap(column-1, 2)
		height := max(len(labels), len(text))
		labels = draw.Fill(labels, column, height)
		for y, line := range draw.Fill(text, width-column, height) {
			rows = append(rows, labels[y].Add(line...))
		}
	}
	return rows
}

// foot offers something to look at, and has the latest notices.
func (w *welcomePane) foot(width int) []draw.Line {
	offer := draw.Line{draw.Dim.Span("No agent at hand? "), draw.Text.Span("pitwall demo"), draw.Dim.Span(" brings a scripted one.")}
	if w.deck.LastRun != nil {
		offer = keys.Hint("o enter", "opens the last run: ").Add(w.deck.LastRun...).Clip(width)
	}
	rows := []draw.Line{nil, offer}
	notices := w.deck.Session.Run.Rows
	for _, row := range notices[max(len(notices)-3, 0):] {
		ink := draw.Dim
		if row.Problem() {
			ink = draw.Warn
		}
		rows = append(rows, ink.Line("· "+row.Notice.Text).Wrap(width, 2)...)
	}
	return rows
}
