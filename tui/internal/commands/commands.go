// Package commands sends the human's commands to the workbench, off the update
// loop and in order.
package commands

import (
	"context"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// queue names commands that must reach the workbench in order. Those that can
// take long have a queue of their own, so that they never delay a decision.
type queue int

const (
	controlQueue queue = iota
	pageQueue
	highlightQueue
	noQueue
)

func queueOf(c recordings.Command) queue {
	switch c.Op {
	case recordings.OpCall, recordings.OpLook, recordings.OpOpen, recordings.OpHandBack:
		return pageQueue
	case recordings.OpShow:
		return highlightQueue
	case recordings.OpStop:
		return noQueue
	}
	return controlQueue
}

func isMove(c recordings.Command) bool { return c.Input != nil && c.Input.Kind == recordings.InputMove }

type job struct {
	command recordings.Command
	// onRefusal is nil for a command whose answer does not matter.
	onRefusal func(error)
	// onAnswer, if set, gets the answer in place of the flash.
	onAnswer func(string)
}

// Sender has the commands that are on their way. The first of each queue has been sent.
type Sender struct {
	loop    *loop.Loop
	flash   *dialog.Flash
	steerer recordings.Steerer
	queues  map[queue][]job
}

// NewSender shows the workbench's answers in flash.
func NewSender(l *loop.Loop, flash *dialog.Flash, steerer recordings.Steerer) *Sender {
	return &Sender{loop: l, flash: flash, steerer: steerer, queues: map[queue][]job{}}
}

// Send sends a command, and shows the answer or the refusal.
func (s *Sender) Send(c recordings.Command) { s.SendOr(c, s.flash.Error) }

// SendOr sends a command, and leaves a refusal to onRefusal.
func (s *Sender) SendOr(c recordings.Command, onRefusal func(error)) {
	s.enqueue(job{command: c, onRefusal: onRefusal})
}

// Fetch sends a command whose answer is for the caller, and shows a refusal.
func (s *Sender) Fetch(c recordings.Command, onAnswer func(string)) {
	s.enqueue(job{command: c, onRefusal: s.flash.Error, onAnswer: onAnswer})
}

// Try sends a command whose answer does not matter.
func (s *Sender) Try(c recordings.Command) { s.enqueue(job{command: c}) }

// Look asks for the whole tree of an agent's page as it is now.
func (s *Sender) Look(agent string) { s.Try(recordings.Command{Op: recordings.OpLook, Agent: agent}) }

func (s *Sender) enqueue(j job) {
	q := queueOf(j.command)
	ahead := s.queues[q]
	if q == highlightQueue {
		// Only the latest highlight matters.
		ahead = ahead[:min(len(ahead), 1)]
	}
	last := len(ahead) - 1
	if last > 0 && isMove(j.command) && isMove(ahead[last].command) {
		// A pointer that is faster than the page skips what it has passed.
		ahead = ahead[:last]
	}
	if q != noQueue {
		s.queues[q] = append(ahead, j)
	}
	if len(ahead) == 0 {
		s.dispatch(q, j)
	}
}

func (s *Sender) dispatch(q queue, j job) {
	s.loop.Go(func(ctx context.Context) loop.Result {
		answer, err := s.steerer.Do(ctx, j.command)
		return func() {
			s.report(j, answer, err)
			s.advance(q)
		}
	})
}

func (s *Sender) report(j job, answer string, err error) {
	switch {
	case j.onRefusal == nil:
	case err != nil:
		j.onRefusal(err)
	case j.onAnswer != nil:
		j.onAnswer(answer)
	case answer != "":
		s.flash.Decided(j.command.Hold, answer)
	}
}

// advance drops the job that has been answered, and sends the next.
func (s *Sender) advance(q queue) {
	if q == noQueue {
		return
	}
	s.queues[q] = s.queues[q][1:]
	if len(s.queues[q]) > 0 {
		s.dispatch(q, s.queues[q][0])
	}
}
