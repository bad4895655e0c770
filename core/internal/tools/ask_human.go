package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	maxQuestion = 4000
	maxOptions  = 20
)

type askArgs struct {
	engine.Shared `hide:"true"`
	Question      string   `json:"question,omitempty"`
	Options       []string `json:"options,omitempty" doc:"Answers to choose from"`
	Takeover      bool     `json:"takeover,omitempty" doc:"Ask them to work in the browser and hand it back"`
}

func (a *askArgs) Check() error {
	a.Question = strings.TrimSpace(a.Question)
	if a.Question == "" && a.Takeover {
		a.Question = "Please take over the browser."
	}
	switch {
	case a.Question == "":
		return invalid("question is required.")
	case a.Takeover && len(a.Options) > 0:
		return invalid("options do not go with takeover.")
	case slices.ContainsFunc(a.Options, func(option string) bool { return strings.TrimSpace(option) == "" }):
		return invalid("An option is empty.")
	case len(a.Options) > maxOptions || len(a.Question)+len(strings.Join(a.Options, "")) > maxQuestion:
		return fault.New(fault.TooLarge, "A question takes at most %d options and %d bytes in all. Ask a shorter one.", maxOptions, maxQuestion)
	}
	return nil
}

func (a *askArgs) Intent() engine.Intent {
	if a.Takeover {
		return engine.Intent{Asks: recordings.HoldTakeover}
	}
	return engine.Intent{Asks: recordings.HoldQuestion}
}

func askHuman() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "ask_human",
		Doc:      "Ask the human a question, or to take over for a sign-in or captcha, and wait for the answer.",
		Scope:    engine.HoldsNothing,
		Core:     true,
		Timeout:  -1,
		ReadOnly: true,
	}, func(ctx context.Context, c *engine.Call, a *askArgs) (engine.Result, error) {
		result, err := c.AskHuman(a.Question, a.Options)
		result.Subject = a.Question
		if t := c.Agent.Current(); err == nil && result.View != engine.NoView && t != nil {
			err = c.UseTab(ctx, t)
		}
		return result, err
	})
}
