package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

func virtualDesk() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "virtual_desk",
		Doc:      "List the tabs with their owners, and the browser's status.",
		Scope:    engine.HoldsDesk,
		ReadOnly: true,
	}, func(ctx context.Context, c *engine.Call, _ *sharedOnly) (engine.Result, error) {
		b, err := c.Engine().Desk.Browser.Need(ctx)
		if err != nil {
			return engine.Result{}, err
		}
		focused := b.FocusedTab(ctx)
		tabs := []tabData{}
		var lines []string
		for _, t := range b.Tabs() {
			data := describeTab(c, t)
			data.Focused = t == focused
			notes := []string{cmp.Or(data.Owner, "no agent")}
			if data.Owner == c.Agent.Name {
				notes[0] = "yours"
			}
			if data.Current {
				notes = append(notes, "current")
			}
			if data.Focused {
				notes = append(notes, "focused")
			}
			if data.Dialog != "" {
				notes = append(notes, "dialog open")
			}
			if data.Readiness != "" && data.Readiness != "complete" {
				notes = append(notes, data.Readiness)
			}
			tabs = append(tabs, data)
			lines = append(lines, fmt.Sprintf("%s (%s)", data, strings.Join(notes, ", ")))
		}
		head := fmt.Sprintf("%s · tabs: %d", c.Engine().State().Browser, len(tabs))
		return engine.Result{Text: strings.Join(append([]string{head}, lines...), "\n"), Data: tabs}, nil
	})
}
