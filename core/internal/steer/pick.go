package steer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// picker takes the elements that the human points at to whoever wants them.
type picker struct {
	*surroundings
	// changed is called, with nothing locked, when the human opens or closes the picker.
	changed  func()
	notebook *Notebook

	mu sync.Mutex
	// opened is the wish that the human opened the picker for, if any.
	opened *wish
	draft  draft
}

// wish is a wish for an element, and says where the element goes.
type wish struct {
	// seat is nil if the human opened the picker from Chrome, in a tab that nobody has.
	seat   *desk.Seat
	tab    *desk.OwnedTab
	prompt string
	// hold is the pick or the call to retarget, or zero if nobody asked.
	hold      int64
	retargets bool
}

// covers reports whether the wish can be met in a tab. One that nobody asked for can
// in any but another agent's.
func (w *wish) covers(t *desk.OwnedTab) bool {
	if w.tab == t || w.hold != 0 {
		return w.tab == t
	}
	owner := t.Owner()
	return owner == nil || owner == w.seat || owner.Options.Human
}

// Picked answers an agent's wish for an element. Programs get it as JSON.
type Picked struct {
	notes.Mark
	// More are the marks after the first.
	More    []notes.Mark `json:"more,omitempty"`
	Comment string       `json:"comment,omitempty"`
}

// Words implements reply.Fact.
func (p Picked) Words() string {
	facts := []reply.Fact{p.Mark}
	for _, m := range p.More {
		facts = append(facts, m)
	}
	if p.Comment != "" {
		facts = append(facts, reply.Message(p.Comment))
	}
	return strings.Join(reply.Words(facts), "\n")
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
	if w := p.opened; w != nil && w.covers(tab) {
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
		p.discard()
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
		return unaskedWish(seat, t), nil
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

func unaskedWish(seat *desk.Seat, t *desk.OwnedTab) *wish {
	if seat == nil || seat.Options.Human {
		return &wish{seat: seat, tab: t, prompt: "Make a note"}
	}
	return &wish{seat: seat, tab: t, prompt: "Show " + seat.Name + " something"}
}

// draftFor returns a copy of the draft, which is empty if it was begun for another wish.
func (p *picker) draftFor(w *wish) draft {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.draft.hold != w.hold {
		return draft{hold: w.hold}
	}
	return p.draft
}

// edit changes the draft for a wish.
func (p *picker) edit(w *wish, change func(*draft)) {
	p.mu.Lock()
	before := len(p.draft.marks)
	if p.draft.hold != w.hold {
		p.draft = draft{hold: w.hold}
	}
	change(&p.draft)
	marksChanged := len(p.draft.marks) != before
	p.mu.Unlock()
	if marksChanged {
		p.notebook.publish()
	}
}

func (p *picker) discard() { p.edit(&wish{}, func(d *draft) { *d = draft{} }) }

func (p *picker) marks() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.draft.subjects()
}

// command marks or sends what a command names, or opens the picker in Chrome.
func (p *picker) command(ctx context.Context, c recordings.Command) (string, error) {
	w, err := p.wishFor(c)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	switch {
	case c.Op == recordings.OpSendMarks && (len(p.draftFor(w).marks) > 0 || pointsAtNothing(c)):
		return p.send(w, c.Text, c.To)
	case c.Op == recordings.OpMark && pointsAtNothing(c):
		return "", errors.New("there is nothing to mark")
	case pointsAtNothing(c):
		p.reachStrayTabs(ctx, w)
		p.open(w)
		return "", nil
	}
	at, err := pointedBy(ctx, w.tab, c)
	if err != nil {
		return "", err
	}
	if c.Op == recordings.OpMark {
		return p.toggle(ctx, w, at)
	}
	outcome, err := p.pick(ctx, w, at, c.Text, c.To)
	if outcome != "" {
		outcome = ". " + outcome
	}
	return "Picked " + at.element.InContext() + outcome, err
}

// reachStrayTabs lets the picker work in tabs that the human opened in Chrome. Of
// their everyday browser it touches only the tab in front.
func (p *picker) reachStrayTabs(ctx context.Context, w *wish) {
	b := w.tab.Browser()
	if w.hold != 0 || b.Info.Headless {
		return
	}
	tabs := b.Tabs()
	if b.IsUsers() {
		tabs = []*page.Tab{b.FocusedTab(ctx)}
	}
	for _, t := range tabs {
		if t != nil && !t.InUse() && t.Origin() != "" {
			_ = t.Use(ctx) // then the picker is not in that tab
		}
	}
}

// toggle marks something, or takes its mark away.
func (p *picker) toggle(ctx context.Context, w *wish, at pointed) (string, error) {
	var unmarked bool
	p.edit(w, func(d *draft) { unmarked = d.unmark(at) })
	if unmarked {
		return "Unmarked.", nil
	}
	m, err := p.mark(ctx, at, w.hold == 0)
	if err == nil {
		p.edit(w, func(d *draft) { err = d.add(m) })
	}
	return "Marked " + m.Subject(), err
}

// pick sends something at once, with whatever has been marked.
func (p *picker) pick(ctx context.Context, w *wish, at pointed, comment, to string) (string, error) {
	if w.retargets {
		defer p.closeFor(w)
		return "", p.gate.Decide(w.hold, gate.Answer{Verdict: gate.Retargeted, Text: reply.Element(at.element.Identity()), Data: at.element})
	}
	if !slices.ContainsFunc(p.draftFor(w).marks, func(m marked) bool { return m.at.isSame(at) }) {
		if _, err := p.toggle(ctx, w, at); err != nil {
			return "", err
		}
	}
	return p.send(w, comment, to)
}

// send gives the draft to the agent that asked for it, or makes a note of it. If that
// fails, the draft stays.
func (p *picker) send(w *wish, comment, to string) (outcome string, err error) {
	d := p.draftFor(w)
	comment = cmp.Or(comment, strings.TrimSpace(string(d.comment)))
	marks, jpeg := d.contents()
	switch {
	case len(marks) == 0 && (w.hold != 0 || comment == ""):
		return "", errors.New("nothing is marked")
	case w.hold != 0:
		for _, m := range d.marks {
			m.at.element.Tell()
		}
		picked := Picked{Mark: marks[0], More: marks[1:], Comment: comment}
		err = p.gate.Decide(w.hold, gate.Answer{Verdict: gate.Picked, Text: picked.Subject(), News: picked.Words(), Data: picked})
	default:
		note := notes.Note{Note: recordings.Note{Comment: comment, To: to}, Marks: marks}
		note.URL = p.log.Redactor().URL(w.tab.Status().URL)
		seat := w.seat
		if len(marks) > 0 {
			note.URL = marks[0].URL
			seat = cmp.Or(d.marks[0].at.tab.Owner(), seat)
		}
		outcome, err = p.notebook.add(note, jpeg, seat)
	}
	if err == nil {
		p.discard()
		p.closeFor(w)
	}
	return outcome, err
}

func (p *picker) cancel(w *wish) {
	if w.hold != 0 && !w.retargets {
		// It may have been answered in the terminal meanwhile.
		_ = p.gate.Decide(w.hold, gate.Answer{Verdict: gate.Denied, Data: PickCancelled{}, News: "The human cancelled the pick."})
	}
	p.discard()
	p.closeFor(w)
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
