package app

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// tourPatience is how long the demo's agent waits for a user who presses nothing.
const tourPatience = 15 * time.Second

// tour is the little that the demo's hints cannot read off the run and the screen.
type tour struct {
	// goOn is closed to let the agent continue after its failed request.
	goOn chan struct{}
	// opened is true once the user has opened that request, and cued once goOn is closed.
	opened, cued bool
	// idleSince is the later of the last key and the start of the agent's wait.
	idleSince time.Time
	// ended is true once the script is over, and err says why if that was early.
	ended bool
	err   error
}

// stage is a part of the tour.
type stage int

const (
	watchStage stage = iota
	findStage
	decideStage
	pickStage
	replayStage
	doneStage
)

func (s stage) String() string {
	return [...]string{"watch", "find", "decide", "pick", "replay", "connect"}[s]
}

func (m *Model) startTour() {
	if m.config.Tour == nil {
		return
	}
	t, play := &tour{goOn: make(chan struct{})}, m.config.Tour
	m.tour = t
	m.spawn(func(ctx context.Context) result {
		err := play(ctx, t.goOn)
		return func() { t.ended, t.err = true, err }
	})
}

// scripted is the latest call of the demo's agent of which is holds, or nil.
func (m *Model) scripted(is func(*fold.Row) bool) *fold.Row {
	run := m.home.run
	for _, r := range slices.Backward(run.Rows) {
		if isCall(r) && r.Agent == run.Agents[0] && !r.Invocation.Human && is(r) {
			return r
		}
	}
	return nil
}

func is500(q *fold.Request) bool { return q.Status == http.StatusInternalServerError }

func caused500(r *fold.Row) bool { return slices.ContainsFunc(r.Requests, is500) }

// isDelete goes by the agent's reason, which outlasts an edit or a new target.
func isDelete(r *fold.Row) bool { return strings.HasPrefix(r.Invocation.Why, "Beta") }

func isPick(r *fold.Row) bool { return r.Invocation.Tool == "pick_element" }

func (m *Model) stage() stage {
	t, failed := m.tour, m.scripted(caused500)
	switch {
	case t.ended && (m.reruns.ended > 0 && m.reruns.steps == 0 || m.home.run.State.Recording != "on" || m.home.run.Latest == nil):
		return doneStage
	case t.ended:
		return replayStage
	case m.scripted(isPick) != nil:
		return pickStage
	case t.cued || m.scripted(isDelete) != nil:
		return decideStage
	case failed != nil && m.scripted(func(r *fold.Row) bool { return r.ID > failed.ID && r.Reply != nil }) != nil:
		return findStage
	}
	return watchStage
}

// watchTour lets the agent go on once the user has seen the 500, or is not looking for it.
func (m *Model) watchTour() {
	t := m.tour
	if t == nil || m.stage() != findStage {
		return
	}
	if t.idleSince.IsZero() {
		t.idleSince = m.clock()
	}
	reading := m.home.request != nil && is500(m.home.request)
	if t.opened = t.opened || reading; reading || !t.opened && m.patienceLeft() > 0 {
		return
	}
	t.cued = true
	close(t.goOn)
	if m.s == m.home && m.prompt == nil && m.handled() == nil {
		m.s.setFocus(callsPane)
		m.s.tabs, m.s.follow = []pane{callPane}, true
	}
}

// stir notes that the user is there.
func (t *tour) stir(now time.Time) {
	if t != nil && !t.idleSince.IsZero() {
		t.idleSince = now
	}
}

// counting is true while the agent's wait can run out.
func (t *tour) counting() bool {
	return t != nil && !t.idleSince.IsZero() && !t.opened && !t.cued && !t.ended
}

func (m *Model) patienceLeft() time.Duration { return tourPatience - m.clock().Sub(m.tour.idleSince) }

// tourView is a band that says what is going on, and under that which key to press.
func (m *Model) tourView(width int) []draw.Line {
	if m.tour == nil {
		return nil
	}
	const margin = 11
	at := m.stage()
	why, do := m.advice(at)
	rows := append(keyed(why, draw.Text).Wrap(width-margin, 0), keyed(do, draw.Bold).Wrap(width-margin, 0)...)
	labels := []draw.Line{{(draw.Accent | draw.Bold).F(" Tour %d/%d", at+1, doneStage)}, {draw.Accent.S(" " + at.String())}}
	if at == doneStage {
		labels[0] = draw.Line{(draw.Good | draw.Bold).S(" Tour ✓")}
	}
	notes := make([]draw.Line, len(rows))
	for s := watchStage; s < doneStage && width >= 130; s++ {
		mark := draw.Dim.S("○ " + s.String())
		if s < at {
			mark = draw.Good.S("● " + s.String())
		} else if s == at {
			mark = (draw.Accent | draw.Bold).S("▸ " + s.String())
		}
		notes[0] = notes[0].Add(mark, draw.Gap(2))
	}
	if left := m.patienceLeft(); m.tour.counting() && left <= tourPatience*2/3 {
		notes[len(rows)-1] = draw.Line{draw.Dim.F("goes on in %s  ", draw.Duration(max(left.Round(time.Second), time.Second)))}
	}
	for i, label := range draw.Block(labels, margin, len(rows)) {
		if rows[i] = label.Add(rows[i]...); rows[i].Width()+notes[i].Width() >= width {
			notes[i] = nil
		}
		rows[i] = draw.Spread(rows[i], notes[i], width).With(draw.Marked)
	}
	return rows
}

// keyed draws text in which keys stand between backticks.
func keyed(text string, ink draw.Ink) (line draw.Line) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			line = append(line, (draw.Accent | draw.Badge | draw.Bold).S(" "+part+" "))
		} else {
			line = append(line, ink.S(part))
		}
	}
	return line
}
