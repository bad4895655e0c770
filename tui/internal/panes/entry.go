package panes

import (
	"strconv"
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// entries draws the timeline's entries for one frame, each only once.
type entries struct {
	session *session.Session
	width   int
	now     time.Time
	// digits is the width of the calls' numbers.
	digits int
	drawn  map[int][]draw.Line
}

func newEntries(s *session.Session, width int, now time.Time) *entries {
	digits := 2
	for _, agent := range s.Run.Agents {
		if agent.Last != nil {
			digits = max(digits, len(strconv.Itoa(agent.Last.N)))
		}
	}
	return &entries{session: s, width: width, now: now, digits: digits, drawn: map[int][]draw.Line{}}
}

func (e *entries) at(i int) []draw.Line {
	if e.drawn[i] == nil {
		row := e.session.Rows.At(i)
		if row.IsCall() {
			e.drawn[i] = e.call(row)
		} else {
			e.drawn[i] = e.notice(row)
		}
	}
	return e.drawn[i]
}

// firstInView is the entry at the top of height rows when last is at the bottom.
func (e *entries) firstInView(last, height int) int {
	for i := last; i >= 0; i-- {
		height -= len(e.at(i))
		if height < 0 {
			return min(i+1, last)
		}
	}
	return 0
}

func (e *entries) notice(row *timeline.Row) []draw.Line {
	mark, ink := noticeMark(row)
	line := draw.Line{draw.Gap(e.digits + 1), ink.Span(mark + " "), ink.Span(row.Notice.Text)}
	rows := line.Wrap(e.width, e.digits+3)
	return rows[:min(len(rows), 2)]
}

// call has on its first row what fits of the element's surroundings, the effect and
// the reason. The rest, and trouble always, share a second row.
func (e *entries) call(row *timeline.Row) []draw.Line {
	const costWidth = 11
	branch, indent := e.branches(row)
	head := e.head(row, branch)
	cost := e.cost(row)
	var below []draw.Line
	place := func(gap int, part draw.Line) {
		switch {
		case len(part) == 0:
		case head.Width()+gap+part.Width()+1+max(cost.Width(), costWidth) <= e.width:
			head = head.Add(draw.Gap(gap)).Add(part...)
		default:
			below = append(below, part)
		}
	}

	place(1, surroundings(row).Clip(e.width/2))
	if wrong := trouble(row); len(wrong) > 0 {
		below = append(below, wrong)
	} else {
		place(2, effect(row))
	}
	if row.Reason() != "" {
		place(2, (draw.Dim | draw.Italic).Line("“"+row.Reason()+"”"))
	}
	rows := []draw.Line{draw.Spread(head, cost, e.width)}
	if len(below) > 0 {
		rows = append(rows, indent.Add(dotted(below...)...))
	}
	return rows
}

// branches are the lines that tie steps to their plan: before the mark, and before the rows below.
func (e *entries) branches(row *timeline.Row) (branch, indent draw.Line) {
	margin := draw.Gap(e.digits + 1)
	plan := row.Plan
	switch {
	case plan != nil && plan.Steps[len(plan.Steps)-1] == row && !plan.Running():
		return draw.Faint.Line("╰ "), draw.Line{margin, draw.Faint.Span("    ")}
	case plan != nil:
		return draw.Faint.Line("├ "), draw.Line{margin, draw.Faint.Span("│   ")}
	case len(row.Steps) > 0:
		return nil, draw.Line{margin, draw.Faint.Span("│ ")}
	}
	return nil, draw.Line{draw.Gap(e.digits + 3)}
}

func (e *entries) head(row *timeline.Row, branch draw.Line) draw.Line {
	head := append(make(draw.Line, 0, 10), draw.Dim.Spanf("%*d ", e.digits, row.N))
	head = append(head, branch...)
	head = append(head, status(row), draw.Gap(1))
	switch {
	case row.Human:
		head = append(head, draw.Human.Span("you "))
	case len(e.session.Run.Agents) > 1 && row.Plan == nil:
		head = append(head, draw.Line{agentName(row.Agent)}.Clip(14)...)
		head = append(head, draw.Gap(1))
	}
	head = append(head, flowMarks(row)...)
	if row.Inferred {
		head = append(head, draw.Dim.Span("~"))
	}
	return append(head, draw.Bold.Span(row.Tool), draw.Gap(1), draw.Text.Span(subject(row.Step)))
}

// cost makes a second, or a thousand tokens, stand out.
func (e *entries) cost(row *timeline.Row) draw.Line {
	if row.Reply == nil {
		elapsed := e.now.Sub(row.Time).Truncate(time.Second)
		if !row.Running() || elapsed <= 0 {
			return nil
		}
		return draw.Line{draw.Warn.Span(draw.Duration(elapsed)), draw.Gap(6)}
	}
	timeInk := draw.Dim
	if row.Reply.Duration >= time.Second {
		timeInk = draw.Text
	}
	tokenInk := draw.Dim
	if row.Reply.Tokens >= 1000 {
		tokenInk = draw.Warn
	}
	return draw.Line{timeInk.Span(draw.Duration(row.Reply.Duration)), tokenInk.Spanf(" %4st", draw.Short(row.Reply.Tokens))}
}
