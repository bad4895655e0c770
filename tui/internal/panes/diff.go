package panes

import (
	"slices"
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
		Wants: diffHeight,
		New:   func(d *Deck) Pane { return &diffPane{session: d.Session} },
	}
}

// diffHeight counts the rows of a call's diff, if none of them wraps.
func diffHeight(call *timeline.Row) int {
	if call.Reply == nil {
		return 0
	}
	rows := len(call.Downloads)
	if call.Reply.Effects.Navigated {
		rows++
	}
	for _, c := range call.Reply.Effects.Changes {
		rows++
		if c.Was != "" {
			rows++
		}
	}
	return rows
}

// diffPane shows what a call changed on the page.
type diffPane struct {
	List
	session *session.Session
	// rows are those that were drawn last.
	rows []diffRow
}

func (d *diffPane) Draw(room Room, box *draw.Box) []draw.Line {
	call := d.session.Call()
	d.rows = nil
	switch {
	case call == nil:
		return d.Show(noCallYet(), room, box)
	case call.Reply == nil:
		return d.Show(Body{Empty: "No reply yet."}, room, box)
	}
	d.rows = slices.DeleteFunc(diffRows(d.session.Run, call, room.TextWidth()), func(row diffRow) bool {
		return d.filter != "" && !session.Matches(row.text.String(), d.filter)
	})
	body := Body{
		Len:       len(d.rows),
		Row:       func(i int) draw.Line { return d.rows[i].text },
		HasCursor: true,
		Empty:     "No change.",
		Note:      countChanges(call.Reply.Effects.Changes),
	}
	return d.Show(body, room, box)
}

// Reset also forgets the cursor, since another call has other changes.
func (d *diffPane) Reset(bool) { d.List.Reset(false) }

// Copy returns the whole diff.
func (d *diffPane) Copy() []string {
	var texts []draw.Line
	for _, row := range d.rows {
		texts = append(texts, row.text)
	}
	return draw.Unwrap(texts)
}

// Expectation implements Expecter.
func (d *diffPane) Expectation() (timeline.Expected, bool) {
	if d.cursor >= len(d.rows) {
		return timeline.Expected{}, false
	}
	line := d.rows[d.cursor].line
	return line, line.Node.Role != ""
}

// diffRow is a row on the screen, with the line of the page that it is about, if any.
type diffRow struct {
	text draw.Line
	line timeline.Expected
}

func diffRows(run *timeline.Run, call *timeline.Row, width int) []diffRow {
	var rows []diffRow
	add := func(line timeline.Expected, texts ...draw.Line) {
		for _, text := range texts {
			rows = append(rows, diffRow{text: text, line: line})
		}
	}
	reply := call.Reply
	if reply.Effects.Navigated {
		add(timeline.Expected{}, draw.Line{draw.Info.Span("→ "), draw.Bold.Span(reply.Title), draw.Gap(2), draw.Info.Span(reply.URL)}.Wrap(width, 2)...)
	}
	for _, c := range reply.Effects.Changes {
		kind, _ := kindOfChange(c.Op)
		expected := timeline.Expect(c.Node, c.Op == "REMOVED")
		line := draw.Line{(kind.ink | draw.Bold).Span(kind.mark + " "), kind.ink.Span(c.Line)}
		if call.Expects(expected) {
			line = draw.Line{expectMark()}.Add(line...)
		}
		if kind.note != "" {
			line = line.Add(draw.Dim.Span("  " + kind.note))
		}
		if from := originOf(run, call, c.Cause); !call.Owns(from.call) {
			line = line.Add(draw.Gap(2)).Add(from.note...)
		}
		add(expected, line.Wrap(width, 2)...)
		if c.Was != "" {
			add(expected, draw.Dim.Line("  was "+c.Was).Wrap(width, 6)...)
		}
	}
	for _, d := range call.Downloads {
		add(timeline.Expected{}, draw.Line{draw.Info.Span("↓ " + d.Name), draw.Dim.Spanf("  %s, %s", d.State, draw.Bytes(d.Size))})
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
