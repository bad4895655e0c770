package steer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Do carries out one of the human's commands, and returns a line to show them.
func (s *Steering) Do(ctx context.Context, c recordings.Command) (string, error) {
	if s.ctx.Err() != nil {
		return "", errors.New("the workbench is closed")
	}
	c.Text = strings.TrimSpace(c.Text)
	line, err := s.do(ctx, c)
	s.windows.refresh()
	if fault.CodeOf(err) != "" {
		return "", errors.New(fault.MessageOf(err))
	}
	if err != nil {
		return "", err
	}
	return s.log.Redactor().Text(line), nil
}

func (s *Steering) do(ctx context.Context, c recordings.Command) (string, error) {
	switch c.Op {
	case recordings.OpApprove:
		return "Approved.", s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Approved})
	case recordings.OpAlways:
		return "Approved, and a rule allows the same from now on.", s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Always})
	case recordings.OpDeny:
		return "Denied.", s.deny(c)
	case recordings.OpAnswer:
		return "Answered.", s.answer(c)
	case recordings.OpEdit:
		return "Approved as edited.", s.edit(c)
	case recordings.OpPick, recordings.OpRetarget, recordings.OpMark, recordings.OpSendMarks:
		return s.picker.command(ctx, c)
	case recordings.OpNote, recordings.OpEditNote, recordings.OpAssignNote, recordings.OpWithdrawNote, recordings.OpCopyNote:
		return s.Notes.command(c)
	case recordings.OpAwaitNote:
		return s.Notes.await(ctx, c.Agent, c.Text)
	case recordings.OpOpen:
		return s.open(ctx, c.Text)
	case recordings.OpUnpick:
		s.picker.closeIf(func(*wish) bool { return true })
		s.picker.discard()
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
		return s.setMode(ctx, c.Text)
	case recordings.OpAddRule:
		rule, err := s.gate.AddRule(c.Text)
		return "Added: " + rule, cmp.Or(err, s.Requests.Refilter(ctx))
	case recordings.OpRemoveRule:
		return "Removed: " + c.Text, cmp.Or(s.gate.RemoveRule(c.Text), s.Requests.Refilter(ctx))
	case recordings.OpMessage:
		return s.message(c)
	case recordings.OpCall:
		return s.call(ctx, c)
	case recordings.OpLook:
		seat, t, err := s.tabOf(c.Agent)
		if err != nil {
			return "", err
		}
		return "", s.look(ctx, seat, t)
	case recordings.OpTakeOver:
		return "You have the browser; every agent waits.", s.takeOver()
	case recordings.OpInput:
		return "", s.input(ctx, c)
	case recordings.OpHandBack:
		return "Handed back.", s.takeover.handBack(ctx)
	}
	return "", fmt.Errorf("there is no command %q", c.Op)
}

// seatOf finds an agent by name, which may be left out when there is only one.
func (s *surroundings) seatOf(name string) (*desk.Seat, error) {
	seats := s.desk.Seats()
	if name == "" && len(seats) > 1 {
		seats = slices.DeleteFunc(seats, func(seat *desk.Seat) bool { return seat.Options.Human })
	}
	if name == "" && len(seats) > 1 {
		return nil, errors.New("several agents are connected; say which")
	}
	for _, seat := range seats {
		if seat.Name == name || name == "" {
			return seat, nil
		}
	}
	return nil, fmt.Errorf("%s is not connected", cmp.Or(name, "an agent"))
}

// tabOf returns an agent with the tab that the human means: the one that it
// waits on, or else its current one.
func (s *surroundings) tabOf(name string) (*desk.Seat, *desk.OwnedTab, error) {
	seat, err := s.seatOf(name)
	if err != nil {
		return nil, nil, err
	}
	for _, t := range s.gate.Waiting() {
		q, ok := t.Data.(*Question)
		if ok && q.Seat == seat && q.Tab != nil && !s.gate.TakenOver() {
			return seat, q.Tab, nil
		}
	}
	if t := seat.Current(); t != nil {
		return seat, t, nil
	}
	if human := s.humanSeat(); human != nil {
		if tabs := append(human.Lent(), human.Tabs()...); len(tabs) > 0 {
			return seat, tabs[len(tabs)-1], nil
		}
	}
	return nil, nil, fmt.Errorf("%s has no tab yet", seat.Name)
}

// humanSeat holds the human's own tabs. It is nil until they have opened one.
func (s *surroundings) humanSeat() *desk.Seat {
	for _, seat := range s.desk.Seats() {
		if seat.Options.Human {
			return seat
		}
	}
	return nil
}

