package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/recordings"
)

type pickArgs struct {
	engine.Shared `hide:"true"`
	Prompt        string `json:"prompt,omitempty" doc:"What to point at"`
}

func (*pickArgs) Intent() engine.Intent {
	return engine.Intent{Asks: recordings.HoldPick}
}

func pickElement() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "pick_element",
		Doc:      "Ask the human to point at an element. Replies with its ref, selector, HTML and source file.",
		Scope:    engine.WatchesTab,
		Timeout:  -1,
		ReadOnly: true,
	}, func(_ context.Context, c *engine.Call, a *pickArgs) (engine.Result, error) {
		return c.AskHuman(cmp.Or(ax.Clip(strings.TrimSpace(a.Prompt), maxQuestion), "Pick an element"), nil)
	})
}
