package library

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// RerunTopic marks the prompt that confirms a rerun.
const RerunTopic dialog.Topic = "rerun"

// RerunFunc replays a recording up to and including a step.
type RerunFunc func(ctx context.Context, recordingPath string, untilStep int) error

// Reruns are the replays that the user starts.
type Reruns struct {
	// Steps is the length of the one that is under way, or 0.
	Steps int

	decks *panes.Decks
	rerun RerunFunc
}

func (r *Reruns) possible() bool { return r.rerun != nil && r.Steps == 0 }

// prepare finds the steps up to the selected call, and asks before it runs them.
func (r *Reruns) prepare(selected run) {
	call := r.decks.Shown.Session.Call().ID
	onDisk := run{path: selected.path}
	onDisk.read(r.decks.Services, func(_ context.Context, recording *recordings.Recording) (loop.Result, error) {
		steps := recording.Steps()
		for i, step := range slices.Backward(steps) {
			// To rerun up to a plan is to rerun its steps.
			if step.Call == call || step.Parent == call {
				return func() { r.confirm(selected.path, steps[:i+1]) }, nil
			}
		}
		return nil, errors.New("that call is not in the recording yet")
	})
}

// confirm names what the steps would do for real.
func (r *Reruns) confirm(path string, steps []recordings.Step) {
	var risky []draw.Line
	for _, step := range steps {
		if step.Executed() && step.Target.Risk != "" {
			risky = append(risky, draw.Line{draw.Warn.Spanf("! step %d: %s", step.N, step), draw.Dim.Span("  on " + draw.Address(step.Target.URL))})
		}
	}
	until := steps[len(steps)-1].N
	about := "They run again for real, and the browser stays at the last one."
	if len(risky) > 0 {
		about += " " + draw.Count(len(risky), "step") + " may be hard to undo:"
	}
	r.decks.Prompts.Ask(&dialog.Prompt{
		Kind:     dialog.Confirm,
		Topic:    RerunTopic,
		Title:    "Rerun " + draw.Count(until, "step") + "?",
		About:    about,
		Verb:     "rerun",
		Options:  func(string) []draw.Line { return risky },
		OnSubmit: func(string, int) { r.Start(path, until) },
	})
}

// Start reruns a recording up to a step, without asking.
func (r *Reruns) Start(path string, until int) {
	if r.decks.Home.Session.Live() {
		r.decks.FollowLive()
	}
	r.Steps = until
	r.decks.Loop.Go(func(ctx context.Context) loop.Result {
		err := r.rerun(ctx, path, until)
		return func() { r.finish(until, err) }
	})
}

func (r *Reruns) finish(until int, err error) {
	r.Steps = 0
	if err != nil {
		panes.Find[*panes.Report](r.decks.Shown).Tell(draw.Bad, "✗ The rerun stopped", err.Error())
		return
	}
	r.decks.Flash.Success(fmt.Sprintf("Every step went as recorded. The browser is at step %d.", until))
}
