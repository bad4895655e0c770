package panes

import (
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Expecter is a pane whose lines can become a flow's expectations.
type Expecter interface {
	// Expectation is the line under the cursor, if that is one of the page's.
	Expectation() (timeline.Expected, bool)
}

func expectMark() draw.Span { return (draw.Human | draw.Bold).Span("◆ ") }

// Expectation implements Expecter.
func (p *Page) Expectation() (timeline.Expected, bool) {
	node := p.view.nodeAt(p.cursor)
	return timeline.Expect(node, false), p.Working == nil && node.Role != ""
}

// withExpected marks the lines of a tree that the selected call expects.
func (p *Page) withExpected(body Body) Body {
	call := p.deck.Session.Call()
	view := p.view
	plain := body.Row
	body.Row = func(i int) draw.Line {
		if call.Expects(timeline.Expect(view.nodeAt(i), false)) {
			return draw.Line{expectMark()}.Add(plain(i)...)
		}
		return plain(i)
	}
	return body
}

// flowMarks says in the timeline what the user has said of a call for a flow.
func flowMarks(row *timeline.Row) draw.Line {
	var marks draw.Line
	if row.LeftOut {
		marks = marks.Add(draw.Human.Span("left out "))
	}
	if len(row.Expected) > 0 {
		marks = marks.Add(expectMark())
	}
	return marks
}
