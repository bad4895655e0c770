package tools

import (
	"context"
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

func tabStatus() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "tab_status",
		Doc:      "A tab's URL, title, readiness and error count, without asking the page.",
		Scope:    engine.BesideTab,
		ReadOnly: true,
	}, func(_ context.Context, c *engine.Call, _ *sharedOnly) (engine.Result, error) {
		data := describeTab(c, c.Tab.Tab)
		return engine.Result{Text: fmt.Sprintf("%s · %s · errors: %d", data, data.Readiness, data.Errors), Data: data}, nil
	})
}
