package app

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// A new card ignores its keys until the keyboard has been quiet for grace, or
// for at most longestGrace: they were meant for something else.
const (
	grace        = 350 * time.Millisecond
	longestGrace = 1500 * time.Millisecond
)

// gate is the screen's side of the calls that wait.
type gate struct {
	// shown is the card that the user has had the chance to read.
	shown cardKey
	// rung is the latest hold that the bell has rung for.
	rung    int64
	guarded bool
	since   time.Time
	serial  int
	picker  *picker
	// lit is the element that Chrome has been told to highlight.
	lit recordings.Command
}

type cardKey struct {
	id   int64
	what string
}

// waiting lists the holds that need a decision, which a pause does not.
func (m *Model) waiting() []*fold.Hold {
	if !m.home.live() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.home.run.Holds), func(h *fold.Hold) bool { return h.Kind == recordings.HoldPaused })
}

// card is the hold at the front of the queue.
func (m *Model) card() *fold.Hold {
	if !m.s.live() {
		return nil
	}
	waiting := m.waiting()
	if m.s.run.State.Takeover {
		waiting = slices.DeleteFunc(waiting, func(h *fold.Hold) bool { return h.Kind != recordings.HoldTakeover })
	} else if len(waiting) == 0 {
		waiting = m.s.run.Holds
	}
	if len(waiting) == 0 {
		return nil
	}
	return waiting[0]
}

// watchGate reacts to holds that have come or gone.
func (m *Model) watchGate() {
	g := &m.gate
	if waiting := m.waiting(); len(waiting) > 0 && waiting[len(waiting)-1].ID > g.rung {
		g.rung = waiting[len(waiting)-1].ID
		m.run(tea.Raw("\a"))
	}
	m.watchPicker()
	card := m.card()
	switch {
	case card == nil || card.Kind == recordings.HoldPaused:
		g.shown, g.guarded = cardKey{}, false
	case m.overlay != nil || m.prompt != nil:
		// The card is hidden or has no keys, so its grace has yet to begin.
	case g.shown != cardKey{card.ID, card.What}:
		g.shown, g.since = cardKey{card.ID, card.What}, m.clock()
		m.guard()
		if card.Kind == recordings.HoldPick && g.picker == nil {
			m.pick()
		}
	}
}

func (m *Model) guard() {
	g := &m.gate
	g.guarded = true
	g.serial++
	serial := g.serial
	m.later(grace, func() { g.guarded = g.guarded && g.serial != serial })
}

// absorb reports whether a card's key came too early to be meant for it.
func (m *Model) absorb() bool {
	if m.gate.guarded && m.clock().Sub(m.gate.since) < longestGrace-grace {
		m.guard()
	}
	return m.gate.guarded
}

// cardView frames what waits for the human, or what the human is in the middle of.
func (m *Model) cardView(width, height int) []draw.Line {
	if !m.s.live() {
		return nil
	}
	box := draw.Box{Ink: draw.Warn}
	var rows []draw.Line
	switch card := m.card(); {
	case m.s.run.State.Takeover:
		box.Ink, box.Title = draw.Human, draw.Line{(draw.Human | draw.Bold).S("» You have the browser")}
		if card != nil {
			rows = []draw.Line{{draw.Bold.S(card.What)}}
		}
		rows = append(rows, draw.Text.Paragraphs("Agents wait and see nothing. Work in Chrome, or in the Page pane (2).", width-4)...)
	case m.gate.picker != nil && m.gate.picker.hold == nil:
		box.Ink = draw.Human
		box.Title = draw.Line{(draw.Human | draw.Bold).S("» Pick an element for " + m.gate.picker.agent.Name)}
		rows = draw.Text.Paragraphs("Click it in Chrome, or choose it in the Page pane.", width-4)
	case card != nil:
		box.Title, rows = panes.Card(card, width-4, height-2)
		if card.Kind == recordings.HoldApproval && m.gate.picker != nil {
			box.Title = draw.Line{(draw.Warn | draw.Bold).S("◆ Pick another target, here or in Chrome, for")}
		}
		var queue, age draw.Line
		if n := len(m.s.run.Holds); n > 1 {
			queue = draw.Line{draw.Warn.F("%d more waiting", n-1)}
		}
		if waited := m.clock().Sub(card.Since); waited >= time.Second {
			age = draw.Line{draw.Dim.S(draw.Duration(waited.Truncate(time.Second)))}
		}
		box.Note = draw.Join(draw.Faint.S(" · "), queue, age)
	default:
		return nil
	}
	// The keys appear when they begin to work.
	for _, b := range m.active() {
		if b.group == groupCard && b.hint != "" && !m.gate.guarded && m.prompt == nil {
			box.Keys = draw.Join(draw.Gap(3), box.Keys, draw.Line{(box.Ink | draw.Bold).S(b.label()), draw.Text.S(" " + b.hint)})
		}
	}
	return box.Draw(draw.Indent(rows, 1), width, len(rows)+2)
}
