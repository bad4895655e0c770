package plan

import (
	"context"
	"encoding/json"
	"fmt"
)

// Caller makes a call for a step.
type Caller func(tool string, args json.RawMessage) Outcome

// Routine is steps that another package carries out, as it does those of a flow.
type Routine interface {
	// Steps are the calls as they are written. One that makes no call has no Args.
	Steps() []Step
	// Run carries out step i. It is called again for a step that was held.
	Run(ctx context.Context, i int, call Caller) Outcome
}

// TextVars returns the plan's variables as texts.
func (p *Plan) TextVars() map[string]string {
	texts := map[string]string{}
	for name, value := range p.Vars {
		texts[name] = asText(value)
	}
	return texts
}

func compileRoutine(load func() (Routine, error), host Host) ([]step, error) {
	routine, err := load()
	if err != nil {
		return nil, err
	}
	var steps []step
	for i, given := range routine.Steps() {
		s := step{label: fmt.Sprint(i + 1), tool: given.Tool}
		if given.Args != nil {
			if err := host.Vet(given.Tool, given.Args); err != nil {
				return nil, unfit(s, err)
			}
		}
		s.carryOut = func(host Host) Outcome {
			return routine.Run(host.Context(), i, func(tool string, args json.RawMessage) Outcome {
				return host.Call(s.label, tool, args)
			})
		}
		steps = append(steps, s)
	}
	return steps, nil
}
