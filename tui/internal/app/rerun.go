package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

const rerunVerb = "rerun"

// reruns is the state of the replays that the user has started.
type reruns struct {
	// steps is the length of the one that is under way, or 0.
	steps int
	// ended counts those that are over, and failed is true if the last stopped early.
	ended  int
	failed bool
}

// rerun asks first, naming what it would do for real.
func (m *Model) rerun() {
	src, ok := m.source()
	if !ok {
		return
	}
	call := m.s.call().ID
	m.with(source{path: src.path}, func(_ context.Context, rec *recordings.Recording) (result, error) {
		steps := rec.Steps()
		i := slices.IndexFunc(steps, func(s recordings.Step) bool { return s.Call == call })
		if i < 0 {
			return nil, errors.New("that call is not in the recording yet")
		}
		// To rerun up to a plan is to rerun its steps.
		for j := i; j < len(steps); j++ {
			if steps[j].Parent == call {
				i = j
			}
		}
		steps = steps[:i+1]
		return func() { m.confirmRerun(src.path, steps) }, nil
	})
}

func (m *Model) confirmRerun(path string, steps []recordings.Step) {
	var risky []draw.Line
	for _, s := range steps {
		if s.Executed() && s.Target != nil && s.Target.Risk != "" {
			risky = append(risky, draw.Line{draw.Warn.F("! step %d: %s", s.N, s), draw.Dim.S("  on " + draw.Address(s.Target.URL))})
		}
	}
	until := steps[len(steps)-1].N
	about := "They run again for real, and the browser stays at the last one."
	if len(risky) > 0 {
		about += " " + draw.Count(len(risky), "step") + " may be hard to undo:"
	}
	m.ask(&prompt{
		title: "Rerun " + draw.Count(until, "step") + "?", about: about, confirm: true, verb: rerunVerb,
		options: func(string) []draw.Line { return risky },
		submit:  func(string, int) { m.startRerun(path, until) },
	}, "")
}

func (m *Model) startRerun(path string, until int) {
	if m.home.live() {
		m.followLive()
	}
	m.reruns.steps = until
	rerun := m.config.Rerun
	m.spawn(func(ctx context.Context) result {
		err := rerun(ctx, path, until)
		return func() {
			if m.reruns = (reruns{ended: m.reruns.ended + 1, failed: err != nil}); err != nil {
				m.overlay = report(draw.Bad, "✗ The rerun stopped", err.Error())
			} else {
				m.say(fmt.Sprintf("Every step went as recorded. The browser is at step %d.", until))
			}
		}
	})
}
