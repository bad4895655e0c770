package session

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

const (
	// In a run of more than longRun calls, requests and messages, each search is
	// followed by a rest, so that a busy workbench does not keep a processor searching.
	longRun      = 5000
	restPerEntry = 20 * time.Microsecond
	// watchedFor is how long a request without an answer is looked at again each
	// second. By then it has become a problem, if it ever will.
	watchedFor = 7 * time.Second
)

// problemSearch keeps a run's problems current. It searches the whole run, and so
// off the update loop.
type problemSearch struct {
	loop *loop.Loop
	run  *timeline.Run
	// busy is true during a search and the rest after it, and stale if events came meanwhile.
	busy, stale bool
	recheck     loop.Timer
}

func (p *problemSearch) start() {
	p.stale = p.busy
	if p.busy {
		return
	}
	p.busy = true
	steps := p.run.Snapshot()
	now := p.loop.Now()
	p.loop.Go(func(context.Context) loop.Result {
		problems := recordings.Problems(steps, now)
		entries, waiting := survey(steps, now)
		return func() {
			p.run.SetProblems(steps, problems)
			if waiting {
				p.recheck.Set(p.loop, time.Second, p.start)
			}
			if entries > longRun {
				p.loop.After(time.Duration(entries)*restPerEntry, p.finish)
			} else {
				p.finish()
			}
		}
	})
}

func (p *problemSearch) finish() {
	p.busy = false
	if p.stale {
		p.start()
	}
}

// survey sizes a run, and reports whether time alone may yet turn a request into a problem.
func survey(steps []recordings.Step, now time.Time) (entries int, waiting bool) {
	for i := range steps {
		entries += 1 + len(steps[i].Requests) + len(steps[i].Console)
		for _, r := range steps[i].Requests {
			unanswered := r.Pending && r.Status == 0 && !r.Cause.Background
			waiting = waiting || unanswered && now.Sub(r.Started)-r.Held < watchedFor
		}
	}
	return entries, waiting
}
