package flowrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// routine is a flow as the steps of an agent's plan.
type routine struct{ runner *Runner }

// ForAgent loads a flow of the agent's own project, by name or path.
func ForAgent(c *engine.Call, ref string, vars flow.Vars, tools []*engine.Tool) (plan.Routine, error) {
	projects := c.FlowFolders()
	if len(projects) == 0 {
		return nil, fault.New(fault.Forbidden, "Flows come from a project's folder, and this agent has none. "+
			"Start `pitwall mcp`, `pitwall serve` or `pitwall` in that folder. No step ran.")
	}
	program, loader, err := load(ref, projects, vars)
	if err != nil {
		return nil, refusal(err, loader)
	}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if !slices.Contains(program.Declared, name) {
			declared := slices.Compact(slices.Sorted(slices.Values(program.Declared)))
			return nil, fault.New(fault.InvalidArgs, "The flow has no variable %s; it has %s. No step ran.", name, cmp.Or(strings.Join(declared, ", "), "none"))
		}
	}
	script, err := Compile(program, tools)
	if err != nil {
		return nil, refusal(err, loader)
	}
	return routine{runner: NewRunner(script, c.Agent, Options{})}, nil
}

// load reads the flow from the first project that has it. If none has, it fails as the first does.
func load(ref string, projects []string, vars flow.Vars) (*flow.Program, flow.Loader, error) {
	loaderOf := func(project string) flow.Loader { return flow.Loader{Project: project, Confined: true, Vars: vars} }
	var firstErr error
	for _, project := range projects {
		program, err := loaderOf(project).Load(ref)
		_, isMissing := errors.AsType[*flow.NotFoundError](err)
		if !isMissing && !errors.Is(err, flow.ErrOutside) {
			return program, loaderOf(project), err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, loaderOf(projects[0]), firstErr
}

func refusal(err error, loader flow.Loader) error {
	said := ax.Clip(ax.Plain(strings.ReplaceAll(err.Error(), "\n", "; ")), 1500)
	_, isMissing := errors.AsType[*flow.NotFoundError](err)
	switch {
	case errors.Is(err, flow.ErrOutside):
		return fault.New(fault.Forbidden, "Only the project's own flows can be run: %s. No step ran.", said)
	case isMissing:
		names := ax.Clip(ax.Plain(strings.Join(loader.Names(), ", ")), 500)
		return fault.New(fault.NotFound, "A flow is missing: %s. The project has: %s. No step ran.", said, cmp.Or(names, "none"))
	}
	return fault.New(fault.InvalidArgs, "The flow cannot run: %s. No step ran.", strings.TrimSuffix(said, "."))
}

func (r routine) Steps() []plan.Step {
	var steps []plan.Step
	for _, s := range r.runner.script.steps {
		written := plan.Step{Tool: "expect"}
		if s.tool != nil {
			written = plan.Step{Tool: s.Tool, Args: schema.Encode(s.Args)}
		}
		steps = append(steps, written)
	}
	return steps
}

func (r routine) Run(ctx context.Context, i int, call plan.Caller) plan.Outcome {
	result, err := r.runner.Step(ctx, i, call)
	out := result.Outcome
	out.Said = cmp.Or(out.Said, "Checked")
	switch {
	case err != nil:
		out.Code = cmp.Or(fault.CodeOf(err), fault.Cancelled)
		out.Said = fault.MessageOf(err)
	case out.Code == fault.Held:
	case len(result.Failures) == 0:
		out.Code = "" // it may have failed as the flow allows
	case out.Code == "" || !slices.ContainsFunc(result.Failures, Failure.OfCall):
		out.Code = cmp.Or(result.Failures[0].Code, fault.AssertionFailed)
		out.Said = unmetWords(result)
	}
	return out
}

func unmetWords(result Result) string {
	var sentences []string
	for _, f := range result.Failures {
		d := f.Difference()
		sentences = append(sentences, fmt.Sprintf("%s: expected %s, got %s.", ax.Plain(d.What), ax.Quote(ax.Clip(d.A, 200)), ax.Quote(ax.Clip(d.B, 200))))
	}
	if result.Outcome.Call != 0 {
		sentences = append(sentences, "The step's call was made; do not repeat it blindly.")
	}
	return strings.Join(sentences, " ")
}
