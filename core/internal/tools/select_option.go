package tools

import (
	"context"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

type selectArgs struct {
	engine.Acting `hide:"true"`
	Targeted
	Values []string `json:"values" doc:"Labels or values"`
}

func (a *selectArgs) Intent() engine.Intent {
	slot := engine.Slot{Arg: "target", Target: a.Target, Presses: true, Options: a.Values}
	return engine.Intent{Effect: engine.Acts, Slots: []engine.Slot{slot}}
}

func selectOption() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "select_option",
		Doc:     "Choose options in a select, combobox or listbox.",
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *selectArgs) (engine.Result, error) {
		var labels []string
		err := c.OnElement(ctx, "target", func(e *page.Element) (err error) {
			labels, err = e.Select(ctx, a.Values)
			return err
		})
		if err != nil {
			return engine.Result{}, err
		}
		chosen := strings.Join(labels, ", ")
		return engine.Result{
			Text:   "Selected " + ax.Quote(ax.Clip(chosen, 200)) + " in " + c.Target().String(),
			Values: map[ax.ID]string{c.Target().ID: chosen},
			Chosen: map[string][]string{"target": labels},
		}, nil
	})
}
