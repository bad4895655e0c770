package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// picker is a wish for an element, and says where the element goes.
type picker struct {
	agent  *Agent
	tab    *Tab
	prompt string
	// hold is the pick or the call to retarget, or zero if nobody asked.
	hold      int64
	retargets bool
}

// Picked is a picked element for programs.
type Picked struct {
	recordings.Element
	Tab  string `json:"tab"`
	HTML string `json:"html"`
}

// pickerOn returns the picker that is open on a tab, or nil. The lock is held.
func (s *steering) pickerOn(tab *Tab, waiting []gate.Ticket) *picker {
	if p := s.picker; p != nil && p.tab == tab {
		if p.hold == 0 || slices.ContainsFunc(waiting, func(t gate.Ticket) bool { return t.ID == p.hold }) {
			return p
		}
		s.picker = nil // its call has been decided some other way
		s.later(func(context.Context) { s.engine.logState() })
	}
	for _, t := range waiting {
		if q, ok := t.Data.(*question); ok && t.Kind == recordings.HoldPick && q.tab == tab && !s.gate.TakenOver() {
			return pickerOf(t, q)
		}
	}
	return nil
}

func pickerOf(t gate.Ticket, q *question) *picker {
	return &picker{agent: q.agent, tab: q.tab, prompt: t.Agent + " asks: " + ax.Clip(t.What, 300), hold: t.ID}
}

// setPicker changes the picker that the human has open.
func (s *steering) setPicker(change func(*picker) *picker) {
	s.mu.Lock()
	was := s.picker
	s.picker = change(was)
	changed := s.picker != was
	s.mu.Unlock()
	if changed {
		s.restage()
		s.engine.logState()
	}
}

func (s *steering) closePicker(p *picker) {
	s.setPicker(func(open *picker) *picker {
		if open != nil && open.hold == p.hold {
			return nil
		}
		return open
	})
}

func (s *steering) pickerFor(c recordings.Command) (*picker, error) {
	if c.Op == recordings.OpRetarget {
		q, err := s.amendable(c.Hold)
		if err != nil {
			return nil, err
		}
		if !q.aims || q.tab == nil {
			return nil, fmt.Errorf("%s has no target; edit its arguments instead", q.spec.Name)
		}
		return &picker{agent: q.agent, tab: q.tab, prompt: "Where should " + q.spec.Name + " go?", hold: c.Hold, retargets: true}, nil
	}
	if c.Hold == 0 {
		a, t, err := s.tabOf(c.Agent)
		if err != nil {
			return nil, err
		}
		return &picker{agent: a, tab: t, prompt: "Show " + a.Name + " something"}, nil
	}
	t, err := s.gate.Ticket(c.Hold)
	if err != nil {
		return nil, err
	}
	if t.Kind != recordings.HoldPick {
		return nil, fmt.Errorf("hold %d does not ask for a pick", c.Hold)
	}
	return pickerOf(t, t.Data.(*question)), nil
}

// pick takes the element that a command names, or opens the picker in Chrome.
func (s *steering) pick(ctx context.Context, c recordings.Command) (string, error) {
	p, err := s.pickerFor(c)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	if c.Target == "" {
		s.setPicker(func(*picker) *picker { return p })
		p.tab.showToHuman()
		return "", nil
	}
	e, err := p.tab.Peek(ctx, c.Target)
	if err != nil {
		return "", err
	}
	return "Picked " + e.InContext(), s.deliver(ctx, p, e)
}

// showToHuman brings the tab to the front, where there is one.
func (t *Tab) showToHuman() {
	if !t.Browser().Info.Headless {
		// Unlike Activate, this takes the keyboard from the address bar too.
		t.Send("Page.bringToFront", nil)
	}
}

func (s *steering) pickedInChrome(ctx context.Context, p *picker, g *page.Gesture) {
	if g.Tool == "unpick" {
		if p.hold != 0 && !p.retargets {
			// It may have been answered in the terminal meanwhile.
			_ = s.gate.Decide(p.hold, gate.Answer{Verdict: gate.Denied, Data: g, News: "The human cancelled the pick."})
		}
		s.closePicker(p)
		return
	}
	e, err := p.tab.Picked(ctx, g)
	if err == nil {
		err = s.deliver(ctx, p, e)
	}
	if err != nil {
		s.engine.Notify(p.agent.Name, "warning", "The pick was not taken: "+coded(err).Message)
	}
}

