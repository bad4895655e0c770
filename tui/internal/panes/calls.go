package panes

import (
	"fmt"
	"image"
	"math/bits"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func callsSpec() Spec {
	return Spec{
		Name:         "Calls",
		Place:        Timeline,
		New:          func(d *Deck) Pane { return &callsPane{deck: d, session: d.Session} },
		Opens:        true,
		ScrollsCalls: true,
		Mentions: func(row *timeline.Row, word string) bool {
			if row.Notice != nil {
				return anyHas(word, row.Notice.Text, row.Agent.Name)
			}
			return anyHas(word, row.Agent.Name) || row.Held != nil && anyHas(word, row.Held.What)
		},
	}
}

// callsPane is the timeline. Its cursor is the session's selection, and its
// filter the search of the run.
type callsPane struct {
	deck    *Deck
	session *session.Session
	// top is the first entry in view.
	top int
	// owners has the entry that each row in view belongs to.
	owners []*timeline.Row
}

func (c *callsPane) Scroll(by int) { c.session.Selection.Move(by) }

func (c *callsPane) Click(at image.Point) bool {
	if at.Y < len(c.owners) {
		c.session.Selection.GoTo(c.owners[at.Y])
	}
	return false
}

func (c *callsPane) Open() { c.deck.openFind() }

func (c *callsPane) Reset(bool) { c.top = 0 }

func (c *callsPane) Filter() string { return c.session.Rows.Search }

func (c *callsPane) SetFilter(text string) { c.session.Rows.Search = text }

func (c *callsPane) Keys() []keys.Binding { return nil }

func (c *callsPane) Copy() []string {
	row := c.session.Selection.Row
	if row != nil && row.Notice != nil {
		return []string{row.Notice.Text}
	}
	return asShellCommand(c.session.Call())
}

func (c *callsPane) Draw(room Room, box *draw.Box) []draw.Line {
	s := c.session
	if s.Run.Trimmed > 0 {
		box.Title = box.Title.Add(draw.Dim.Spanf("  %s older ones not shown", draw.Short(s.Run.Trimmed)))
	}
	if s.Rows.Agent != nil {
		box.Title = box.Title.Add(draw.Dim.Span(" of "), agentName(s.Rows.Agent))
	}
	c.owners = nil
	if s.Rows.Len() == 0 {
		return draw.Message(c.whyEmpty(), room.Dx(), room.Dy())
	}
	rows := c.window(room)
	if s.Live() && s.Run.Calls == 0 && !c.deck.Touring {
		const advice = "Connected. Ask your agent for something in a browser, such as:\n“Open localhost:3000 and check the console.”"
		rows = append(rows, draw.Message(advice, room.Dx(), room.Dy()-len(rows))...)
	}
	box.Note = c.strip(room.Dx() - box.Title.Width() - 8)
	box.Foot = c.position()
	c.placeThumb(box, room.Dy())
	return rows
}

func (c *callsPane) whyEmpty() string {
	switch {
	case c.session.Rows.Searching():
		return "Searching…"
	case len(c.session.Run.Rows) > 0:
		return "Nothing in this run matches. esc clears the filter."
	case c.session.Loaded:
		return "No calls."
	}
	return "Loading…"
}

// window draws the entries in view. An entry takes one or two rows.
func (c *callsPane) window(room Room) []draw.Line {
	listed := c.session.Rows
	cursor := c.session.Selection.Index()
	entries := newEntries(c.session, room.TextWidth(), c.deck.Loop.Now())
	c.scrollTo(cursor, entries, room.Dy())

	highlight := draw.Marked
	if room.Focused {
		highlight = draw.Selected
	}
	var rows []draw.Line
	for i := c.top; i < listed.Len() && len(rows) < room.Dy(); i++ {
		for n, text := range entries.at(i) {
			mark := draw.Gap(1)
			if i == cursor && n == 0 {
				mark = draw.Accent.Span("▸")
			}
			line := draw.Line{mark}.Add(text.Clip(room.TextWidth()).Highlight(room.Sought)...)
			if i == cursor {
				line = line.Fit(room.Dx()).With(highlight)
			}
			rows = append(rows, line)
			c.owners = append(c.owners, listed.At(i))
		}
	}
	spare := room.Dy() - len(rows)
	if spare <= 0 || c.top == 0 {
		return rows
	}
	// The entry above does not fit whole, but its start is better than a gap.
	above := entries.at(c.top - 1)
	above = above[:min(spare, len(above))]
	c.owners = append(slices.Repeat([]*timeline.Row{listed.At(c.top - 1)}, len(above)), c.owners...)
	return append(draw.Indent(above, 1), rows...)
}

// scrollTo keeps the cursor in view, or while following the end of the run.
func (c *callsPane) scrollTo(cursor int, entries *entries, height int) {
	selection := c.session.Selection
	end := entries.firstInView(c.session.Rows.Len()-1, height)
	if selection.Follow && selection.Row.Held == nil && height > 3 {
		c.top = end
		return
	}
	c.top = min(c.top, end)
	c.top = min(max(c.top, entries.firstInView(cursor, height)), cursor)
}

// placeThumb scales entries to rows by those that are in view.
func (c *callsPane) placeThumb(box *draw.Box, height int) {
	if len(c.owners) == 0 {
		return
	}
	last, _ := c.session.Rows.Find(c.owners[len(c.owners)-1])
	shown := last - c.top + 1
	total := c.session.Rows.Len()
	if shown < total {
		box.Top = (c.top*height + shown - 1) / shown
		box.Len = total*height/shown + 1
	}
}

// position says where in the run the selection is.
func (c *callsPane) position() draw.Line {
	s := c.session
	switch {
	case s.Rows.Search != "":
		return draw.Dim.Linef("%d of %d found, in %s", s.Selection.Index()+1, s.Rows.Len(), c.deck.placeOfFind().Name)
	case s.Live() && s.Selection.Follow:
		return draw.Dim.Line("following")
	case s.Live():
		return draw.Warn.Line("f follows")
	case s.Selection.Row == nil:
		return nil
	}
	all := s.Run.Rows
	elapsed := func(row *timeline.Row) string {
		seconds := int(max(row.Time.Sub(all[0].Time), 0).Seconds())
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return draw.Dim.Line(elapsed(s.Selection.Row) + " of " + elapsed(all[len(all)-1]))
}

// strip is the calls around the cursor at a glance, in at most width cells. Each
// is a bar that rises with its time, or its mark if it needs a look.
func (c *callsPane) strip(width int) draw.Line {
	listed := c.session.Rows
	cursor := c.session.Selection.Index()
	end := min(max(cursor+1+width/2, width), listed.Len())
	var strip draw.Line
	for i := max(end-width, 0); i < end; i++ {
		row := listed.At(i)
		switch {
		case !row.IsCall():
		case row.Reply == nil || row.Reply.Code != "" || row.Problem():
			strip = append(strip, status(row))
		case i == cursor:
			strip = append(strip, draw.Accent.Rule(timeBar(row.Reply.Duration), 1))
		default:
			strip = append(strip, draw.Faint.Rule(timeBar(row.Reply.Duration), 1))
		}
	}
	if len(strip) < 3 {
		return nil
	}
	return strip
}

// timeBar rises a step for each doubling of the time, from 16 ms to a second.
func timeBar(d time.Duration) string {
	bars := [...]string{"▁", "▂", "▃", "▄", "▅", "▆", "▇"}
	doublings := bits.Len(uint(max(d.Milliseconds(), 0) / 16))
	return bars[min(doublings, len(bars)-1)]
}
