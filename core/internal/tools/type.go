package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

type typeArgs struct {
	engine.Acting `hide:"true"`
	Targeted
	Text   string `json:"text" doc:"{{secret:NAME}} enters a secret that you are not told"`
	Clear  *bool  `json:"clear,omitempty" doc:"Default true; false appends"`
	Submit bool   `json:"submit,omitempty" doc:"Press Enter afterwards"`
}

func (a *typeArgs) Intent() engine.Intent {
	slot := engine.Slot{Arg: "target", Target: a.Target, Text: &a.Text}
	if a.Submit {
		slot.Key = "Enter"
	}
	return engine.Intent{Effect: engine.Acts, Slots: []engine.Slot{slot}, Operations: a.operations()}
}

func (a *typeArgs) operations() []recordings.Operation {
	ops := []recordings.Operation{{Verb: recordings.DoFill, Arg: "target", Text: a.Text}}
	if a.Clear != nil && !*a.Clear {
		ops[0].Verb = recordings.DoAppend
	}
	if a.Submit {
		ops = append(ops, recordings.Operation{Verb: recordings.DoPress, Text: "Enter"})
	}
	return ops
}

func typeText() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "type",
		Doc:     "Type into a field or editor as a user would, and check that it holds the text.",
		Core:    true,
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *typeArgs) (engine.Result, error) {
		result, typed := c.Done().(engine.Result)
		if !typed {
			result.Values = map[ax.ID]string{}
			how := page.Typing{Append: a.Clear != nil && !*a.Clear, Keys: true}
			line, err := enter(ctx, c, "target", a.Text, how, result.Values)
			if err != nil {
				if a.Submit && fault.CodeOf(err) == fault.NotConfirmed {
					c.Note("Enter was not pressed.")
				}
				return result, err
			}
			result.Text = "Typed into " + line
			c.Did(result)
		}
		if !a.Submit || c.Tab.Obstacle() != nil {
			return result, nil
		}
		if typed {
			if err := c.Target().Focus(ctx); err != nil {
				return result, err
			}
		}
		if err := c.PressKey(ctx, "Enter", 0); err != nil {
			return result, err
		}
		result.Text += " and pressed Enter"
		return result, nil
	})
}

// enter gives a slot's field a value, notes it in values, and returns the
// field's line as it now reads.
func enter(ctx context.Context, c *engine.Call, arg, text string, how page.Typing, values map[ax.ID]string) (string, error) {
	var err error
	if text, how.Secret, err = c.Typed(arg, text); err != nil {
		return "", err
	}
	var entered page.Entered
	err = c.OnElement(ctx, arg, func(e *page.Element) (err error) {
		entered, err = e.Enter(ctx, text, how)
		return err
	})
	if err != nil {
		return "", err
	}
	values[entered.Field] = entered.Value
	e := c.Element(arg)
	switch {
	case entered.Unverified != "":
		return e.String() + " (" + entered.Unverified + ", so that was not checked)", nil
	case entered.OnlySuggests:
		return e.String() + " (that is none of its options, so it may drop the text unless you choose one)", nil
	case how.Secret:
		return e.String() + " value=[redacted]", nil
	case entered.Toggle:
		return e.String() + map[string]string{"true": " checked", "false": " not checked"}[entered.Value], nil
	case entered.Value == text && !how.Keys:
		return e.String(), nil // a form's values are long to hear again
	}
	return e.String() + " value=" + ax.Quote(ax.Clip(entered.Value, 80)), nil
}
