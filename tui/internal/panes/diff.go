package panes

import (
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Diff shows what a call changed on the page.
func Diff(r *fold.Row, filter string, width int) Body {
	if r.Reply == nil {
		return Body{Empty: "No reply yet."}
	}
	var rows []draw.Line
	effects := r.Reply.Effects
	if effects.Navigated {
		rows = draw.Line{draw.Info.S("→ "), draw.Bold.S(r.Reply.Title), draw.Gap(2), draw.Info.S(r.Reply.URL)}.Wrap(width, 2)
	}
	for _, c := range effects.Changes {
		mark, ink, _ := changeMark(c.Op)
		line := draw.Line{(ink | draw.Bold).S(mark + " "), ink.S(c.Line)}
		if c.Op == "GONE" {
			line = line.Add(draw.Dim.S("  came and went"))
		}
		rows = append(rows, line.Wrap(width, 2)...)
		if c.Was != "" {
			rows = append(rows, draw.Line{draw.Dim.S("  was " + c.Was)}.Wrap(width, 6)...)
		}
	}
	for _, d := range r.Downloads {
		rows = append(rows, draw.Line{draw.Info.S("↓ " + d.Name), draw.Dim.F("  %s, %s", d.State, draw.Bytes(d.Size))})
	}
	b := Lines(rows, filter)
	b.Empty, b.Note = "No change.", tally(effects.Changes)
	return b
}

func changeMark(op string) (mark string, ink draw.Ink, ok bool) {
	switch op {
	case "NEW":
		return "+", draw.Good, true
	case "CHANGED":
		return "~", draw.Warn, true
	case "REMOVED":
		return "-", draw.Bad, true
	case "GONE":
		return "±", draw.Info, true
	}
	return "·", draw.Text, false
}

// tally counts changes by kind: 2 new, 1 changed.
func tally(changes []recordings.Change) draw.Line {
	counts := map[string]int{}
	for _, c := range changes {
		counts[c.Op]++
	}
	var parts []draw.Line
	for _, op := range []string{"NEW", "CHANGED", "REMOVED", "GONE"} {
		if _, ink, _ := changeMark(op); counts[op] > 0 {
			parts = append(parts, draw.Line{ink.F("%d %s", counts[op], strings.ToLower(op))})
		}
	}
	return draw.Join(draw.Dim.S(", "), parts...)
}
