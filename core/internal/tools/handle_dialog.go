package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

type dialogArgs struct {
	engine.Acting `hide:"true"`
	Action        string  `json:"action" enum:"accept,dismiss"`
	Text          *string `json:"text,omitempty" doc:"For a prompt"`
}

func (a *dialogArgs) Intent() engine.Intent {
	return engine.Intent{
		Effect:        engine.Acts,
		AcceptsDialog: a.Action == "accept",
		Answer:        a.Text,
		Operations:    []recordings.Operation{a.operation()},
	}
}

func (a *dialogArgs) operation() recordings.Operation {
	switch {
	case a.Action != "accept":
		return recordings.Operation{Verb: recordings.DoDismiss}
	case a.Text != nil:
		return recordings.Operation{Verb: recordings.DoAccept, Text: *a.Text}
	}
	return recordings.Operation{Verb: recordings.DoAccept}
}

func handleDialog() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "handle_dialog",
		Doc:     "Answer the open alert, confirm, prompt or beforeunload dialog, or else the next one.",
		Scope:   engine.BesideTab,
		Core:    true,
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *dialogArgs) (engine.Result, error) {
		answer := page.Answer{Accept: a.Action == "accept", Human: c.Human}
		if a.Text != nil {
			text, err := c.Answer(*a.Text)
			if err != nil {
				return engine.Result{}, err
			}
			answer.Text = &text
		}
		d, err := c.Tab.AnswerDialog(ctx, answer)
		if err != nil {
			return engine.Result{}, err
		}
		if d == nil {
			return engine.Result{Text: "No dialog is open. The next one will get: " + a.Action + ".", Subject: a.Action}, nil
		}
		return engine.Result{Text: answer.Verb() + " " + d.String(), Subject: a.Action + " " + d.String(), DialogAnswered: true}, nil
	})
}
