package panes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// cortexColumn is where the values start.
const cortexColumn = 10

// sureFrom is the chance from which a prediction is worth a line, as it is worth a hint to the agent.
const sureFrom = 0.9

func cortexSpec() Spec {
	return Spec{
		Name:  "Cortex",
		Place: Main,
		New:   func(d *Deck) Pane { return &cortexPane{session: d.Session} },
		Mentions: func(row *timeline.Row, word string) bool {
			return row.Cortex != nil && anyHas(word, row.Cortex.PageType, row.Cortex.Friction)
		},
	}
}

// cortexPane shows what Cortex made of the page at a call, and whether it was right.
type cortexPane struct {
	List
	session *session.Session
}

func (c *cortexPane) Draw(room Room, box *draw.Box) []draw.Line {
	call := c.session.Call()
	judged := lastJudged(call)
	switch {
	case call == nil:
		return c.Show(noCallYet(), room, box)
	case judged == nil:
		return c.Show(Body{Empty: "Cortex has not seen a page yet."}, room, box)
	}
	width := room.TextWidth()
	body := c.Lines(slices.Concat(
		judgementRows(judged.Cortex, width),
		predictionRows(judged, width),
		[]draw.Line{nil},
		field("Then", cortexColumn, width, whatFollowed(judged)...),
		hitRate(c.session.Run.Score, width),
	))
	body.Note = asOf(judged, call)
	return c.Show(body, room, box)
}

func lastJudged(call *timeline.Row) *timeline.Row {
	return call.Nearest(func(c *timeline.Row) bool { return c.Cortex != nil })
}

func pageType(c *recordings.Cortex) string { return cmp.Or(c.PageType, "unknown") }

func judgementRows(c *recordings.Cortex, width int) []draw.Line {
	var rows []draw.Line
	add := func(label string, value draw.Span) { rows = append(rows, field(label, cortexColumn, width, value)...) }
	add("Page", (draw.Human | draw.Bold).Span(pageType(c)))
	if len(c.Signals) > 0 {
		add("Signals", draw.Text.Span(strings.Join(c.Signals, " · ")))
	}
	if c.Friction != "" {
		add("Friction", (draw.Warn | draw.Bold).Span("! "+c.Friction))
		if c.Advice != "" {
			add("Advice", draw.Text.Span(c.Advice))
		}
	}
	return rows
}

func predictionRows(judged *timeline.Row, width int) []draw.Line {
	rows := []draw.Line{heading("Next call", "", width)}
	if len(judged.Cortex.Predictions) == 0 {
		return append(rows, draw.Dim.Line("Too little seen to predict."))
	}
	barWidth := max(min(width-38, 32), 4)
	for _, p := range judged.Cortex.Predictions {
		ink := draw.Accent
		note := ""
		if p.Tool == judged.Then {
			ink = draw.Good
			note = "  ◂ called"
		}
		line := draw.Text.Line(p.Tool).Fit(17).Add(bar(p.P, barWidth, ink)...)
		rows = append(rows, line.Add(draw.Text.Spanf(" %3.0f%%", 100*p.P), draw.Good.Span(note)))
	}
	return rows
}

func whatFollowed(judged *timeline.Row) draw.Line {
	tool := draw.Bold.Line(judged.Then)
	switch {
	case judged.Then == "":
		return draw.Dim.Line("no call yet")
	case judged.Predicted():
		return tool.Add(draw.Good.Span("  ✓ as predicted"))
	case len(judged.Cortex.Predictions) > 0:
		return tool.Add(draw.Warn.Span("  ✗ not the top prediction"))
	}
	return tool
}

func hitRate(score timeline.Score, width int) []draw.Line {
	if score.Guesses == 0 {
		return nil
	}
	rate := draw.Bold.Spanf("%.0f%%", 100*float64(score.Hits)/float64(score.Guesses))
	counts := draw.Dim.Spanf("  %d of %s in this run", score.Hits, draw.Count(score.Guesses, "prediction"))
	tool, hits := score.Commonest()
	baseline := draw.Text.Spanf("%.0f%%", 100*float64(hits)/float64(score.Guesses))
	return append(
		field("Hit rate", cortexColumn, width, rate, counts),
		field("Baseline", cortexColumn, width, baseline, draw.Dim.Spanf("  by always guessing %s", tool))...,
	)
}

// bar fills a share, from 0 to 1, of width cells.
func bar(share float64, width int, ink draw.Ink) draw.Line {
	full := clamp(int(math.Round(share*float64(width))), width)
	return draw.Line{ink.Rule("━", full), draw.Faint.Rule("┄", width-full)}
}

// Forecast is one line on the friction at a call, or on what Cortex is sure comes
// next, or else nothing. call may be nil.
func Forecast(call *timeline.Row) draw.Line {
	if call == nil || call.Cortex == nil {
		return nil
	}
	c := call.Cortex
	line := draw.Line{draw.Dim.Span("Cortex ("), draw.Human.Span(pageType(c)), draw.Dim.Span("): ")}
	switch {
	case c.Friction != "":
		return line.Add(draw.Warn.Span(c.Friction), draw.Dim.Span("  "+c.Advice))
	case len(c.Predictions) == 0 || c.Predictions[0].P < sureFrom:
		return nil
	}
	var next []string
	for _, p := range c.Predictions[:min(len(c.Predictions), 3)] {
		next = append(next, fmt.Sprintf("%s %.2f", p.Tool, p.P))
	}
	return line.Add(draw.Dim.Span("next → " + strings.Join(next, ", ")))
}
