// Package tour guides the user through the run of the demo's scripted agent.
package tour

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/steer"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Patience is how long the demo's agent waits for a user who presses nothing.
const Patience = 15 * time.Second

// Script plays the demo's agent. It waits for goOn after its failed request.
type Script func(ctx context.Context, goOn <-chan struct{}) error

// Tour keeps the little that its hints cannot read off the run and the screen.
// A nil Tour shows nothing.
type Tour struct {
	// Ended is true once the script is over.
	Ended bool
	// GoOn is closed to let the agent continue after its failed request.
	GoOn chan struct{}

	decks    *panes.Decks
	steering *steer.Steering
	// opened is true once the user has opened that request, and cued once GoOn is closed.
	opened, cued bool
	// idleSince is the later of the last key and the start of the agent's wait.
	idleSince time.Time
	// err says why the script ended early, if it did.
	err error
}

// stage is a part of the tour.
type stage int

const (
	watchStage stage = iota
	debugStage
	decideStage
	noteStage
	flowStage
	doneStage
)

func (s stage) String() string {
	return [...]string{"watch", "debug", "decide", "note", "flow", "connect"}[s]
}

// New makes a tour whose script has not started.
func New(decks *panes.Decks, steering *steer.Steering) *Tour {
	decks.Touring = true
	return &Tour{GoOn: make(chan struct{}), decks: decks, steering: steering}
}

// Play runs the script in the background.
func (t *Tour) Play(script Script) {
	t.decks.Loop.Go(func(ctx context.Context) loop.Result {
		err := script(ctx, t.GoOn)
		return func() {
			t.Ended = true
			t.err = err
		}
	})
}

// Done is true once the tour has nothing more to show.
func (t *Tour) Done() bool { return t != nil && t.stage() == doneStage }

// scripted is the latest call of the demo's agent that is wanted, or nil.
func (t *Tour) scripted(wanted func(*timeline.Row) bool) *timeline.Row {
	run := t.decks.Home.Session.Run
	for _, row := range slices.Backward(run.Rows) {
		if row.IsCall() && row.Agent == run.Agents[0] && !row.Human && wanted(row) {
			return row
		}
	}
	return nil
}

func is500(q *timeline.Request) bool { return q != nil && q.Status == http.StatusInternalServerError }

func caused500(row *timeline.Row) bool { return slices.ContainsFunc(row.Requests, is500) }

// isDelete goes by the agent's reason, which outlasts an edit or a new target.
func isDelete(row *timeline.Row) bool { return strings.HasPrefix(row.Why, "Beta") }

func isAboutNotes(row *timeline.Row) bool { return row.Tool == "notes" }

// noteIsOver is true of the reply that resolves the note, and of a wait for it that was stopped.
func noteIsOver(row *timeline.Row) bool {
	return isAboutNotes(row) && row.Reply != nil && (row.Failed() || strings.HasPrefix(row.Reply.Subject, "resolve"))
}

// replayer is the latest replay's agent, or nil.
func (t *Tour) replayer() *timeline.Agent {
	for _, agent := range slices.Backward(t.decks.Home.Session.Run.Agents) {
		if agent.Run.Via == "replay" {
			return agent
		}
	}
	return nil
}

func (t *Tour) stage() stage {
	failed := t.scripted(caused500)
	switch {
	case t.Ended:
		return doneStage
	case t.scripted(noteIsOver) != nil:
		return flowStage
	case t.scripted(isAboutNotes) != nil:
		return noteStage
	case t.cued || t.scripted(isDelete) != nil:
		return decideStage
	case failed != nil && t.scripted(func(row *timeline.Row) bool { return row.ID > failed.ID && row.Reply != nil }) != nil:
		return debugStage
	}
	return watchStage
}

// openRequest is the request whose detail is open, or nil.
func (t *Tour) openRequest() *timeline.Request {
	request, _ := t.decks.Home.Opened().(*timeline.Request)
	return request
}

// Watch lets the agent go on once the user has seen the 500, or is not looking for it.
func (t *Tour) Watch() {
	if t == nil || t.stage() != debugStage {
		return
	}
	if t.idleSince.IsZero() {
		t.idleSince = t.decks.Loop.Now()
	}
	if is500(t.openRequest()) {
		t.opened = true
		return
	}
	if !t.opened && t.patienceLeft() > 0 {
		return
	}
	t.cued = true
	close(t.GoOn)
	home := t.decks.Home
	if t.decks.AtHome() && !t.decks.Prompts.Open() && t.steering.Working() == nil {
		home.Rearrange(home.FirstArrangement())
		home.Session.Selection.Follow = true
	}
}

// NoteActivity says that the user is there.
func (t *Tour) NoteActivity() {
	if t != nil && !t.idleSince.IsZero() {
		t.idleSince = t.decks.Loop.Now()
	}
}

// Counting is true while the agent's wait can run out.
func (t *Tour) Counting() bool {
	if t == nil || t.idleSince.IsZero() {
		return false
	}
	return !t.opened && !t.cued && !t.Ended
}

func (t *Tour) patienceLeft() time.Duration { return Patience - t.decks.Loop.Now().Sub(t.idleSince) }

// Band says what is going on, and under that which key to press.
func (t *Tour) Band(width int) []draw.Line {
	if t == nil {
		return nil
	}
	const margin = 11
	at := t.stage()
	why, do := t.advice(at)
	rows := append(withKeys(why, draw.Text).Wrap(width-margin, 0), withKeys(do, draw.Bold).Wrap(width-margin, 0)...)
	labels := []draw.Line{(draw.Accent | draw.Bold).Linef(" Tour %d/%d", at+1, doneStage), draw.Accent.Line(" " + at.String())}
	if at == doneStage {
		labels[0] = (draw.Good | draw.Bold).Line(" Tour ✓")
	}
	notes := make([]draw.Line, len(rows))
	if width >= 130 {
		notes[0] = progress(at)
	}
	if t.Counting() && t.patienceLeft() <= Patience*2/3 {
		left := max(t.patienceLeft().Round(time.Second), time.Second)
		notes[len(rows)-1] = draw.Dim.Linef("goes on in %s  ", draw.Duration(left))
	}
	for i, label := range draw.Fill(labels, margin, len(rows)) {
		row := label.Add(rows[i]...)
		if row.Width()+notes[i].Width() >= width {
			notes[i] = nil
		}
		rows[i] = draw.Spread(row, notes[i], width).With(draw.Marked)
	}
	return rows
}

func progress(at stage) draw.Line {
	var line draw.Line
	for s := range doneStage {
		mark := draw.Dim.Span("○ " + s.String())
		if s < at {
			mark = draw.Good.Span("● " + s.String())
		} else if s == at {
			mark = (draw.Accent | draw.Bold).Span("▸ " + s.String())
		}
		line = line.Add(mark, draw.Gap(2))
	}
	return line
}

// withKeys draws text in which keys stand between backticks.
func withKeys(text string, ink draw.Ink) draw.Line {
	var line draw.Line
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			line = append(line, (draw.Accent | draw.Badge | draw.Bold).Span(" "+part+" "))
		} else {
			line = append(line, ink.Span(part))
		}
	}
	return line
}
