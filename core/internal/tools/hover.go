package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

type hoverArgs struct {
	engine.Acting `hide:"true"`
	Targeted
}

func (a *hoverArgs) Intent() engine.Intent {
	hover := recordings.Operation{Verb: recordings.DoHover, Arg: "target"}
	return engine.Intent{Effect: engine.Acts, Slots: a.slots(), Operations: []recordings.Operation{hover}}
}

func hover() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "hover",
		Doc:      "Move the pointer onto an element; it stays there.",
		Harmless: true,
	}, func(ctx context.Context, c *engine.Call, _ *hoverArgs) (engine.Result, error) {
		if err := c.OnElement(ctx, "target", func(e *page.Element) error { return e.Hover(ctx) }); err != nil {
			return engine.Result{}, err
		}
		return engine.Result{Text: "Hovering over " + hit(c.Target())}, nil
	})
}
