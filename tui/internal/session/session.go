// Package session is one feed, live or recorded, and the user's place in it.
package session

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Source says where a session's events come from.
type Source struct {
	Feed recordings.Feed
	Name string
	// Path is where a recording was opened from.
	Path string
	// Workbench is false for a recording.
	Workbench bool
}

// Session reads a feed and folds its events.
type Session struct {
	Source
	Run       *timeline.Run
	Rows      *Rows
	Selection *Selection
	Player    *Player
	Blobs     *Blobs

	// Loaded is true once the feed has answered.
	Loaded bool
	// Ended is true once the feed has no more, and Err says why if that is a failure.
	Ended bool
	Err   error
	// Trims and RequestUpdates count the changes to entries that were there
	// already, after which a filtered list must be made anew.
	Trims, RequestUpdates int

	loop     *loop.Loop
	problems problemSearch
}

// New makes a session that has not read anything yet.
func New(l *loop.Loop, source Source) *Session {
	s := &Session{
		Source: source,
		Run:    timeline.New(),
		Blobs:  &Blobs{loop: l, feed: source.Feed},
		loop:   l,
	}
	s.Rows = &Rows{run: s.Run, blobs: blobSearch{loop: l, feed: source.Feed}}
	s.problems = problemSearch{loop: l, run: s.Run}
	s.Selection = &Selection{Follow: source.Workbench, session: s}
	s.Player = &Player{Speed: 1, session: s}
	return s
}

// Live is true of a workbench that is still running.
func (s *Session) Live() bool { return s.Workbench && !s.Ended }

// Call is the selected call, or the one before a selected notice, or nil.
func (s *Session) Call() *timeline.Row { return s.Selection.Row.CallOrPrevious() }

// Read reads the feed to its end. Only one batch is ever on its way, so a busy
// workbench makes batches larger and not frames more.
func (s *Session) Read() {
	after := s.Run.Seq
	s.loop.Go(func(ctx context.Context) loop.Result {
		events, err := s.Feed.Events(ctx, after)
		return func() {
			s.Apply(events)
			switch {
			case err == nil:
				s.Read()
			case !errors.Is(err, context.Canceled):
				s.end(err)
			}
		}
	})
}

func (s *Session) end(err error) {
	s.Ended = true
	s.Run.Finish()
	if !errors.Is(err, io.EOF) {
		s.Err = err
	}
}

// Apply folds a batch of events in.
func (s *Session) Apply(events []recordings.Event) {
	s.Loaded = true
	s.Rows.changedFrom(s.Run.Apply(events))
	if slices.ContainsFunc(events, func(e recordings.Event) bool { return e.Request != nil }) {
		s.RequestUpdates++
	}
	// A workbench can run for weeks. What is dropped here stays in its recordings.
	if s.Workbench && s.Run.Trim(timeline.Limits{Rows: 20_000, Messages: 50_000, Requests: 20_000}) {
		s.Trims++
		s.Rows.changedFrom(0)
	}
	s.problems.start()
}

// Agent is the connected agent that a command is meant for, or nil.
func (s *Session) Agent() *timeline.Agent {
	for _, row := range []*timeline.Row{s.Selection.Row, s.Run.Latest} {
		if row != nil && row.Agent.Name != "" && !row.Agent.Left {
			return row.Agent
		}
	}
	connected := s.Run.Connected()
	if len(connected) == 0 {
		return nil
	}
	return connected[len(connected)-1]
}

// Close lets go of a recording that the screen opened itself.
func (s *Session) Close() {
	s.Player.Stop()
	if file, ok := s.Feed.(io.Closer); ok {
		_ = file.Close() // it was only read
	}
}
