package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/recordings"
)

type planArgs struct {
	engine.Acting `hide:"true"`
	plan.Plan
}

// Effect is none of its own: each step passes the gate by itself.
func (a *planArgs) Effect() engine.Effect { return engine.Reads }

// Asks keeps the plan from being put to the human on top of its steps.
func (a *planArgs) Asks() recordings.HoldKind { return recordings.HoldApproval }

func (a *planArgs) Withhold() { engine.WithholdPlan(&a.Plan) }

func runPlan() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "run_plan", Doc: "Run up to 500 tool calls in one; replies with a line a step and one diff. In args, $name or $name.field is a var or a saveAs result.",
		Effect: engine.RunsScript, Scope: engine.HoldsNothing, Core: true, Timeout: -1,
	}, func(_ context.Context, c *engine.Call, a *planArgs) (engine.Result, error) {
		return c.RunPlan(&a.Plan)
	})
}
