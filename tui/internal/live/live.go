// Package live keeps the latest frame of the page that the screen shows, and asks
// for frames only while one is in view.
package live

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// The least time between two frames.
const (
	// Watching leaves the processor to the agent.
	Watching = 300 * time.Millisecond
	// Working keeps up with the human's hand. It counts from when a frame was asked
	// for, so that the frames after a lull follow each other at once.
	Working = 50 * time.Millisecond
	// afterFailure keeps a workbench that cannot answer from being asked all the time.
	afterFailure = 5 * time.Second
)

// Feed follows one agent's page at a time.
type Feed struct {
	loop   *loop.Loop
	viewer recordings.Viewer
	// wanted is the agent whose page the frame being drawn shows, if any.
	wanted string
	pace   time.Duration
	// current is nil while no page is in view.
	current *stream
}

// stream is the frames of one agent's page.
type stream struct {
	agent string
	frame recordings.Frame
	ctx   context.Context
	stop  func()
	// busy is true while a frame is awaited, and for the pause after it.
	busy bool
}

// New makes a feed. With a nil viewer it never has a frame.
func New(l *loop.Loop, viewer recordings.Viewer) *Feed { return &Feed{loop: l, viewer: viewer} }

// Available is false for a workbench that cannot show its pages live.
func (f *Feed) Available() bool { return f.viewer != nil }

// Show says that an agent's page is in view, and returns its latest frame, which may be zero.
func (f *Feed) Show(agent string, pace time.Duration) recordings.Frame {
	f.wanted = agent
	f.pace = pace
	if f.current == nil || f.current.agent != agent {
		return recordings.Frame{}
	}
	return f.current.frame
}

// Latest is the frame of the page in view, or zero.
func (f *Feed) Latest() recordings.Frame {
	if f.current == nil {
		return recordings.Frame{}
	}
	return f.current.frame
}

// EndFrame asks for the next frame of the page that was shown, or stops asking if none was.
func (f *Feed) EndFrame() {
	wanted := f.wanted
	f.wanted = ""
	if f.current != nil && f.current.agent != wanted {
		f.current.stop()
		f.current = nil
	}
	if wanted == "" || f.viewer == nil {
		return
	}
	if f.current == nil {
		ctx, stop := context.WithCancel(context.Background())
		f.current = &stream{agent: wanted, ctx: ctx, stop: stop}
	}
	if !f.current.busy {
		f.await(f.current)
	}
}

func (f *Feed) await(s *stream) {
	s.busy = true
	seen := s.frame.Version
	asked := f.loop.Now()
	f.loop.Go(func(closing context.Context) loop.Result {
		defer context.AfterFunc(closing, s.stop)()
		frame, err := f.viewer.Frame(s.ctx, s.agent, seen)
		return func() {
			if s != f.current {
				return
			}
			pause := f.pace
			if err != nil {
				pause = afterFailure
			} else if f.pace == Working {
				pause = max(pause-f.loop.Now().Sub(asked), time.Millisecond)
			}
			s.take(frame)
			f.loop.After(pause, func() { s.busy = false })
		}
	})
}

// take keeps the last picture under a dialog, which stops the page from being drawn.
func (s *stream) take(frame recordings.Frame) {
	if frame.Dialog != nil {
		frame.Picture = s.frame.Picture
		frame.Layout = s.frame.Layout
		frame.URL = s.frame.URL
	}
	s.frame = frame
}

// Locate finds an element of an agent's page in the background. It is zero if there is none.
func (f *Feed) Locate(agent, target string, found func(recordings.Element)) {
	f.loop.Go(func(ctx context.Context) loop.Result {
		element, _ := f.viewer.Locate(ctx, agent, target) // there is then nothing to outline
		return func() { found(element) }
	})
}
