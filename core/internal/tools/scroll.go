package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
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
	if a.onlyReveals() {
		return recordings.Operation{Verb: recordings.DoReveal, Arg: a.arg()}
	}
	return recordings.Operation{Verb: recordings.DoScroll, Arg: a.arg(), Text: a.Direction, Count: a.Amount, Until: a.Until}
}

func (a *scrollArgs) onlyReveals() bool {
	return a.Target != "" && a.Direction == "" && a.Amount == 0 && a.Until == ""
}

func scroll() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "scroll",
		Doc: "Scroll the page, or with direction a target; a target alone is brought into view. " +
			"With until, goes on to that or the end. Replies with what is on screen.",
		Timeout:  navigationTimeout,
		Core:     true,
		Harmless: true,
	}, func(ctx context.Context, c *engine.Call, a *scrollArgs) (engine.Result, error) {
		e := c.Target()
		if a.Until != "" {
			return a.scrollUntil(ctx, c)
		}
		if a.onlyReveals() {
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
		what := scrolledThing(e, s)
		result := engine.Result{Subject: direction}
		switch {
		case s.Wheeled:
			result.Text = fmt.Sprintf("Turned the wheel %s over %s, which has no scrollbar of its own", direction, what)
		case s.Moved == 0:
			result.Text = fmt.Sprintf("Did not scroll: %s goes no further %s (at %d of %d px)", what, direction, s.Position, s.End)
		default:
			result.Text = fmt.Sprintf("Scrolled %s %s by %d px, to %d of %d", what, directionWords(direction), s.Moved, s.Position, s.End)
			result.View = engine.ViewportView
		}
		return result, nil
	})
}

func scrolledThing(e *page.Element, s page.Scrolled) string {
	switch {
	case e == nil:
		return "the page"
	case s.Around:
		return "the area around " + e.String()
	}
	return e.String()
}

func directionWords(direction string) string {
	return cmp.Or(map[string]string{"top": "up", "bottom": "down"}[direction], direction)
}

// scrollUntil scrolls a step at a time, since lists draw and load their rows only as those come near.
func (a *scrollArgs) scrollUntil(ctx context.Context, c *engine.Call) (engine.Result, error) {
	wanted := engine.ParseUntil(a.Until)
	direction := cmp.Or(a.Direction, "down")
	result := engine.Result{Subject: direction, View: engine.ViewportView}
	if c.Target() != nil && a.Direction == "" {
		if err := c.OnElement(ctx, "target", func(e *page.Element) error { return e.Reveal(ctx) }); err != nil {
			return engine.Result{}, err
		}
	}
	moved := 0
	for atEnd := false; ; {
		found, err := wanted.Holds(ctx, c.Tab.Tab)
		switch {
		case found:
			result.Text = fmt.Sprintf("Scrolled until %s came", wanted)
			return result, reveal(ctx, c, wanted)
		case err == nil && atEnd:
			return result, fault.New(fault.NotFound, "Scrolled %s by %d px to the end, and %s did not come.", directionWords(direction), moved, wanted)
		case err == nil:
			var step int
			step, atEnd, err = a.step(ctx, c, direction)
			moved += step
		}
		if fault.CodeOf(err) == fault.Timeout {
			return result, fault.New(fault.Timeout, "Scrolled %s by %d px in %s, and neither %s nor the end has come. "+
				"Call again to go on.", directionWords(direction), moved, c.Timeout(), wanted)
		}
		if err != nil {
			return result, err
		}
	}
}

// step scrolls once and waits for what that loads. It is at the end if it could not move and nothing more came.
func (a *scrollArgs) step(ctx context.Context, c *engine.Call, direction string) (moved int, atEnd bool, err error) {
	if err := c.Proceed(); err != nil {
		return 0, false, err
	}
	s, err := c.Tab.Scroll(ctx, c.Target(), direction, a.Amount)
	if err != nil {
		return 0, false, err
	}
	changed, err := c.Tab.AwaitLoaded(ctx, c.Target())
	if err != nil || s.Moved > 0 || s.Wheeled {
		return s.Moved, s.Wheeled && !changed, err
	}
	// More may have come meanwhile, or be about to.
	s, err = c.Tab.ScrollWhenLonger(ctx, c.Target(), direction, a.Amount)
	return s.Moved, s.Moved == 0, err
}

// reveal brings what was waited for into view. It may have been in the page all along, or be a row drawn ahead.
func reveal(ctx context.Context, c *engine.Call, wanted engine.Condition) error {
	if wanted.URL != "" {
		return nil
	}
	target, err := ax.ParseTarget(cmp.Or(wanted.Target, "text="+wanted.Text))
	if err != nil {
		return err
	}
	found, _, err := c.Tab.Matches(ctx, target)
	if err != nil || len(found) == 0 {
		return err
	}
	if err := c.Proceed(); err != nil {
		return err
	}
	return found[0].Reveal(ctx)
}
