package panes

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Timeline is the list of calls. An entry takes one to three rows.
type Timeline struct {
	Run *fold.Run
	// Len and At give the entries that pass the filter.
	Len int
	At  func(i int) *fold.Row
	// Cursor is the selected entry, or -1.
	Cursor int
	// Tail keeps the end in view, even if the cursor is not.
	Tail    bool
	Focused bool
	Now     time.Time
}

// Window draws the entries from *top on, which it moves to keep the cursor in
// view. It also returns the entry that each row belongs to.
func (t Timeline) Window(top *int, width, height int) (rows []draw.Line, owners []*fold.Row) {
	// reach is the first entry in view when last is at the bottom.
	reach := func(last int) int {
		room := height
		for i := last; i >= 0; i-- {
			if room -= len(t.entry(t.At(i), width)); room < 0 {
				return min(i+1, last)
			}
		}
		return 0
	}
	end := reach(t.Len - 1)
	if t.Tail || *top > end {
		*top = end
	}
	if !t.Tail && t.Cursor >= 0 {
		*top = min(max(*top, reach(t.Cursor)), t.Cursor)
	}
	*top = max(*top, 0)
	for i := *top; i < t.Len && len(rows) < height; i++ {
		for n, line := range t.entry(t.At(i), width) {
			mark := draw.Gap(1)
			if i == t.Cursor && n == 0 {
				mark = draw.Accent.S("▸")
			}
			line = draw.Line{mark}.Add(line.Clip(width - 2)...).Fit(width)
			if i == t.Cursor && t.Focused {
				line = line.With(draw.Selected)
			} else if i == t.Cursor {
				line = line.With(draw.Marked)
			}
			rows, owners = append(rows, line), append(owners, t.At(i))
		}
	}
	if spare := height - len(rows); spare > 0 && *top > 0 {
		// The entry above does not fit whole, but its start is better than a gap.
		above := t.At(*top - 1)
		lines := t.entry(above, width)
		lines = draw.Indent(lines[:min(spare, len(lines))], 1)
		rows, owners = append(lines, rows...), append(slices.Repeat([]*fold.Row{above}, len(lines)), owners...)
	}
	return rows, owners
}

// Strip is the calls around the cursor at a glance, in at most width cells. Each
// is a bar that rises with its time, or its mark if it needs a look.
func (t Timeline) Strip(width int) (strip draw.Line) {
	bars := []rune("▁▂▃▄▅▆▇")
	to := min(max(t.Cursor+1+width/2, width), t.Len)
	for i := max(to-width, 0); i < to; i++ {
		switch r := t.At(i); {
		case r.Invocation == nil:
		case r.Reply == nil || r.Reply.Code != "" || r.Problem():
			strip = append(strip, Status(r))
		default:
			ink := draw.Faint
			if i == t.Cursor {
				ink = draw.Accent
			}
			// Each step up is twice the time, from 16 ms to a second.
			height := min(bits.Len(uint(max(r.Reply.Duration.Milliseconds(), 0)/16)), len(bars)-1)
			strip = append(strip, ink.S(string(bars[height])))
		}
	}
	if len(strip) < 3 {
		return nil
	}
	return strip
}

func (t Timeline) entry(r *fold.Row, width int) []draw.Line {
	width -= 2
	digits := 2
	if t.Run.Latest != nil {
		digits = max(digits, len(fmt.Sprint(t.Run.Latest.ID)))
	}
	if r.Notice != nil {
		glyph, ink := noticeMark(r)
		rows := draw.Line{draw.Gap(digits + 1), ink.S(glyph + " "), ink.S(r.Notice.Text)}.Wrap(width, digits+3)
		return rows[:min(len(rows), 2)]
	}
	head := draw.Line{draw.Dim.F("%*d ", digits, r.ID)}
	under := draw.Line{draw.Gap(digits + 3)}
	if p := r.Parent; p != nil {
		branch, trunk := "├ ", "│   "
		if p.Steps[len(p.Steps)-1] == r && !p.Running() {
			branch, trunk = "╰ ", "    "
		}
		head, under = head.Add(draw.Faint.S(branch)), draw.Line{draw.Gap(digits + 1), draw.Faint.S(trunk)}
	} else if len(r.Steps) > 0 {
		under = draw.Line{draw.Gap(digits + 1), draw.Faint.S("│ ")}
	}
	head = head.Add(Status(r), draw.Gap(1))
	if r.Invocation.Human {
		head = head.Add(draw.Human.S("you "))
	} else if len(t.Run.Agents) > 1 && r.Parent == nil {
		head = head.Add(draw.Line{draw.AgentInk(r.Agent.Number).S(r.Agent.Name)}.Clip(14)...).Add(draw.Gap(1))
	}
	head = head.Add(draw.Bold.S(r.Invocation.Tool), draw.Gap(1), draw.Text.S(Subject(r)))
	cost := t.cost(r)
	fits := func(l draw.Line) bool { return head.Width()+2+l.Width()+1+max(cost.Width(), 11) <= width }

	var notes []draw.Line
	caused := trouble(r)
	if effect := effect(r); len(caused) == 0 && len(effect) > 0 {
		if fits(effect) {
			head = head.Add(draw.Gap(2)).Add(effect...)
		} else {
			caused = effect
		}
	}
	if r.Invocation.Why != "" {
		if why := (draw.Line{(draw.Dim | draw.Italic).S("“" + r.Invocation.Why + "”")}); fits(why) {
			head = head.Add(draw.Gap(2)).Add(why...)
		} else {
			notes = append(notes, under.Add(why...))
		}
	}
	if len(caused) > 0 {
		notes = append(notes, under.Add(caused...))
	}
	return append([]draw.Line{draw.Spread(head, cost, width)}, notes...)
}

func (t Timeline) cost(r *fold.Row) draw.Line {
	switch {
	case r.Reply != nil:
		// What cost a second or a thousand tokens stands out.
		took, tokens := draw.Dim, draw.Dim
		if r.Reply.Duration >= time.Second {
			took = draw.Text
		}
		if r.Reply.Tokens >= 1000 {
			tokens = draw.Warn
		}
		return draw.Line{took.S(draw.Duration(r.Reply.Duration)), tokens.F(" %4st", draw.Short(r.Reply.Tokens))}
	case r.Running() && t.Now.Sub(r.Time) >= time.Second:
		return draw.Line{draw.Warn.S(draw.Duration(t.Now.Sub(r.Time).Truncate(time.Second))), draw.Gap(6)}
	}
	return nil
}
