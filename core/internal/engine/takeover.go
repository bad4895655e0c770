package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// toldSteps is how many of the human's last steps an agent is told.
const toldSteps = 30

func (s *steering) takeOver() error {
	if !s.gate.SetTakeover(true) {
		return errors.New("you have the browser already")
	}
	// A call that is still watching the page would see what the human types.
	for _, c := range s.engine.runningCalls() {
		if cause := c.clearance.interruption.Load(); cause != nil {
			c.stop(cause)
		}
	}
	s.engine.Notify("", "human", "took over the browser")
	return nil
}

func (s *steering) handBack(ctx context.Context) error {
	if !s.gate.TakenOver() {
		return errors.New("you have not taken over")
	}
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	steps := s.steps
	s.steps = map[string][]string{}
	s.mu.Unlock()
	s.engine.Notify("", "human", "handed the browser back")
	answers := map[int64]string{}
	for _, a := range s.engine.Agents() {
		summary := s.summary(a, steps[a.Name])
		asked := s.waitingFor(recordings.HoldTakeover, a.Name)
		for _, t := range asked {
			answers[t.ID] = summary
		}
		if len(asked) == 0 && a.Current() != nil {
			s.gate.Tell(a.Name, summary)
		}
	}
	s.gate.SetTakeover(false)
	for id, summary := range answers {
		// Its agent may have given up meanwhile.
		_ = s.gate.Decide(id, gate.Answer{
			Verdict: gate.Answered, Text: "handed back", News: summary, Data: Result{Text: summary, View: PageView},
		})
	}
	return nil
}

// catchUp returns once all that the human has done is logged.
func (s *steering) catchUp(ctx context.Context) error {
	s.start()
	done := make(chan struct{})
	s.mu.Lock()
	for _, st := range s.stages {
		s.finishTyping(st)
	}
	s.later(func(context.Context) { close(done) })
	s.mu.Unlock()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-s.engine.ctx.Done():
		return context.Cause(s.engine.ctx)
	}
}

func (s *steering) summary(a *Agent, steps []string) string {
	lines := []string{"The human took over and has handed back. Their steps:"}
	if len(steps) == 0 {
		lines[0] = "The human took over and has handed back, with no steps in your tabs."
	}
	if skipped := len(steps) - toldSteps; skipped > 0 {
		lines, steps = append(lines, fmt.Sprintf("  … %d earlier", skipped)), steps[skipped:]
	}
	for _, step := range steps {
		lines = append(lines, "  "+step)
	}
	if t := a.Current(); t != nil {
		status := t.Status()
		lines = append(lines, "Now at "+(&Call{engine: s.engine, Tab: t}).Header(status.Title, status.URL)+". What you saw before may have changed.")
	}
	return strings.Join(lines, "\n")
}

func (s *steering) noteStep(agent, step string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps[agent] = append(s.steps[agent], ax.Plain(ax.Clip(step, 300)))
}

// follow takes a step that the human made in Chrome. It runs on the CDP reader
// with the lock held, like the next three.
func (s *steering) follow(st *stage, g *page.Gesture) {
	if was := st.typing; was != nil && (g.Tool != "type" || g.Done || g.Element.Doc != was.Element.Doc || g.Element.Key != was.Element.Key) {
		s.finishTyping(st)
	}
	if g.Tool != "type" {
		s.step(st.tab, g)
	} else if !g.Done {
		st.typing = g
	}
}

func (s *steering) finishTyping(st *stage) {
	g := st.typing
	if g == nil {
		return
	}
	if st.typing = nil; g.Element.Secret != "" && g.Text != "" {
		g.Text = s.engine.Log.Redactor().LearnAs(g.Element.Secret, g.Text, g.Element.Params...)
	}
	s.step(st.tab, g)
}

// hideTyping keeps a secret out of what the page sends or logs as it is typed.
func (s *steering) hideTyping(st *stage) {
	if g := st.typing; g != nil && g.Element.Secret != "" && g.Text != "" {
		s.engine.Log.Redactor().Learn(strings.ToUpper(g.Element.Secret), g.Text, g.Element.Params...)
	}
}

// step numbers a gesture as a call at once, so that the requests that it causes
// are logged under it, and leaves the rest to the worker.
func (s *steering) step(t *Tab, g *page.Gesture) {
	a := t.Owner()
	if a == nil {
		return
	}
	c := &Call{ID: s.engine.lastCall.Add(1), Agent: a, Tab: t, engine: s.engine}
	t.lastCall.Store(c.ID)
	target := recordings.Target{Acts: true, URL: t.Status().URL}
	args, subject, detail := map[string]any{}, "", ""
	if e := g.Element; e != nil {
		args["target"], subject = e.Locator.CSS, label(e.Identity())
	}
	switch g.Tool {
	case "click":
		target.Risk = string(gate.RiskOfPress(g.Element.Role, g.Element.Name, ""))
	case "type":
		args["text"], detail = g.Text, " with "+ax.Quote(ax.Clip(g.Text, 100))
	case "select_option":
		args["values"], detail = g.Values, " with "+ax.Quote(strings.Join(g.Values, ", "))
	case "press_key":
		if args["key"] = g.Text; g.Element != nil && g.Text == "Enter" {
			target.Risk = string(gate.RiskOfForm(gate.Form{Button: g.Element.Submit}))
		}
		subject = strings.TrimSuffix(g.Text+" in "+subject, " in ")
	case "navigate":
		subject = g.Text
		args["url"] = subject
	}
	target.Args, _ = json.Marshal(args)
	c.Emit(recordings.Event{Kind: recordings.KindCall, Invocation: &recordings.Invocation{Tool: g.Tool, Args: target.Args, Human: true}})
	s.later(func(ctx context.Context) {
		if e := g.Element; e != nil {
			// The step may have taken its page away; its own locator is known anyway.
			_, _ = t.Documents(ctx)
			_ = e.Doc.Complete(ctx, e)
			target.Elements = []recordings.Element{Recorded("target", e)}
		}
		step := g.Tool + " " + cmp.Or(subject, "the page") + detail
		c.Emit(recordings.Event{Kind: recordings.KindTarget, Target: &target})
		c.Emit(recordings.Event{Kind: recordings.KindReply, Reply: &recordings.Reply{Text: "The human, in Chrome: " + step, Subject: subject}})
		s.noteStep(a.Name, step)
		if t.lastCall.Load() == c.ID {
			_ = s.look(ctx, a, t) // a page that is busy has no picture
		}
		s.engine.Log.Flush(a.Name)
	})
}
