package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

type dragArgs struct {
	engine.Acting `hide:"true"`
	From          string   `json:"from"`
	To            string   `json:"to"`
	Path          []string `json:"path,omitempty" doc:"x,y points to pass through"`
}

const longestPath = 200

func (a *dragArgs) Check() error {
	if len(a.Path) > longestPath {
		return invalid("path takes at most %d points.", longestPath)
	}
	_, err := a.points()
	return err
}

func (a *dragArgs) points() ([]ax.Point, error) {
	var points []ax.Point
	for _, text := range a.Path {
		target, err := ax.ParseTarget(text)
		if err != nil || target.Point == nil {
			return nil, invalid(`path takes points of the viewport such as "120,80", not %s.`, ax.Quote(ax.Clip(text, 40)))
		}
		points = append(points, *target.Point)
	}
	return points, nil
}

func (a *dragArgs) Intent() engine.Intent {
	slots := []engine.Slot{
		{Arg: "from", Target: a.From, Presses: true},
		{Arg: "to", Target: a.To, Presses: true},
	}
	drag := recordings.Operation{Verb: recordings.DoDrag, Arg: "from", To: "to"}
	path, _ := a.points() // checked
	for _, point := range path {
		drag.Path = append(drag.Path, [2]float64{point.X, point.Y})
	}
	return engine.Intent{Effect: engine.Acts, Slots: slots, Operations: []recordings.Operation{drag}}
}

func drag() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "drag",
		Doc:     "Drag from one target to another; points draw on a canvas or move a slider.",
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *dragArgs) (engine.Result, error) {
		from := c.Element("from")
		to := c.Element("to")
		path, _ := a.points() // checked
		reacted, err := from.DragTo(ctx, to, path)
		if err != nil {
			return engine.Result{}, err
		}
		if !reacted {
			return engine.Result{Quiet: true}, fault.New(fault.NotConfirmed, "%s was dragged to %s, but nothing reacted. "+
				"Try its handle, or another drop zone.", hit(from), hit(to))
		}
		return engine.Result{Text: "Dragged " + hit(from) + " to " + hit(to)}, nil
	})
}
