package steer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// recheck is how often a wait for a frame looks whether the agent has another tab, or its tab another state.
func (s *Steering) recheck() time.Duration {
	if s.gate.TakenOver() {
		return 40 * time.Millisecond
	}
	return 250 * time.Millisecond
}

// Frame implements recordings.Viewer.
func (s *Steering) Frame(ctx context.Context, agent, seen string) (recordings.Frame, error) {
	for {
		_, t, _ := s.tabOf(agent) // an agent without a tab has a frame without a picture
		frame := stillOf(t)
		var err error
		was := frame.Version
		switch was {
		case "":
			frame, err = s.film(ctx, agent, t, seen)
		case seen:
			err = errors.New("nothing has changed")
		}
		if err == nil {
			return s.redacted(frame)
		}
		pause := s.recheck()
		_, now, _ := s.tabOf(agent)
		if now != t || stillOf(t).Version != was {
			pause = 0
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return recordings.Frame{}, context.Cause(ctx)
		case <-s.ctx.Done():
			return recordings.Frame{}, errors.New("the workbench is closed")
		}
	}
}

// stillOf is the frame of a tab that cannot be filmed now. It is zero for one that can.
func stillOf(t *desk.OwnedTab) recordings.Frame {
	if t == nil {
		return recordings.Frame{Version: "none"}
	}
	dialog := t.Status().Dialog
	switch {
	case dialog != nil:
		// Its address tells it from a next one with the same words.
		return recordings.Frame{
			Version: fmt.Sprintf("dialog %p", dialog),
			Dialog:  &recordings.Dialog{Type: dialog.Type, Message: dialog.Message, Default: dialog.Default},
		}
	case t.Obstacle() != nil:
		return recordings.Frame{Version: "none"}
	}
	return recordings.Frame{}
}

// film waits for a tab's next frame, for as long as it is the agent's current one.
func (s *Steering) film(ctx context.Context, agent string, t *desk.OwnedTab, seen string) (recordings.Frame, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for {
			select {
			case <-time.After(s.recheck()):
			case <-ctx.Done():
				return
			}
			_, current, _ := s.tabOf(agent)
			if current != t || s.ctx.Err() != nil {
				return
			}
		}
	}()
	return t.LiveFrame(ctx, seen)
}

// redacted hides in a frame's text what the log would hide.
func (s *Steering) redacted(frame recordings.Frame) (recordings.Frame, error) {
	layout, layoutErr := redactedCopy(s.log, frame.Layout)
	dialog, dialogErr := redactedCopy(s.log, frame.Dialog)
	frame.URL = s.log.Redactor().URL(frame.URL)
	frame.Layout = layout
	frame.Dialog = dialog
	return frame, errors.Join(layoutErr, dialogErr)
}

func redactedCopy[T any](log *recordings.Log, value T) (T, error) {
	var clean T
	doc, _ := json.Marshal(value) // plain data
	err := json.Unmarshal(log.Redactor().JSON(doc), &clean)
	return clean, err
}

// Locate implements recordings.Viewer.
func (s *Steering) Locate(ctx context.Context, agent, target string) (recordings.Element, error) {
	_, t, err := s.tabOf(agent)
	if err != nil {
		return recordings.Element{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	e, err := t.Peek(ctx, target)
	if err != nil {
		return recordings.Element{}, err
	}
	return redactedCopy(s.log, journal.Element("", e))
}

// input passes the human's mouse or keys to a page. The takeover then follows
// the steps that they make there, as it does those made in Chrome.
func (s *Steering) input(ctx context.Context, c recordings.Command) error {
	if c.Input == nil {
		return errors.New("the input is missing")
	}
	if !s.gate.TakenOver() {
		return errors.New("you have not taken over, so nothing was sent to the page")
	}
	_, t, err := s.tabOf(c.Agent)
	if err != nil {
		return err
	}
	s.sight.begin()
	if t.Status().Dialog != nil {
		return nil // it takes no input, as in Chrome
	}
	if err := t.Obstacle(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	if c.Input.Kind == recordings.InputKey && c.Input.Text == closeKey && s.sight.hasEntered(t) {
		return t.Close(ctx)
	}
	if c.Input.Kind != recordings.InputMove {
		journal.AwaitPictures(ctx, t)
	}
	return desk.StateOf[page.Hands](t).Send(ctx, t.Tab, *c.Input)
}
