package engine

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/steer"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// notesUnasked is how many notes go with a reply that is about something else.
	notesUnasked = 3
	// viaHuman is how the human's own seat is connected.
	viaHuman = "human"
)

// readerKind says which notes reach an agent that does not ask for them.
func readerKind(run recordings.Run) notes.Kind {
	switch {
	case run.Via == "go" || run.Scripted && run.Via != "replay":
		return notes.Program
	case run.Via == "stdio" || run.Via == "http":
		return notes.Model
	}
	return notes.Script
}

// NoteReader is the agent as the queue of notes sees it.
func (a *Agent) NoteReader() notes.Reader { return notes.Reader{Name: a.Name, Kind: a.Options.Reads} }

// Deliver makes the notes that a call has claimed ready for its reply. If nobody waits
// for that any more, they go back into the queue.
func (c *Call) Deliver(claimed []notes.Note) steer.Delivery {
	if len(claimed) == 0 {
		return steer.Delivery{}
	}
	book := c.engine.Steering.Notes
	delivery := book.Deliver(c.ctx, c.Agent.Seat, claimed, c.Agent.MayOpen)
	if c.ctx.Err() != nil {
		book.Queue.Return(claimed)
		return steer.Delivery{}
	}
	return delivery
}

// unaskedNotes claims the notes that go with a call's reply.
func unaskedNotes(c *Call) steer.Delivery {
	// A step's notes go with its plan's own reply.
	if c.Parent != nil || c.Human || c.ctx.Err() != nil {
		return steer.Delivery{}
	}
	return c.Deliver(c.engine.Steering.Notes.Queue.TakeUnasked(c.Agent.NoteReader(), notesUnasked))
}

// OpenForHuman implements steer.Workbench.
func (e *Engine) OpenForHuman(ctx context.Context, url string) (*desk.OwnedTab, error) {
	human, err := e.human()
	if err != nil {
		return nil, err
	}
	args, _ := json.Marshal(map[string]string{"action": "open", "url": url}) // strings
	before := human.Current()
	answer := human.Start(ctx, Request{Tool: "switch_tab", Args: args, Human: true})()
	opened := human.Current()
	if answer.Code == "" && opened != nil {
		return opened, nil
	}
	if opened != nil && opened != before {
		_ = opened.Close(ctx) // it has only an error page
	}
	headline, _, _ := strings.Cut(answer.Text, "\n")
	return nil, errors.New(headline)
}

// seatHuman connects the agent that holds the human's own tabs.
func (e *Engine) seatHuman() (*Agent, error) {
	return e.Connect(AgentConfig{Name: "human", Run: recordings.Run{Via: viaHuman}, Grants: Grants{Tools: "all"}, human: true})
}
