package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

type dragArgs struct {
	engine.Acting `hide:"true"`
	From          string `json:"from"`
	To            string `json:"to"`
}

func (a *dragArgs) Intent() engine.Intent {
	slots := []engine.Slot{
		{Arg: "from", Target: a.From, Presses: true},
		{Arg: "to", Target: a.To, Presses: true},
	}
	drag := recordings.Operation{Verb: recordings.DoDrag, Arg: "from", To: "to"}
	return engine.Intent{Effect: engine.Acts, Slots: slots, Operations: []recordings.Operation{drag}}
}

func drag() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "drag",
		Doc:  "Drag from one target to another; points draw on a canvas or move a slider.",
	}, func(ctx context.Context, c *engine.Call, _ *dragArgs) (engine.Result, error) {
		from, to := c.Element("from"), c.Element("to")
		reacted, err := from.DragTo(ctx, to)
		if err != nil {
			return engine.Result{}, err
		}
		if !reacted {
			return engine.Result{Quiet: true}, fault.New(fault.NotConfirmed, "%s was dragged to %s, but nothing reacted. Try its handle, or another drop zone.", hit(from), hit(to))
		}
		return engine.Result{Text: "Dragged " + hit(from) + " to " + hit(to)}, nil
	})
}
