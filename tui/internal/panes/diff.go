package panes

import (
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func diffSpec() Spec {
	return Spec{
		Name:  "Diff",
		Place: Side,
		New:   func(d *Deck) Pane { return &diffPane{session: d.Session} },
	}
}

// diffPane shows what a call changed on the page.
type diffPane struct {
	List
	session *session.Session
}

func (d *diffPane) Draw(room Room, box *draw.Box) []draw.Line {
	call := d.session.Call()
	switch {
	case call == nil:
		return d.Show(noCallYet(), room, box)
	case call.Reply == nil:
		return d.Show(Body{Empty: "No reply yet."}, room, box)
	}
	body := d.Lines(diffRows(call, room.TextWidth()))
	body.Empty = "No change."
	body.Note = countChanges(call.Reply.Effects.Changes)
	return d.Show(body, room, box)
}

func diffRows(call *timeline.Row, width int) []draw.Line {
	var rows []draw.Line
	reply := call.Reply
	if reply.Effects.Navigated {
		rows = draw.Line{draw.Info.Span("→ "), draw.Bold.Span(reply.Title), draw.Gap(2), draw.Info.Span(reply.URL)}.Wrap(width, 2)
	}
	for _, c := range reply.Effects.Changes {
		kind, _ := kindOfChange(c.Op)
		line := draw.Line{(kind.ink | draw.Bold).Span(kind.mark + " "), kind.ink.Span(c.Line)}
		if kind.note != "" {
			line = line.Add(draw.Dim.Span("  " + kind.note))
		}
		rows = append(rows, line.Wrap(width, 2)...)
		if c.Was != "" {
			rows = append(rows, draw.Dim.Line("  was "+c.Was).Wrap(width, 6)...)
		}
	}
	for _, d := range call.Downloads {
		rows = append(rows, draw.Line{draw.Info.Span("↓ " + d.Name), draw.Dim.Spanf("  %s, %s", d.State, draw.Bytes(d.Size))})
	}
	return rows
}

// changeKind is how the changes with one Op are shown.
type changeKind struct {
	op, mark, note string
	ink            draw.Ink
}

var changeKinds = []changeKind{
	{op: "NEW", mark: "+", ink: draw.Good},
	{op: "CHANGED", mark: "~", ink: draw.Warn},
	{op: "REMOVED", mark: "-", ink: draw.Bad},
	{op: "GONE", mark: "±", ink: draw.Info, note: "came and went"},
}

func kindOfChange(op string) (kind changeKind, known bool) {
	for _, kind := range changeKinds {
		if kind.op == op {
			return kind, true
		}
	}
	return changeKind{mark: "·", ink: draw.Text}, false
}

// countChanges counts changes by kind: 2 new, 1 changed.
func countChanges(changes []recordings.Change) draw.Line {
	var parts []draw.Line
	for _, kind := range changeKinds {
		n := 0
		for i := range changes {
			if changes[i].Op == kind.op {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, kind.ink.Linef("%d %s", n, strings.ToLower(kind.op)))
		}
	}
	return draw.Join(draw.Dim.Span(", "), parts...)
}
