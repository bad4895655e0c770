package panes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func callSpec() Spec {
	return Spec{
		Name:  "Call",
		Place: Main,
		New:   func(d *Deck) Pane { return &callPane{session: d.Session} },
		Mentions: func(row *timeline.Row, word string) bool {
			if anyHas(word, row.Tool, row.Why, string(row.Args)) {
				return true
			}
			reply := row.Reply
			return reply != nil && anyHas(word, reply.Subject, reply.Text, reply.URL, reply.Title)
		},
	}
}

// callPane shows a call's arguments, and its reply exactly as the model got it.
type callPane struct {
	List
	session *session.Session
}

func (c *callPane) Draw(room Room, box *draw.Box) []draw.Line {
	row := c.session.Selection.Row
	width := room.TextWidth()
	var rows []draw.Line
	switch {
	case row == nil:
		return c.Show(noCallYet(), room, box)
	case row.IsCall():
		rows = slices.Concat([]draw.Line{callHeading(row, width)}, draw.Indent(callFields(row, width-2), 2), replySection(row, width))
	default:
		_, ink := noticeMark(row)
		rows = append([]draw.Line{heading("Notice", timeOfDay(row), width)}, ink.Paragraphs(row.Notice.Text, width)...)
	}
	return c.Show(c.Lines(rows), room, box)
}

func (c *callPane) Copy() []string {
	row := c.session.Selection.Row
	switch {
	case row != nil && row.Reply != nil:
		return strings.Split(row.Reply.Text, "\n")
	case c.session.Call() != nil:
		return asShellCommand(c.session.Call())
	}
	return c.List.Copy()
}

// asShellCommand is for the clipboard. call may be nil.
func asShellCommand(call *timeline.Row) []string {
	if call == nil {
		return nil
	}
	return []string{args.ShellCommand(call.Tool, call.Arguments())}
}

func timeOfDay(row *timeline.Row) string { return row.Time.Local().Format("15:04:05") }

func callHeading(row *timeline.Row, width int) draw.Line {
	who := agentName(row.Agent)
	if row.Human {
		who = draw.Human.Span("you")
	}
	left := draw.Line{status(row), draw.Gap(1), draw.Bold.Span(row.Tool), draw.Gap(1), draw.Text.Span(subject(row.Step))}
	right := dotted(draw.Line{who}, draw.Dim.Line(row.LastTab()), draw.Dim.Line(timeOfDay(row)))
	return draw.Spread(left, right, width)
}

func callFields(row *timeline.Row, width int) []draw.Line {
	arguments := args.List(row.Arguments())
	column := 9
	for _, a := range arguments {
		column = min(max(column, len(a.Name)+2), 16)
	}
	var rows []draw.Line
	add := func(label string, value ...draw.Span) {
		rows = append(rows, field(label, column, width, value...)...)
	}
	for _, a := range arguments {
		if a.Name != "why" {
			add(a.Name, draw.Info.Span(a.Value))
		}
	}
	if thought := row.Thought; thought != nil {
		quote := func(label, text string) {
			if text != "" {
				add(label, draw.Italic.Span(text))
			}
		}
		quote("asked", thought.Asked)
		quote("thought", thought.Reasoning)
		quote("said", thought.Said)
		if thought.Usage != (recordings.Usage{}) {
			add("model", draw.Dim.Span(thought.Usage.String()))
		}
	}
	if row.Inferred {
		add("inferred", draw.Dim.Span("from the input that another client sent"))
	}
	if row.Why != "" {
		add("why", draw.Italic.Span(row.Why))
	}
	if row.Target != nil {
		for _, e := range row.Target.Elements {
			line := controlLine("["+e.Ref+"]", " "+e.Role, quotedName(e), "")
			if e.Context != "" {
				line = line.Add(draw.Dim.Span(" in " + e.Context))
			}
			add("element", line...)
		}
		if row.Target.Risk != "" {
			add("risk", draw.Warn.Span("may be hard to undo"), draw.Dim.Span(" ("+row.Target.Risk+")"))
		}
	}
	for _, f := range row.Findings {
		// A failure is the first line of the reply.
		if f.Kind != recordings.ProblemCall {
			add("problem", draw.Bad.Span(f.Occurrence.Text), draw.Dim.Span(seenLater(f.Occurrence)))
		}
	}
	for _, d := range row.Decisions {
		add("gate", draw.Human.Span(verdict(d)))
	}
	for _, d := range row.Downloads {
		add("file", draw.Text.Span(cmp.Or(d.Path, d.Name)), draw.Dim.Spanf(" %s, %s", d.State, draw.Bytes(d.Size)))
	}
	return rows
}

func replySection(row *timeline.Row, width int) []draw.Line {
	switch {
	case row.Reply != nil:
		note := draw.Duration(row.Reply.Duration) + " · ~" + draw.Count(row.Reply.Tokens, "token")
		if row.Reply.Image != "" {
			note += " · with a picture (7)"
		}
		return append([]draw.Line{heading("Reply", note, width)}, replyRows(row.Step, width)...)
	case row.Held != nil:
		return []draw.Line{heading("No reply yet", waitsFor(row.Held.Kind), width)}
	case row.Running():
		return []draw.Line{heading("No reply yet", "running", width)}
	}
	return []draw.Line{heading("No reply", "the run ended first", width)}
}
