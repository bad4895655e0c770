package panes

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

func judged(r *fold.Row) *fold.Row {
	return r.Nearest(func(c *fold.Row) bool { return c.Cortex != nil })
}

// Cortex shows what Cortex made of the page at a call, and whether it was right.
func Cortex(run *fold.Run, r *fold.Row, filter string, width int) Body {
	const column = 10
	at := judged(r)
	if at == nil {
		return Body{Empty: "Cortex has not seen a page yet."}
	}
	c := at.Cortex
	rows := field("Page", column, width, (draw.Human | draw.Bold).S(cmp.Or(c.PageType, "unknown")))
	if len(c.Signals) > 0 {
		rows = append(rows, field("Signals", column, width, draw.Text.S(strings.Join(c.Signals, " · ")))...)
	}
	if c.Friction != "" {
		rows = append(rows, field("Friction", column, width, (draw.Warn|draw.Bold).S("! "+c.Friction))...)
		if c.Advice != "" {
			rows = append(rows, field("Advice", column, width, draw.Text.S(c.Advice))...)
		}
	}
	rows = append(rows, heading("Next call", "", width))
	size := max(min(width-38, 32), 4)
	for _, p := range c.Predictions {
		ink, note := draw.Accent, draw.Gap(0)
		if p.Tool == at.Then {
			ink, note = draw.Good, draw.Good.S("  ◂ called")
		}
		rows = append(rows, draw.Line{draw.Text.S(p.Tool)}.Fit(17).Add(bar(p.P, size, ink)...).Add(draw.Text.F(" %3.0f%%", 100*p.P), note))
	}
	if len(c.Predictions) == 0 {
		rows = append(rows, draw.Line{draw.Dim.S("Too little seen to predict.")})
	}
	then := draw.Line{draw.Dim.S("no call yet")}
	if at.Then != "" {
		then = draw.Line{draw.Bold.S(at.Then)}
		if len(c.Predictions) > 0 && c.Predictions[0].Tool == at.Then {
			then = then.Add(draw.Good.S("  ✓ as predicted"))
		} else if len(c.Predictions) > 0 {
			then = then.Add(draw.Warn.S("  ✗ not the top prediction"))
		}
	}
	rows = append(append(rows, nil), field("Then", column, width, then...)...)
	if run.Guesses > 0 {
		rows = append(rows, field("Hit rate", column, width, draw.Bold.F("%.0f%%", 100*float64(run.Hits)/float64(run.Guesses)),
			draw.Dim.F("  %d of %s in this run", run.Hits, draw.Count(run.Guesses, "prediction")))...)
	}
	b := Lines(rows, filter)
	b.Note = From(at, r)
	return b
}

// From says that a pane shows an earlier call's data, if it does.
func From(source, selected *fold.Row) draw.Line {
	if selected.Owns(source) {
		return nil
	}
	return draw.Line{draw.Dim.F("as of call %d", source.ID)}
}

func bar(p float64, size int, ink draw.Ink) draw.Line {
	full := clamp(int(math.Round(p*float64(size))), size)
	return draw.Line{ink.Rule("━", full), draw.Faint.Rule("┄", size-full)}
}

// Forecast is Cortex in one line, or nothing.
func Forecast(r *fold.Row) draw.Line {
	at := judged(r)
	if at == nil {
		return nil
	}
	c := at.Cortex
	line := draw.Line{draw.Dim.S("Cortex ("), draw.Human.S(cmp.Or(c.PageType, "unknown")), draw.Dim.S(")")}
	if c.Friction != "" && at == r {
		return line.Add(draw.Dim.S(": "), draw.Warn.S(c.Friction), draw.Dim.S("  "+c.Advice))
	}
	var next []string
	for _, p := range c.Predictions[:min(len(c.Predictions), 3)] {
		next = append(next, fmt.Sprintf("%s %.2f", p.Tool, p.P))
	}
	if len(next) == 0 {
		return line
	}
	return line.Add(draw.Dim.S(": next → " + strings.Join(next, ", ")))
}