func (s *Steering) open(ctx context.Context, url string) (string, error) {
	if url == "" {
		return "", errors.New("the address is empty")
	}
	t, err := s.workbench.OpenForHuman(ctx, url)
	if err != nil {
		return "", err
	}
	bringToFront(t)
	return "Opened " + reply.URL(t.Status().URL) + " in " + t.ID + ".", nil
}

// amendable returns the call behind a hold, if its arguments can still change.
func (s *surroundings) amendable(hold int64) (*Question, error) {
	t, err := s.gate.Ticket(hold)
	if err != nil {
		return nil, err
	}
	q, ok := t.Data.(*Question)
	if !ok || t.Kind != recordings.HoldApproval {
		return nil, errors.New("only a call that waits for approval can be changed")
	}
	if q.Foreign {
		return nil, errors.New("another client makes this call, so it can only be approved or denied")
	}
	if q.Started {
		return nil, errors.New("the call has begun, so it can only be approved or denied")
	}
	return q, nil
}

func (s *Steering) deny(c recordings.Command) error {
	t, err := s.gate.Ticket(c.Hold)
	if err != nil {
		return err
	}
	news := "The human said no to " + t.What + reply.Because(c.Text)
	return s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Denied, Text: c.Text, News: news})
}

func (s *Steering) answer(c recordings.Command) error {
	t, err := s.gate.Ticket(c.Hold)
	if err != nil {
		return err
	}
	if c.Text == "" {
		return errors.New("the answer is empty")
	}
	news := "The human answered " + ax.Quote(t.What) + ": " + ax.Quote(c.Text)
	return s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Answered, Text: c.Text, News: news})
}

func (s *Steering) edit(c recordings.Command) error {
	q, err := s.amendable(c.Hold)
	if err != nil {
		return err
	}
	if err := q.Check(c.Args); err != nil {
		return err
	}
	return s.gate.Decide(c.Hold, gate.Answer{Verdict: gate.Edited, Args: c.Args})
}

func (s *Steering) setMode(ctx context.Context, name string) (string, error) {
	mode, err := gate.ParseMode(cmp.Or(name, "?")) // no mode must not mean none
	if err != nil {
		return "", err
	}
	s.gate.SetMode(mode)
	return "Ask mode: " + mode.String(), s.Requests.Refilter(ctx)
}

// show highlights the element under the human's cursor in the terminal.
func (s *Steering) show(ctx context.Context, c recordings.Command) error {
	if c.Target == "" {
		s.windows.pointAt(nil, page.Highlight{})
		return nil
	}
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
	s.windows.pointAt(t, e.Highlight(ctx))
	return nil
}

func (s *Steering) message(c recordings.Command) (string, error) {
	if c.Text == "" {
		return "", errors.New("the message is empty")
	}
	seat, err := s.seatOf(c.Agent)
	if err != nil {
		return "", err
	}
	if seat.Options.Bare {
		return "", errors.New(seat.Name + " is a bare CDP client, which no message can reach")
	}
	seat.Sent.Add(c.Text)
	if seat.Options.Human {
		return s.Notes.remark(c)
	}
	s.gate.Tell(seat.Name, reply.Message(c.Text).Words())
	s.workbench.Notify(seat.Name, "human", c.Text)
	return seat.Name + " gets it with its next reply.", nil
}

// Called is the answer to a call of the human's.
type Called struct {
	recordings.Reply
	// Acts is true if the call was one that can change the page.
	Acts bool
}

// call makes the human's own call, and tells the agent what it did.
func (s *Steering) call(ctx context.Context, c recordings.Command) (string, error) {
	seat, err := s.seatOf(c.Agent)
	if err != nil {
		return "", err
	}
	called, err := s.workbench.CallAsHuman(ctx, seat.Name, c)
	if err != nil {
		return "", err
	}
	switch {
	case !called.Acts || called.Code == string(fault.InvalidArgs):
	case !s.gate.TakenOver():
		s.gate.Tell(seat.Name, reply.HumanCalled{Tool: c.Tool, Reply: called.Text}.Words())
	case called.Code == "":
		s.takeover.noteStep(seat.Name, strings.TrimSpace(c.Tool+" "+called.Subject))
	}
	headline, _, _ := strings.Cut(called.Text, "\n")
	if called.Code != "" {
		return "", errors.New(headline)
	}
	return headline, nil
}