// deliver sends a picked element where its picker wants it.
func (s *steering) deliver(ctx context.Context, p *picker, e *page.Element) error {
	defer s.closePicker(p)
	if p.retargets {
		return s.gate.Decide(p.hold, gate.Answer{Verdict: gate.Retargeted, Text: label(e.Identity()), Data: e})
	}
	html, err := e.Markup(ctx)
	if err != nil {
		return err
	}
	e.Tell()
	result := Result{
		Text: describePick(p.tab, e, html), Subject: label(e.Identity()),
		Data: Picked{Element: Recorded("", e), Tab: p.tab.ID, HTML: html},
	}
	if p.hold != 0 {
		return s.gate.Decide(p.hold, gate.Answer{Verdict: gate.Picked, Text: result.Subject, News: result.Text, Data: result})
	}
	s.gate.Tell(p.agent.Name, result.Text)
	s.engine.Notify(p.agent.Name, "human", "picked "+result.Subject)
	return nil
}

func describePick(t *Tab, e *page.Element, html string) string {
	selector := e.Locator.CSS
	if len(e.Locator.Shadow) > 0 {
		selector += " (in the shadow root of " + strings.Join(e.Locator.Shadow, ", then ") + ")"
	}
	if len(e.Locator.Frames) > 0 {
		selector += " (in the frame " + strings.Join(e.Locator.Frames, ", then ") + ")"
	}
	return fmt.Sprintf("The human picked %s · %s\nselector: %s\nbox: %.0f,%.0f %.0f×%.0f\nhtml: %s",
		e.InContext(), t.ID, ax.Plain(selector), e.Box.X, e.Box.Y, e.Box.Width, e.Box.Height, ax.Plain(html))
}

// show highlights the element under the human's cursor in the terminal.
func (s *steering) show(ctx context.Context, c recordings.Command) error {
	var tab *page.Tab
	var highlight page.Highlight
	if c.Target != "" {
		_, t, err := s.tabOf(c.Agent)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, glanceLimit)
		defer cancel()
		e, err := t.Peek(ctx, c.Target)
		if err != nil {
			return err
		}
		tab, highlight = t.Tab, e.Highlight(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for t, st := range s.stages {
		if st.shown = (page.Highlight{}); t == tab {
			st.shown = highlight
		}
	}
	return nil
}

// AskHuman waits for the human's pick, answer or takeover, whichever the call's
// arguments ask for. The hold time bounds it, and not the call's timeout.
func (c *Call) AskHuman(what string, options []string) (Result, error) {
	s, ctx := c.engine.steering, c.ctx
	t := c.clearance.ticket(c.intent().Asks, ax.Plain(what))
	t.Options, t.Key, t.Data = options, t.Key+" "+t.Tab, &question{agent: c.Agent, tab: c.Tab}
	_, again := s.gate.Earlier(t)
	if tab := cmp.Or(c.Tab, c.Agent.Current()); tab != nil && t.Kind != recordings.HoldQuestion && !again {
		tab.showToHuman()
	}
	answer, err := s.gate.Wait(ctx, t)
	s.restage()
	if held, ok := errors.AsType[*fault.Error](err); ok && held.Code == fault.Held && c.Tab != nil {
		return Result{Text: "The picker is open in " + c.Tab.ID + "."}, err
	}
	switch data := answer.Data.(type) {
	case Result:
		return data, nil
	case *page.Gesture:
		return Result{}, fault.New(fault.Cancelled, "The human cancelled the pick.")
	}
	if err = cmp.Or(err, c.clearance.denial(answer)); err != nil {
		return Result{}, err
	}
	return Result{Text: "The human answered: " + ax.Plain(answer.Text), Data: map[string]string{"answer": answer.Text}}, nil
}
