package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/flowrun"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
)

type planArgs struct {
	engine.Acting `hide:"true"`
	plan.Plan
}

func (a *planArgs) Check() error {
	if a.Flow != "" && (a.Tab != "" || a.Until != "" || a.Settle != "") {
		return invalid("A flow runs on your current tab and does its own waiting, so it takes no tab, until or settle.")
	}
	return a.Plan.Check()
}

func (a *planArgs) Intent() engine.Intent {
	return engine.Intent{Plan: &a.Plan}
}

func runPlan() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "run_plan",
		Doc:     "Run up to 500 tool calls in one; replies with a line a step and one diff. In args, $name or $name.field is a var or a saveAs result.",
		InPlans: plan.Traits{RunsPlans: true},
		Scope:   engine.HoldsNothing,
		Core:    true,
		Timeout: -1,
	}, func(_ context.Context, c *engine.Call, a *planArgs) (engine.Result, error) {
		a.Load = func() (plan.Routine, error) { return flowrun.ForAgent(c, a.Flow, a.TextVars(), All()) }
		return c.RunPlan(&a.Plan)
	})
}
