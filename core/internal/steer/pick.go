package steer

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// picker takes the elements that the human points at to whoever wants them.
type picker struct {
	*surroundings
	// changed is called, with nothing locked, when the human opens or closes the picker.
	changed func()

	mu sync.Mutex
	// opened is the wish that the human opened the picker for, if any.
	opened *wish
}

// wish is a wish for an element, and says where the element goes.
type wish struct {
	seat   *desk.Seat
	tab    *desk.OwnedTab
	prompt string
	// hold is the pick or the call to retarget, or zero if nobody asked.
	hold      int64
	retargets bool
}

// Picked is an element that the human picked. Programs get it as JSON.
type Picked struct {
	recordings.Element
	Tab  string `json:"tab"`
	HTML string `json:"html"`

	line string
}

// Subject is the element for a timeline.
func (p Picked) Subject() string {
	return reply.Element(ax.Identity{Role: p.Role, Name: p.Name, Context: p.Context})
}

// Words implements reply.Fact.
func (p Picked) Words() string {
	return reply.Picked{Line: p.line, Tab: p.Tab, Locator: p.Locator, Box: p.Box, HTML: p.HTML}.Words()
}

// PickCancelled is the Data of the answer to a pick that the human cancelled in Chrome.
type PickCancelled struct{}

func wishOf(t gate.Ticket, q *Question) *wish {
	return &wish{seat: q.Seat, tab: q.Tab, prompt: t.Agent + " asks: " + ax.Clip(t.What, 300), hold: t.ID}
}

// wishOn returns the wish that the picker is open for on a tab, or nil.
func (p *picker) wishOn(tab *desk.OwnedTab, waiting []gate.Ticket) *wish {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.opened; w != nil && w.tab == tab {
		if w.hold == 0 || slices.ContainsFunc(waiting, func(t gate.Ticket) bool { return t.ID == w.hold }) {
			return w
		}
		p.opened = nil // its call has been decided some other way
		p.worker.do(func(context.Context) { p.workbench.LogState() })
	}
	for _, t := range waiting {
		q, ok := t.Data.(*Question)
		if ok && t.Kind == recordings.HoldPick && q.Tab == tab && !p.gate.TakenOver() {
			return wishOf(t, q)
		}
	}
	return nil
}

func (p *picker) isOpen() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.opened != nil
}

func (p *picker) open(w *wish) {
	p.mu.Lock()
	p.opened = w
	p.mu.Unlock()
	p.announce()
	bringToFront(w.tab)
}

func (p *picker) closeIf(isOver func(*wish) bool) {
	p.mu.Lock()
	closes := p.opened != nil && isOver(p.opened)
	if closes {
		p.opened = nil
	}
	p.mu.Unlock()
	if closes {
		p.announce()
	}
}

func (p *picker) closeFor(w *wish) {
	p.closeIf(func(opened *wish) bool { return opened.hold == w.hold })
}

func (p *picker) announce() {
	p.changed()
	p.workbench.LogState()
}

// wishFor finds out what a pick or retarget command is for.
func (p *picker) wishFor(c recordings.Command) (*wish, error) {
	if c.Op == recordings.OpRetarget {
		q, err := p.amendable(c.Hold)
		if err != nil {
			return nil, err
		}
		if !q.Aims || q.Tab == nil {
			return nil, fmt.Errorf("%s has no target; edit its arguments instead", q.Tool)
		}
		return &wish{seat: q.Seat, tab: q.Tab, prompt: "Where should " + q.Tool + " go?", hold: c.Hold, retargets: true}, nil
	}
	if c.Hold == 0 {
		seat, t, err := p.tabOf(c.Agent)
		if err != nil {
			return nil, err
		}
		return &wish{seat: seat, tab: t, prompt: "Show " + seat.Name + " something"}, nil
	}
	t, err := p.gate.Ticket(c.Hold)
	if err != nil {
		return nil, err
	}
	if t.Kind != recordings.HoldPick {
		return nil, fmt.Errorf("hold %d does not ask for a pick", c.Hold)
	}
	return wishOf(t, t.Data.(*Question)), nil
}

// command takes the element that a command names, or opens the picker in Chrome.
func (p *picker) command(ctx context.Context, c recordings.Command) (string, error) {
	w, err := p.wishFor(c)
	if err != nil {
		return "", err
	}
	if c.Target == "" {
		p.open(w)
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	e, err := w.tab.Peek(ctx, c.Target)
	if err != nil {
		return "", err
	}
	return "Picked " + e.InContext(), p.deliver(ctx, w, e)
}

// gestured takes a click or an Escape in Chrome's picker, on the CDP reader.
func (p *picker) gestured(tab *desk.OwnedTab, g *page.Gesture) {
	w := p.wishOn(tab, p.gate.Waiting())
	if w == nil {
		return
	}
	if g.Tool == "unpick" {
		p.worker.do(func(context.Context) { p.cancel(w) })
		return
	}
	p.worker.do(func(ctx context.Context) {
		e, err := tab.Picked(ctx, g)
		if err == nil {
			err = p.deliver(ctx, w, e)
		}
		if err != nil {
			p.workbench.Notify(w.seat.Name, "warning", "The pick was not taken: "+ax.Plain(fault.MessageOf(problem.Translate(err))))
		}
	})
}

func (p *picker) cancel(w *wish) {
	if w.hold != 0 && !w.retargets {
		// It may have been answered in the terminal meanwhile.
		_ = p.gate.Decide(w.hold, gate.Answer{Verdict: gate.Denied, Data: PickCancelled{}, News: "The human cancelled the pick."})
	}
	p.closeFor(w)
}

// deliver sends a picked element where it is wanted.
func (p *picker) deliver(ctx context.Context, w *wish, e *page.Element) error {
	defer p.closeFor(w)
	if w.retargets {
		return p.gate.Decide(w.hold, gate.Answer{Verdict: gate.Retargeted, Text: reply.Element(e.Identity()), Data: e})
	}
	html, err := e.Markup(ctx)
	if err != nil {
		return err
	}
	e.Tell()
	picked := Picked{Element: journal.Element("", e), Tab: w.tab.ID, HTML: html, line: e.InContext()}
	if w.hold != 0 {
		return p.gate.Decide(w.hold, gate.Answer{Verdict: gate.Picked, Text: picked.Subject(), News: picked.Words(), Data: picked})
	}
	p.gate.Tell(w.seat.Name, picked.Words())
	p.workbench.Notify(w.seat.Name, "human", "picked "+picked.Subject())
	return nil
}

// Ask puts a pick, a question or a takeover to the human and waits for the answer.
// The tab, which may be nil, is the one that they would need to see.
func (s *Steering) Ask(ctx context.Context, t gate.Ticket, tab *desk.OwnedTab) (gate.Answer, error) {
	_, askedBefore := s.gate.Earlier(t)
	if tab != nil && t.Kind != recordings.HoldQuestion && !askedBefore {
		bringToFront(tab)
	}
	defer s.windows.refresh()
	return s.gate.Wait(ctx, t)
}
