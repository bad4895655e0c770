package panes

import (
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// sides puts two lines next to each other with a sign between them.
func sides(a draw.Line, sign draw.Span, b draw.Line, width int) draw.Line {
	half := (width - 3) / 2
	return a.Fit(half).Add(draw.Gap(1), sign, draw.Gap(1)).Add(b.Fit(width - 3 - half)...)
}

// Compare shows two runs side by side, with the cursor on their first difference.
func Compare(c recordings.Comparison, a, b draw.Line, width int) (head []draw.Line, body Body) {
	verdict := draw.Line{(draw.Good | draw.Bold).S("✓ No difference")}
	if c.First >= 0 {
		verdict = draw.Line{(draw.Bad | draw.Bold).S("≠ "), draw.Bold.S(c.Rows[c.First].String())}
	}
	label := func(side string, name draw.Line) draw.Line {
		return draw.Line{(draw.Accent | draw.Badge | draw.Bold).S(" " + side + " "), draw.Gap(1)}.Add(name...)
	}
	totals := func(t recordings.Totals) draw.Line {
		return draw.Line{draw.Dim.F("    %s · %s · ~%s tok", draw.Count(t.Calls, "call"), draw.Duration(t.Time), draw.Short(t.Tokens))}
	}
	bar := draw.Faint.S("│")
	head = []draw.Line{
		verdict, {draw.Faint.Rule("┄", width)},
		sides(label("A", a), bar, label("B", b), width), sides(totals(c.A), bar, totals(c.B), width),
	}
	differing := 0
	for _, row := range c.Rows {
		if len(row.Differences) > 0 {
			differing++
		}
	}
	body = Body{Len: len(c.Rows), Pick: true, Start: max(c.First, 0), Empty: "Neither run has a call."}
	body.Note = draw.Line{draw.Dim.F("%d of %s differ", differing, draw.Count(len(c.Rows), "step"))}
	body.Row = func(i int) draw.Line {
		row := c.Rows[i]
		if len(row.Differences) == 0 {
			return sides(step(row.A, draw.Text), bar, step(row.B, draw.Text), width)
		}
		return sides(step(row.A, draw.Warn), (draw.Bad | draw.Bold).S("≠"), step(row.B, draw.Warn), width)
	}
	return head, body
}

func step(s *recordings.Step, ink draw.Ink) draw.Line {
	if s == nil {
		return draw.Line{draw.Faint.S("    –")}
	}
	mark, subject := draw.Dim.S("?"), ""
	if r := s.Reply; r != nil {
		switch mark, subject = draw.Good.S("✓"), r.Subject; {
		case r.Code != "":
			mark = draw.Bad.S("✗")
		case len(r.Effects.Errors) > 0 || slices.ContainsFunc(r.Effects.Requests, fold.Bad):
			mark = draw.Bad.S("!")
		}
	}
	if subject == "" {
		subject = Subject(&fold.Row{Invocation: &s.Invocation, Target: s.Target})
	}
	return draw.Line{draw.Dim.F("%3d ", s.N), mark, (ink | draw.Bold).S(" " + s.Tool), ink.S(" " + subject)}
}

// CompareRow shows how one pair of steps differs, and then their replies.
func CompareRow(row recordings.Row, width int) []draw.Line {
	half := (width - 3) / 2
	var rows []draw.Line
	pair := func(a, b []draw.Line) {
		n := max(len(a), len(b))
		a, b = draw.Block(a, half, n), draw.Block(b, half, n)
		for i := range n {
			rows = append(rows, sides(a[i], draw.Faint.S("│"), b[i], width))
		}
	}
	for _, d := range row.Differences {
		rows = append(rows, heading(d.What, "", width))
		pair(draw.Warn.Paragraphs(d.A, half), draw.Warn.Paragraphs(d.B, half))
	}
	reply := func(s *recordings.Step) []draw.Line {
		if s == nil || s.Reply == nil {
			return nil
		}
		return replyRows(s.Reply, half)
	}
	rows = append(rows, heading("Replies", "", width))
	pair(reply(row.A), reply(row.B))
	return rows
}
