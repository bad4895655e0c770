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

// Do carries out one of the human's commands.
func (e *Engine) Do(ctx context.Context, c recordings.Command) (string, error) {
	if e.ctx.Err() != nil {
		return "", errors.New("the workbench is closed")
	}
	c.Text = strings.TrimSpace(c.Text)
	line, err := e.steering.do(ctx, c)
	e.steering.restage()
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		err = errors.New(failure.Message)
	}
	if err != nil {
		return "", err
	}
	return e.Log.Redactor().Text(line), nil
}

func (s *steering) do(ctx context.Context, c recordings.Command) (string, error) {
	switch c.Op {
	case recordings.OpApprove:
		return "Approved.", s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Approved})
	case recordings.OpAlways:
		return "Approved, and a rule allows the same from now on.", s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Always})
	case recordings.OpDeny, recordings.OpAnswer:
		return s.reply(c)
	case recordings.OpEdit:
		return "Approved as edited.", s.edit(c)
	case recordings.OpPick, recordings.OpRetarget:
		return s.pick(ctx, c)
	case recordings.OpUnpick:
		s.setPicker(func(*picker) *picker { return nil })
		return "", nil
	case recordings.OpShow:
		return "", s.show(ctx, c)
	case recordings.OpPause:
		s.gate.Pause(c.Agent)
		return "Paused " + cmp.Or(c.Agent, "all agents") + ".", nil
	case recordings.OpResume:
		return "Resumed.", s.gate.Resume(c.Agent)
	case recordings.OpStep:
		what, err := s.gate.Step(c.Agent)
		return "Letting through: " + cmp.Or(what, "the next call"), err
	case recordings.OpStop:
		return s.stop(ctx, c.Call)
	case recordings.OpAsk:
		mode, err := gate.ParseMode(cmp.Or(c.Text, "?")) // no mode must not mean none
		if err != nil {
			return "", err
		}
		s.gate.SetMode(mode)
		return "Ask mode: " + mode.String(), s.rescreen(ctx)
	case recordings.OpAddRule:
		rule, err := s.gate.AddRule(c.Text)
		return "Added: " + rule, cmp.Or(err, s.rescreen(ctx))
	case recordings.OpRemoveRule:
		return "Removed: " + c.Text, cmp.Or(s.gate.RemoveRule(c.Text), s.rescreen(ctx))
	case recordings.OpMessage:
		return s.message(c)
	case recordings.OpCall:
		return s.call(ctx, c)
	case recordings.OpLook:
		a, t, err := s.tabOf(c.Agent)
		if err != nil {
			return "", err
		}
		return "", s.look(ctx, a, t)
	case recordings.OpTakeOver:
		return "You have the browser; every agent waits.", s.takeOver()
	case recordings.OpHandBack:
		return "Handed back.", s.handBack(ctx)
	}
	return "", fmt.Errorf("there is no command %q", c.Op)
}

// agent finds an agent by name, which may be left out when there is only one.
func (s *steering) agent(name string) (*Agent, error) {
	agents := s.engine.Agents()
	i := slices.IndexFunc(agents, func(a *Agent) bool { return a.Name == name || name == "" && len(agents) == 1 })
	switch {
	case i >= 0:
		return agents[i], nil
	case name == "" && len(agents) > 1:
		return nil, errors.New("several agents are connected; say which")
	}
	return nil, fmt.Errorf("%s is not connected", cmp.Or(name, "an agent"))
}

// tabOf returns an agent with the tab that the human means: the one that it
// waits on, or else its current one.
func (s *steering) tabOf(name string) (*Agent, *Tab, error) {
	a, err := s.agent(name)
	if err != nil {
		return nil, nil, err
	}
	for _, t := range s.gate.Waiting() {
		if q, ok := t.Data.(*question); ok && q.agent == a && q.tab != nil && !s.gate.TakenOver() {
			return a, q.tab, nil
		}
	}
	if t := a.Current(); t != nil {
		return a, t, nil
	}
	return nil, nil, fmt.Errorf("%s has no tab yet", a.Name)
}

func (s *steering) reply(c recordings.Command) (string, error) {
	t, err := s.gate.Ticket(c.Hold)
	switch {
	case err != nil:
		return "", err
	case c.Op == recordings.OpDeny:
		news := "The human said no to " + t.What + because(c.Text)
		return "Denied.", s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Denied, Text: c.Text, News: news})
	case c.Text == "":
		return "", errors.New("the answer is empty")
	}
	news := "The human answered " + ax.Quote(t.What) + ": " + ax.Quote(c.Text)
	return "Answered.", s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Answered, Text: c.Text, News: news})
}

// amendable returns the call behind a hold, if its arguments can still change.
func (s *steering) amendable(hold int64) (*question, error) {
	t, err := s.gate.Ticket(hold)
	if err != nil {
		return nil, err
	}
	q, ok := t.Data.(*question)
	if !ok || t.Kind != recordings.HoldApproval {
		return nil, errors.New("only a call that waits for approval can be changed")
	}
	if q.cleared.started {
		return nil, errors.New("the call has begun, so it can only be approved or denied")
	}
	return q, nil
}

func (s *steering) edit(c recordings.Command) error {
	q, err := s.amendable(c.Hold)
	if err != nil {
		return err
	}
	if _, err := q.spec.Parse(c.Args); err != nil {
		return err
	}
	return s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Edited, Args: c.Args})
}

func (s *steering) message(c recordings.Command) (string, error) {
	if c.Text == "" {
		return "", errors.New("the message is empty")
	}
	a, err := s.agent(c.Agent)
	if err != nil {
		return "", err
	}
	s.gate.Tell(a.Name, "Message from the human: "+ax.Plain(c.Text))
	s.engine.Notify(a.Name, "human", c.Text)
	return a.Name + " gets it with its next reply.", nil
}

// call makes the human's own call, and tells the agent what it did.
func (s *steering) call(ctx context.Context, c recordings.Command) (string, error) {
	a, err := s.agent(c.Agent)
	if err != nil {
		return "", err
	}
	acts := false
	if tool, err := a.FindTool(c.Tool); err == nil {
		args, err := tool.Parse(c.Args)
		if !intentOf(args).needsApproval() {
			return "", fmt.Errorf("%s would only ask you", c.Tool)
		}
		acts = err == nil && intentOf(args).acts()
	}
	reply := a.Start(ctx, Request{Tool: c.Tool, Args: c.Args, Human: true})()
	first, _, _ := strings.Cut(reply.Text, "\n")
	switch {
	case !acts || reply.Code == string(fault.InvalidArgs):
	case !s.gate.TakenOver():
		s.gate.Tell(a.Name, "The human called "+c.Tool+" themselves:\n  "+strings.ReplaceAll(ax.Clip(reply.Text, shortView), "\n", "\n  "))
	case reply.Code == "":
		s.noteStep(a.Name, strings.TrimSpace(c.Tool+" "+reply.Subject))
	}
	if reply.Code != "" {
		return "", errors.New(first)
	}
	return first, nil
}

// look logs a tab's whole tree and its picture, and leaves the baseline alone.
func (s *steering) look(ctx context.Context, a *Agent, t *Tab) error {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	snapshot, err := t.Look(ctx, page.Scope{})
	if err != nil {
		return err
	}
	const wholeTree = 16 << 20
	t.Emit(recordings.Event{Kind: recordings.KindPage, Page: t.treeEvent(a, snapshot, wholeTree)})
	if picture := t.pictureEvent(a); picture != nil {
		t.Emit(recordings.Event{Kind: recordings.KindPage, Page: picture})
	}
	return nil
}
