package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

type scrollArgs struct {
	engine.Acting `hide:"true"`
	MaybeTargeted
	Direction string `json:"direction,omitempty" enum:"up,down,left,right,top,bottom"`
	Amount    int    `json:"amount,omitempty" doc:"Pixels; default most of a screen"`
}

func (a *scrollArgs) Check() error {
	if a.Amount < 0 {
		return invalid("amount cannot be negative; use direction up or left.")
	}
	return nil
}

func (a *scrollArgs) Intent() engine.Intent {
	return engine.Intent{Effect: engine.Acts, Slots: a.slots(), Operations: []recordings.Operation{a.operation()}}
}

func (a *scrollArgs) operation() recordings.Operation {
	if a.Target != "" && a.Direction == "" && a.Amount == 0 {
		return recordings.Operation{Verb: recordings.DoReveal, Arg: a.arg()}
	}
	return recordings.Operation{Verb: recordings.DoScroll, Arg: a.arg(), Text: a.Direction, Count: a.Amount}
}

func scroll() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "scroll",
		Doc:  "Scroll the page, or with direction a target; a target alone is brought into view. Replies with what is on screen.",
		Core: true,
	}, func(ctx context.Context, c *engine.Call, a *scrollArgs) (engine.Result, error) {
		e := c.Target()
		if e != nil && a.Direction == "" && a.Amount == 0 {
			if err := c.OnElement(ctx, "target", func(e *page.Element) error { return e.Reveal(ctx) }); err != nil {
				return engine.Result{}, err
			}
			return engine.Result{Text: "Scrolled " + c.Target().String() + " into view", View: engine.ViewportView}, nil
		}
		direction := cmp.Or(a.Direction, "down")
		s, err := c.Tab.Scroll(ctx, e, direction, a.Amount)
		if err != nil {
			return engine.Result{}, err
		}
		what := "the page"
		if e != nil {
			if what = e.String(); s.Around {
				what = "the area around " + what
			}
		}
		result := engine.Result{Subject: direction, View: engine.ViewportView}
		switch {
		case s.Wheeled:
			result.Text, result.View = fmt.Sprintf("Turned the wheel %s over %s, which has no scrollbar of its own", direction, what), engine.NoView
		case s.Moved == 0:
			result.Text, result.View = fmt.Sprintf("Did not scroll: %s goes no further %s (at %d of %d px)", what, direction, s.Position, s.End), engine.NoView
		default:
			direction = cmp.Or(map[string]string{"top": "up", "bottom": "down"}[direction], direction)
			result.Text = fmt.Sprintf("Scrolled %s %s by %d px, to %d of %d", what, direction, s.Moved, s.Position, s.End)
		}
		return result, nil
	})
}
