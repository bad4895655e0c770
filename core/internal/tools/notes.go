package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// notesAtOnce is how many notes one wait takes.
	notesAtOnce = 5
	// notesWait stays under the minute after which clients abandon a call.
	notesWait = 45 * time.Second
)

type notesArgs struct {
	engine.Shared `hide:"true"`
	Action        string `json:"action,omitempty" enum:"wait,list,resolve"`
	ID            string `json:"id,omitempty"`
	Text          string `json:"text,omitempty" doc:"For resolve: what you did"`
}

func (a *notesArgs) Check() error {
	a.Action = cmp.Or(a.Action, "wait")
	switch {
	case a.Action == "resolve" && a.ID == "":
		return invalid("resolve needs the id of a note, such as n1.")
	case a.Action == "wait" && a.ID != "", a.Action != "resolve" && a.Text != "":
		return invalid("id and text go with action=resolve.")
	}
	return nil
}

func (*notesArgs) Intent() engine.Intent { return engine.Intent{Once: true, Converses: true} }

func notesTool() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "notes",
		Doc:      "The human's notes on the page, with each element's source file. wait (default) takes the next; resolve answers one when it is done.",
		Scope:    engine.HoldsNothing,
		Timeout:  notesWait,
		Core:     true,
		ReadOnly: true,
	}, func(ctx context.Context, c *engine.Call, a *notesArgs) (engine.Result, error) {
		queue := c.Engine().Steering.Notes.Queue
		switch a.Action {
		case "list":
			return listNotes(queue, c.Agent.NoteReader(), a.ID)
		case "resolve":
			return resolveNote(c, queue, a)
		}
		return waitForNotes(ctx, c, queue), nil
	})
}

func waitForNotes(ctx context.Context, c *engine.Call, queue *notes.Queue) engine.Result {
	delivery := c.Deliver(queue.Take(ctx, c.Agent.NoteReader(), notesAtOnce))
	if len(delivery.Notes) == 0 {
		return engine.Result{Text: "No note has come. Call notes again to go on waiting.", Subject: "none", Data: []notes.Note{}}
	}
	var ids []string
	for _, n := range delivery.Notes {
		ids = append(ids, n.ID)
	}
	result := wholeText(strings.Join(reply.Words(delivery.Facts()), "\n"), delivery.Notes)
	result.Subject = strings.Join(ids, ", ")
	if delivery.Picture != nil {
		result.Image = delivery.Picture
		result.ImageType = "image/jpeg"
	}
	return result
}

// wholeText raises the reply's limit, since a note that is cut has still been claimed.
func wholeText(text string, data []notes.Note) engine.Result {
	return engine.Result{Text: text, Data: data, MaxChars: len(text) + reply.DefaultChars}
}

// listNotes has the whole of each note that the reader could work on, and a line for any other.
func listNotes(queue *notes.Queue, reader notes.Reader, id string) (engine.Result, error) {
	all := queue.All()
	if id != "" {
		one, err := queue.Get(id)
		return wholeText(one.Summary()+"\n"+one.Words(), []notes.Note{one}), err
	}
	if len(all) == 0 {
		return engine.Result{Text: "There are no notes.", Data: []notes.Note{}}, nil
	}
	var summaries, open []string
	for _, n := range all {
		summaries = append(summaries, n.Summary())
		if n.IsFor(reader) {
			open = append(open, n.Words())
		}
	}
	text := strings.Join(append([]string{strings.Join(summaries, "\n")}, open...), "\n\n")
	return engine.Result{Text: text, Data: all}, nil
}

func resolveNote(c *engine.Call, queue *notes.Queue, a *notesArgs) (engine.Result, error) {
	answer := c.Engine().Log.Redactor().Text(strings.TrimSpace(a.Text))
	was, err := queue.Resolve(a.ID, c.Agent.NoteReader(), answer)
	if err != nil {
		return engine.Result{}, err
	}
	text := "Resolved " + was.ID + "."
	var left []string
	for _, n := range queue.All() {
		if n.State == recordings.NoteDelivered && n.Agent == c.Agent.Name {
			left = append(left, n.ID)
		}
	}
	if len(left) > 0 {
		text += " Still yours: " + strings.Join(left, ", ") + "."
	}
	now, _ := queue.Get(was.ID) // it may have been withdrawn at once
	return engine.Result{Text: text, Subject: strings.TrimSuffix("resolve "+was.ID+": "+answer, ": "), Data: now}, nil
}
