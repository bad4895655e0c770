package panes

import "github.com/pitwall-dev/pitwall/tui/internal/draw"

func reportSpec() Spec {
	return Spec{
		Name:  "Report",
		Place: BriefOverlay,
		New:   func(d *Deck) Pane { return &Report{deck: d} },
	}
}

// Report tells the outcome of something under the panes, until it is closed.
type Report struct {
	List
	deck       *Deck
	ink        draw.Ink
	title      string
	paragraphs []string
}

// Tell opens the report.
func (r *Report) Tell(ink draw.Ink, title string, paragraphs ...string) {
	r.ink = ink
	r.title = title
	r.paragraphs = paragraphs
	r.deck.Focus(r)
}

// Draw wraps the paragraphs, and gives the frame the report's title and ink.
func (r *Report) Draw(room Room, box *draw.Box) []draw.Line {
	box.Ink = r.ink
	box.Title = (r.ink | draw.Bold).Line(r.title)
	var rows []draw.Line
	for _, paragraph := range r.paragraphs {
		rows = append(rows, draw.Text.Line(paragraph).Wrap(room.TextWidth(), 2)...)
	}
	return r.Show(r.Lines(rows), room, box)
}
