// Package plan runs many tool calls as one: it checks a plan, fills in its
// variables, and remembers where it stopped. It knows nothing of browsers.
package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// The limits of a plan.
const (
	MaxSteps  = 500
	MaxGroups = 16
	MaxVars   = 200
)

// Plan is the arguments of run_plan, less those that every tool takes.
type Plan struct {
	Steps         []Step          `json:"steps,omitempty"`
	Vars          map[string]any  `json:"vars,omitempty"`
	ErrorStrategy string          `json:"errorStrategy,omitempty" alias:"error_strategy" enum:"abort,continue,capture_image"`
	Parallel      []Group         `json:"parallel,omitempty" doc:"[{tab, steps}], run at once after steps"`
	Resume        json.RawMessage `json:"resume,omitempty" doc:"{planId, answer}"`
	Flow          string          `json:"flow,omitempty" doc:"A saved flow's name or path, in place of steps"`
	// Load reads Flow. It is set by whoever runs the plan.
	Load func() (Routine, error) `json:"-"`
}

// Step is one call.
type Step struct {
	Tool    string          `json:"tool,omitempty"`
	Args    json.RawMessage `json:"args,omitempty" alias:"params"`
	If      string          `json:"if,omitempty" doc:"$title == 'Orders'"`
	SaveAs  string          `json:"saveAs,omitempty" alias:"save_as"`
	Suspend any             `json:"suspend,omitempty" doc:"Stop first with this question; sets $answer"`
	// MayFail is for exports, which keep a call that failed after it had touched the page.
	MayFail bool `json:"mayFail,omitempty" alias:"may_fail" hide:"true"`
}

// Group is steps that run on one tab, beside the other groups. Its fields are
// hidden so that a model is not shown the schema of a step twice.
type Group struct {
	Tab   string `json:"tab" hide:"true"`
	Steps []Step `json:"steps" hide:"true"`
}

type resumption struct {
	ID     string `json:"planId" alias:"id,plan,plan_id"`
	Answer any    `json:"answer,omitempty"`
}

func invalid(format string, args ...any) error { return fault.New(fault.InvalidArgs, format, args...) }

// Check rejects a plan of the wrong shape or size.
func (p *Plan) Check() error {
	steps := 0
	for _, g := range p.groups() {
		steps += len(g.Steps)
	}
	from, err := p.resumption()
	switch {
	case err != nil:
		return err
	case steps > MaxSteps || len(p.Parallel) > MaxGroups || len(p.Vars) > MaxVars:
		return fault.New(fault.TooLarge, "A plan takes at most %d steps, %d parallel groups and %d vars; this has %d, %d and %d. Split it.",
			MaxSteps, MaxGroups, MaxVars, steps, len(p.Parallel), len(p.Vars))
	case p.Flow != "" && (steps > 0 || from != nil):
		return invalid("flow takes the place of steps, parallel and resume. Give only one of them.")
	case from != nil && steps > 0:
		return invalid("resume goes on with a plan that has begun. Give it without steps.")
	case from == nil && steps == 0 && p.Flow == "":
		return invalid("Give steps, parallel or resume, or a flow.")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Vars)) {
		if err := checkName(name); err != nil {
			return err
		}
	}
	return nil
}

// groups are the plan's own steps, as a group with no tab, and then the parallel ones.
func (p *Plan) groups() []Group { return append([]Group{{Steps: p.Steps}}, p.Parallel...) }

// resumption reads resume, which is {planId, answer} or the id alone.
func (p *Plan) resumption() (*resumption, error) {
	var from resumption
	isText := json.Unmarshal(p.Resume, &from.ID) == nil
	switch {
	case len(p.Resume) == 0, string(p.Resume) == "{}", isText && from.ID == "":
		return nil, nil
	case isText && !strings.HasPrefix(from.ID, "{"):
		return &from, nil
	}
	if err := schema.Parse(p.Resume, &from); err != nil {
		return nil, invalid("resume takes {planId, answer}. %s", fault.MessageOf(err))
	}
	return &from, nil
}
