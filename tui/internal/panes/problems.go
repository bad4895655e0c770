package panes

import (
	"fmt"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func problemsSpec() Spec {
	return Spec{
		Name:  "Problems",
		Place: Overlay,
		New:   func(d *Deck) Pane { return &problemsPane{deck: d} },
		Key:   keys.Binding{Group: keys.Look, Keys: "!", Help: "list the problems", Detail: "like ones grouped; enter goes to the call"},
	}
}

// ProblemsTally counts a run's problems for the header, and is empty if there are none.
func ProblemsTally(run *timeline.Run) draw.Line {
	if len(run.Problems) == 0 {
		return nil
	}
	return (draw.Bad | draw.Bold).Line("! " + draw.Count(len(run.Problems), "problem"))
}

// problemsPane lists what went wrong in the run, with the evidence for the one at the cursor.
type problemsPane struct {
	List
	deck *Deck
	// shown are the problems that were drawn last, and so those that keys act on.
	shown []recordings.Problem
	// occurrence is the one that is chosen of the problem at the cursor.
	occurrence int
}

func (p *problemsPane) Draw(room Room, box *draw.Box) []draw.Line {
	p.shown = p.deck.Session.Run.Problems
	width := room.TextWidth()
	body := Body{
		Len:       len(p.shown),
		Row:       func(i int) draw.Line { return p.row(&p.shown[i], width) },
		HasCursor: true,
		Empty:     "No problems.",
	}
	if body.Len == 0 {
		return p.Show(body, room, box)
	}
	rows := p.showUnder(nil, body, room, min(body.Len, room.Dy()*3/5), box)
	box.Foot = draw.Dim.Linef("%d of %d", p.cursor+1, body.Len)
	return append(rows, draw.Indent(p.evidence(p.selected(), width), 1)...)
}

func (p *problemsPane) Scroll(by int) {
	p.occurrence = 0
	p.List.Scroll(by)
}

// Reset keeps the cursor, so that the list can be worked through.
func (p *problemsPane) Reset(bool) {}

func (p *problemsPane) selected() timeline.Finding {
	problem := &p.shown[clamp(p.cursor, len(p.shown)-1)]
	p.occurrence = clamp(p.occurrence, len(problem.Occurrences)-1)
	return timeline.Finding{Problem: problem, Occurrence: problem.Occurrences[p.occurrence]}
}

func (p *problemsPane) row(problem *recordings.Problem, width int) draw.Line {
	first := timeline.Finding{Problem: problem, Occurrence: problem.Occurrences[0]}
	run := p.deck.Session.Run
	line := draw.Dim.Linef("%3d ", first.Step)
	if call := run.Row(first.Call); call != nil && len(run.Agents) > 1 {
		line = line.Add(agentName(call.Agent), draw.Gap(1))
	}
	switch {
	case first.Background:
		line = line.Add(draw.Dim.Span("· background: " + problem.Text))
	case !first.Caused():
		line = line.Add(draw.Dim.Span("· " + problem.Text))
	case problem.Kind == recordings.ProblemCall:
		line = line.Add((draw.Bad | draw.Bold).Span("✗ "), draw.Text.Span(p.describe(problem)))
	default:
		line = line.Add((draw.Bad | draw.Bold).Span("! "), draw.Text.Span(problem.Text), draw.Dim.Span(seenLater(first.Occurrence)))
	}
	if len(problem.Occurrences) == 1 {
		return line
	}
	return draw.Spread(line, draw.Warn.Linef("×%d", len(problem.Occurrences)), width)
}

// describe names a failed call too, which its failure does not.
func (p *problemsPane) describe(problem *recordings.Problem) string {
	call := p.deck.Session.Run.Row(problem.Occurrences[0].Call)
	if problem.Kind != recordings.ProblemCall || call == nil {
		return problem.Text
	}
	return call.Step.String() + ": " + problem.Text
}

// Problem is the one at the cursor, at its chosen occurrence.
func (p *problemsPane) Problem() (timeline.Finding, bool) {
	if len(p.shown) == 0 {
		return timeline.Finding{}, false
	}
	return p.selected(), true
}

func seenLater(at recordings.Occurrence) string {
	if at.SeenCall == at.Call {
		return ""
	}
	return fmt.Sprintf(" (seen at call %d)", at.SeenStep)
}

// evidence is the call behind a finding, and its request or message in full.
func (p *problemsPane) evidence(f timeline.Finding, width int) []draw.Line {
	title := fmt.Sprintf("Call %d", f.Step)
	if f.Background {
		title = fmt.Sprintf("In the background, at call %d", f.Step)
	}
	note := ""
	if len(f.Occurrences) > 1 {
		note = fmt.Sprintf("%d of %d times", p.occurrence+1, len(f.Occurrences))
	}
	rows := []draw.Line{nil, heading(title+seenLater(f.Occurrence), note, width)}
	call := p.deck.Session.Run.Row(f.Call)
	if call != nil && !f.Background {
		rows = append(rows, callHeading(call, width))
		if call.Reason() != "" {
			rows = append(rows, (draw.Dim | draw.Italic).Line("“"+call.Reason()+"”"))
		}
	}
	request, message := p.entries(f)
	if request != nil {
		network := Find[*Network](p.deck)
		rows = append(rows, requestHeading(request, nil, width)...)
		if message == nil {
			return append(rows, network.contents(request, width)...)
		}
	}
	switch {
	case message != nil:
		return append(rows, Find[*consolePane](p.deck).whole(message, width)...)
	case f.Kind == recordings.ProblemCall && call != nil && call.Reply != nil:
		return append(rows, replyRows(call.Step, width)...)
	}
	return append(rows, draw.Text.Paragraphs(f.Occurrence.Text, width)...)
}

// entries are a finding's request and message as the panes have them. Either may be nil.
func (p *problemsPane) entries(f timeline.Finding) (request *timeline.Request, message *timeline.Message) {
	seen := p.deck.Session.Run.Row(f.SeenCall)
	if f.Request != nil {
		request = &timeline.Request{Request: f.Request, Row: seen}
	}
	if f.Console != nil {
		message = &timeline.Message{Console: f.Console, Row: seen}
	}
	return request, message
}

// Open goes to the call, and opens the request or message.
func (p *problemsPane) Open() {
	d := p.deck
	f := p.selected()
	call := d.Session.Run.Row(f.Call)
	if call == nil {
		d.Flash.Note("That call is no longer on the screen. It is in its recording.")
		return
	}
	p.close()
	if !d.Session.Rows.Has(call) {
		d.Session.Rows.Search = ""
		d.Session.Rows.Agent = nil
	}
	d.Session.Selection.GoTo(call)
	switch request, message := p.entries(f); {
	case request != nil:
		d.Focus(Find[*Network](d))
		Find[*Network](d).open(request)
	case message != nil:
		d.Focus(Find[*consolePane](d))
		Find[*consolePane](d).open(message)
	default:
		d.Focus(Find[*callPane](d))
	}
}

func (p *problemsPane) close() { p.deck.overlay = nil }

// Copy returns the whole list.
func (p *problemsPane) Copy() []string {
	var lines []string
	for _, problem := range p.shown {
		lines = append(lines, fmt.Sprintf("step %d: %s", problem.Occurrences[0].Step, p.describe(&problem)))
	}
	return lines
}

func (p *problemsPane) Keys() []keys.Binding {
	some := func() bool { return len(p.shown) > 0 }
	repeated := func() bool { return some() && len(p.selected().Occurrences) > 1 }
	turn := func(key string) { p.occurrence += keys.Direction(key) }
	return keys.In(keys.Look, []keys.Binding{
		{Keys: "enter", Hint: "go to the call", When: some, Do: p.Open},
		{Keys: "h l left right", Shown: "h l", Hint: "other times", When: repeated, DoKey: turn},
		{Keys: "y", Hint: "copy all", When: some, Do: func() { p.deck.copyLines(p.Copy()) }},
		{Keys: "!", Do: p.close},
	})
}
