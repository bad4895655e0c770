package panes

import (
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func compareSpec() Spec {
	return Spec{
		Name:  "Compare",
		Place: Overlay,
		New:   func(d *Deck) Pane { return &Compare{deck: d} },
	}
}

// Compare shows two runs side by side, and below them how the steps at the cursor differ.
type Compare struct {
	List
	deck         *Deck
	runs         recordings.Comparison
	nameA, nameB draw.Line
}

// Present opens a comparison, with the cursor on its first difference.
func (c *Compare) Present(runs recordings.Comparison, nameA, nameB draw.Line) {
	c.runs = runs
	c.nameA = nameA
	c.nameB = nameB
	c.deck.Focus(c)
}

// Keys go from one difference to the next.
func (c *Compare) Keys() []keys.Binding {
	return []keys.Binding{{Group: keys.Move, Keys: "] [", Shown: "] [", Hint: "difference", DoKey: c.nextDifference}}
}

func (c *Compare) differs(row int) bool { return len(c.runs.Rows[row].Differences) > 0 }

func (c *Compare) nextDifference(key string) {
	row, found := session.SeekRound(c.cursor, keys.Direction(key), len(c.runs.Rows), c.differs)
	if found {
		c.Scroll(row - c.cursor)
	}
}

// Draw leaves some rows under the steps for the details.
func (c *Compare) Draw(room Room, box *draw.Box) []draw.Line {
	const detailRows = 8
	width := room.TextWidth()
	head := c.head(width)
	steps := len(c.runs.Rows)
	height := room.Dy() - len(head)
	if height > detailRows {
		height = min(steps, max(height*3/5, height-detailRows))
	}
	rows := c.showUnder(head, c.steps(width), room, height, box)
	if steps == 0 {
		return rows
	}
	return append(rows, draw.Indent(differences(c.runs.Rows[c.cursor], width), 1)...)
}

func (c *Compare) head(width int) []draw.Line {
	verdict := (draw.Good | draw.Bold).Line("✓ No difference")
	if c.runs.First >= 0 {
		verdict = draw.Line{(draw.Bad | draw.Bold).Span("≠ "), draw.Bold.Span(c.runs.Rows[c.runs.First].String())}
	}
	label := func(side string, name draw.Line) draw.Line {
		return draw.Line{(draw.Accent | draw.Badge | draw.Bold).Span(" " + side + " "), draw.Gap(1)}.Add(name...)
	}
	totals := func(t recordings.Totals) draw.Line {
		return draw.Dim.Linef("    %s · %s · ~%s tok", draw.Count(t.Calls, "call"), draw.Duration(t.Time), draw.Short(t.Tokens))
	}
	return []draw.Line{
		verdict,
		{draw.Faint.Rule("┄", width)},
		halves(label("A", c.nameA), divider(), label("B", c.nameB), width),
		halves(totals(c.runs.A), divider(), totals(c.runs.B), width),
	}
}

func (c *Compare) steps(width int) Body {
	differing := 0
	for i := range c.runs.Rows {
		if c.differs(i) {
			differing++
		}
	}
	return Body{
		Len: len(c.runs.Rows),
		Row: func(i int) draw.Line {
			pair := c.runs.Rows[i]
			if c.differs(i) {
				return halves(stepLine(pair.A, draw.Warn), (draw.Bad | draw.Bold).Span("≠"), stepLine(pair.B, draw.Warn), width)
			}
			return halves(stepLine(pair.A, draw.Text), divider(), stepLine(pair.B, draw.Text), width)
		},
		HasCursor: true,
		Start:     max(c.runs.First, 0),
		Empty:     "Neither run has a call.",
		Note:      draw.Dim.Linef("%d of %s differ", differing, draw.Count(len(c.runs.Rows), "step")),
	}
}

func divider() draw.Span { return draw.Faint.Span("│") }

func halfOf(width int) int { return (width - 3) / 2 }

// halves puts two lines next to each other with a sign between them.
func halves(a draw.Line, sign draw.Span, b draw.Line, width int) draw.Line {
	half := halfOf(width)
	return a.Fit(half).Add(draw.Gap(1), sign, draw.Gap(1)).Add(b.Fit(width - 3 - half)...)
}

func stepLine(step *recordings.Step, ink draw.Ink) draw.Line {
	if step == nil {
		return draw.Faint.Line("    –")
	}
	mark := draw.Good.Span("✓")
	switch {
	case step.Reply == nil:
		mark = draw.Dim.Span("?")
	case step.Reply.Code != "":
		mark = draw.Bad.Span("✗")
	case timeline.HasBadEffects(step.Reply):
		mark = draw.Bad.Span("!")
	}
	return draw.Line{draw.Dim.Spanf("%3d ", step.N), mark, (ink | draw.Bold).Span(" " + step.Tool), ink.Span(" " + subject(step))}
}

// differences shows how one pair of steps differs, and then their replies.
func differences(pair recordings.Row, width int) []draw.Line {
	half := halfOf(width)
	var rows []draw.Line
	section := func(title string, a, b []draw.Line) {
		rows = append(rows, heading(title, "", width))
		height := max(len(a), len(b))
		a = draw.Fill(a, half, height)
		b = draw.Fill(b, half, height)
		for i := range height {
			rows = append(rows, halves(a[i], divider(), b[i], width))
		}
	}
	reply := func(step *recordings.Step) []draw.Line {
		if step == nil || step.Reply == nil {
			return nil
		}
		return replyRows(step, half)
	}
	for _, d := range pair.Differences {
		section(d.What, draw.Warn.Paragraphs(d.A, half), draw.Warn.Paragraphs(d.B, half))
	}
	section("Replies", reply(pair.A), reply(pair.B))
	return rows
}
