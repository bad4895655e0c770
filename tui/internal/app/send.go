package app

import (
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// lane is a queue of commands that must reach the workbench in order. Those that
// can take long have their own, so that they never delay a decision.
type lane int

const (
	controlLane lane = iota
	pageLane
	highlightLane
	noLane
)

func laneOf(c recordings.Command) lane {
	switch c.Op {
	case recordings.OpCall, recordings.OpLook, recordings.OpHandBack:
		return pageLane
	case recordings.OpShow:
		return highlightLane
	case recordings.OpStop:
		return noLane
	}
	return controlLane
}

// job is a command, and what to do if it is refused.
type job struct {
	recordings.Command
	refused func(error)
}

func (m *Model) send(c recordings.Command) { m.enqueue(job{c, m.fail}) }

// try sends a command whose failure does not matter.
func (m *Model) try(c recordings.Command) { m.enqueue(job{c, nil}) }

// sendFrom sends what a prompt asked for. If that is refused the prompt comes
// back with its text, unless there is nothing left to decide.
func (m *Model) sendFrom(p *prompt, c recordings.Command) {
	m.enqueue(job{c, func(err error) {
		open := slices.ContainsFunc(m.home.run.Holds, func(h *fold.Hold) bool { return h.ID == c.Hold })
		if m.prompt != nil && m.prompt != p || c.Hold != 0 && !open {
			m.fail(err)
			return
		}
		m.prompt, p.problem = p, err.Error()
	}})
}

func (m *Model) enqueue(j job) {
	l := laneOf(j.Command)
	queue := m.lanes[l]
	if l == highlightLane {
		// Only the latest highlight matters.
		queue = queue[:min(len(queue), 1)]
	}
	if l != noLane {
		m.lanes[l] = append(queue, j)
	}
	if len(queue) == 0 {
		m.dispatch(l, j)
	}
}

func (m *Model) dispatch(l lane, j job) {
	steerer := m.home.steerer
	m.spawn(func(ctx context.Context) result {
		line, err := steerer.Do(ctx, j.Command)
		return func() {
			switch {
			case j.refused == nil:
			case err != nil:
				j.refused(err)
			case line != "":
				m.say(line)
			}
			if l == noLane {
				return
			}
			if m.lanes[l] = m.lanes[l][1:]; len(m.lanes[l]) > 0 {
				m.dispatch(l, m.lanes[l][0])
			}
		}
	})
}
