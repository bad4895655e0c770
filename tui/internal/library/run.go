package library

import (
	"context"
	"path/filepath"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// run is the recording that the selected call belongs to.
type run struct {
	id, path, agent string
	// opened is set if the screen has the recording open already.
	opened *recordings.Recording
}

// onSelectedRun returns an action that needs the run to be recorded.
func (l *Library) onSelectedRun(action func(run)) func() {
	return func() {
		s := l.decks.Shown.Session
		agent := s.Call().Agent
		r := run{path: s.Path, agent: agent.Name}
		r.opened, _ = s.Feed.(*recordings.Recording)
		// An ID may come from someone else's recording, and becomes part of a path.
		if filepath.IsLocal(agent.Run.ID) && filepath.Base(agent.Run.ID) == agent.Run.ID {
			r.id = agent.Run.ID
		}
		if r.path == "" && r.id != "" && l.dir != "" {
			r.path = filepath.Join(l.dir, r.id)
		}
		if r.path == "" && r.opened == nil {
			l.decks.Flash.Note("This run is not being recorded.")
			return
		}
		action(r)
	}
}

// reading is work on a recording. It runs off the update loop.
type reading func(context.Context, *recordings.Recording) (loop.Result, error)

// read does work on the recording, and reports a failure.
func (r run) read(services *panes.Services, work reading) {
	services.Loop.Go(func(ctx context.Context) loop.Result {
		result, err := r.with(ctx, work)
		if err != nil {
			return func() { services.Flash.Error(err) }
		}
		return result
	})
}

// with prefers to open the recording anew, as it may have grown.
func (r run) with(ctx context.Context, work reading) (loop.Result, error) {
	if r.path == "" && r.opened != nil {
		return work(ctx, r.opened)
	}
	fresh, err := recordings.Open(r.path)
	switch {
	case err == nil:
		defer fresh.Close()
		return work(ctx, fresh)
	case r.opened != nil:
		return work(ctx, r.opened)
	}
	return nil, err
}
