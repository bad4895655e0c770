package tools

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

type clickArgs struct {
	engine.Acting `hide:"true"`
	Targeted
	Button    string   `json:"button,omitempty" enum:"left,right,middle"`
	Count     int      `json:"count,omitempty" doc:"2 double-clicks"`
	Modifiers []string `json:"modifiers,omitempty" doc:"Shift, Control, Alt, Meta"`
	Hold      int      `json:"hold,omitempty" doc:"ms to keep the button down"`
}

func (a *clickArgs) Check() error {
	if a.Count < 0 || a.Count > 3 {
		return invalid("count must be 1, 2 or 3.")
	}
	if a.Hold > 0 && a.Count > 1 {
		return invalid("hold is for one press. Leave count out.")
	}
	if err := checkHold(a.Hold); err != nil {
		return err
	}
	_, err := keys.Modifiers(a.Modifiers)
	return err
}

func (a *clickArgs) Intent() engine.Intent {
	click := recordings.Operation{Verb: recordings.DoClick, Arg: "target", Button: a.Button, Count: a.Count, Hold: a.Hold, Values: a.Modifiers}
	return engine.Intent{Effect: engine.Acts, Slots: a.pressed(), Operations: []recordings.Operation{click}}
}

func click() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "click",
		Doc:     `Click one element and report what that caused. target: a ref (e12), button "Save", text=Sign in, x,y or CSS.`,
		Core:    true,
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *clickArgs) (engine.Result, error) {
		modifiers, _ := keys.Modifiers(a.Modifiers) // checked
		press := page.Press{Button: cmp.Or(a.Button, "left"), Count: max(a.Count, 1), Modifiers: modifiers, Hold: milliseconds(a.Hold)}
		verb := cmp.Or(map[int]string{2: "Double-clicked", 3: "Triple-clicked"}[a.Count],
			map[string]string{"right": "Right-clicked", "middle": "Middle-clicked"}[a.Button], "Clicked")
		err := c.OnElement(ctx, "target", func(e *page.Element) error {
			if chosen, err := e.ChooseOption(ctx, modifiers != 0); chosen || err != nil {
				verb = "Selected"
				return err
			}
			return e.Click(ctx, press)
		})
		if err != nil {
			return engine.Result{}, err
		}
		if c.Target().Locator.Tag == "select" && c.Target().Role == "combobox" {
			c.Note("The browser draws its list, not the page. Choose with select_option, or click an option by name.")
		}
		if c.Target().Parked {
			c.Note("It is kept out of sight for screen readers, so it was activated as they do, without the pointer.")
		}
		return engine.Result{Text: verb + " " + hit(c.Target()) + heldFor(a.Hold)}, nil
	})
}

// longestHold is the most milliseconds that one call keeps buttons and keys down.
const longestHold = 20000

func checkHold(ms int) error {
	if ms < 0 || ms > longestHold {
		return invalid("hold is in milliseconds, from 1 to %d.", longestHold)
	}
	return nil
}

func milliseconds(ms int) time.Duration { return time.Duration(ms) * time.Millisecond }

func heldFor(ms int) string {
	if ms == 0 {
		return ""
	}
	return fmt.Sprintf(", held for %d ms", ms)
}

// hit names an element that the pointer went to.
func hit(e *page.Element) string {
	if e.At != nil {
		return fmt.Sprintf("%s at %g,%g", e.InContext(), e.At.X, e.At.Y)
	}
	if e.Phrase.Text != "" {
		return ax.Quote(ax.Clip(e.Phrase.Text, 80)) + " in " + e.InContext()
	}
	return e.InContext()
}
