// Package plan runs many tool calls as one: it checks a plan, fills in its
// variables, and remembers where it stopped. It knows nothing of browsers.
package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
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
}

// Step is one call.
type Step struct {
	Tool    string          `json:"tool,omitempty"`
	Args    json.RawMessage `json:"args,omitempty" alias:"params"`
	If      string          `json:"if,omitempty" doc:"$title == 'Orders'"`
	SaveAs  string          `json:"saveAs,omitempty" alias:"save_as"`
	Suspend any             `json:"suspend,omitempty" doc:"Stop first with this question; sets $answer"`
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
	case from != nil && steps > 0:
		return invalid("resume goes on with a plan that has begun. Give it without steps.")
	case from == nil && steps == 0:
		return invalid("Give steps, parallel or resume.")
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
	if json.Unmarshal(p.Resume, &from.ID) == nil && !strings.HasPrefix(from.ID, "{") || len(p.Resume) == 0 || string(p.Resume) == "{}" {
		if from.ID == "" {
			return nil, nil
		}
		return &from, nil
	}
	if err := schema.Parse(p.Resume, &from); err != nil {
		return nil, invalid("resume takes {planId, answer}. %s", fault.MessageOf(err))
	}
	return &from, nil
}

// step is a Step that has been checked.
type step struct {
	// label is its number: 3, or 2.1 for the first of the second group.
	label, tool string
	args        map[string]any
	when        *condition
	saveAs      string
	// question is not empty if the plan stops before the step.
	question string
}

// compile checks every step, as far as that can be done before any has run.
func compile(p *Plan, host Host) (*run, error) {
	values := declare(p)
	r := &run{strategy: cmp.Or(p.ErrorStrategy, "abort"), main: &lane{values: values}}
	known := values.clone()
	var err error
	if r.main.steps, err = compileSteps(Group{Steps: p.Steps}, "", known, host); err != nil {
		return nil, err
	}
	if last := len(r.main.steps) - 1; last >= 0 && len(p.Parallel) == 0 {
		r.main.steps[last].args = host.Finish(r.main.steps[last].args)
		if err := r.main.steps[last].vet(known, host); err != nil {
			return nil, unfit(r.main.steps[last], err)
		}
	}
	tabs := map[string]bool{}
	for i, g := range p.Parallel {
		g.Tab = strings.TrimSpace(g.Tab)
		if g.Tab == "" || tabs[strings.ToLower(g.Tab)] || len(g.Steps) == 0 {
			return nil, invalid("Each parallel group needs steps and a tab of its own; group %d has not. No step ran.", i+1)
		}
		tabs[strings.ToLower(g.Tab)] = true
		// Earlier steps may be what opens the tab.
		if err := host.HasTab(g.Tab); err != nil && len(p.Steps) == 0 && !strings.Contains(g.Tab, "$") {
			return nil, fault.New(fault.CodeOf(err), "Group %d: %s No step ran.", i+1, fault.MessageOf(err))
		}
		steps, err := compileSteps(g, fmt.Sprintf("%d.", i+1), known.clone(), host)
		if err != nil {
			return nil, err
		}
		r.groups = append(r.groups, &lane{steps: steps})
	}
	return r, nil
}

func compileSteps(g Group, prefix string, known *values, host Host) ([]step, error) {
	steps := make([]step, len(g.Steps))
	for i, given := range g.Steps {
		s := &steps[i]
		s.label, s.tool, s.saveAs = fmt.Sprint(prefix, i+1), given.Tool, strings.TrimPrefix(given.SaveAs, "$")
		if err := s.read(given, g.Tab, known, host); err != nil {
			return nil, unfit(*s, err)
		}
		if s.saveAs != "" {
			known.expect(s.saveAs)
		}
	}
	return steps, nil
}

func unfit(s step, err error) error {
	return fault.New(cmp.Or(fault.CodeOf(err), fault.InvalidArgs), "Step %s: %s No step ran.", s, fault.MessageOf(err))
}

func (s step) String() string {
	if s.tool == "" {
		return s.label
	}
	return s.label + " (" + ax.Plain(ax.Clip(s.tool, 40)) + ")"
}

// read fills in a step of the group on tab, or with no tab of the plan itself.
func (s *step) read(given Step, tab string, known *values, host Host) (err error) {
	if s.question, err = question(given.Suspend); err != nil {
		return err
	}
	if strings.TrimSpace(given.If) != "" {
		if s.when, err = parseCondition(given.If, known); err != nil {
			return err
		}
	}
	if s.question != "" {
		known.expect(answerName)
	}
	if schema.Parse(given.Args, &s.args) != nil {
		return invalid("args must be an object.")
	}
	switch other, _ := s.args["tab"].(string); {
	case s.tool == "run_plan":
		return invalid("A plan cannot hold another plan.")
	case s.tool == "" && (s.question == "" || len(s.args) > 0 || s.saveAs != ""):
		return invalid("tool is required.")
	case tab != "" && (s.question != "" || s.tool == "switch_tab" || other != "" && !strings.EqualFold(other, tab)):
		return invalid("A step of a parallel group stays on its group's tab, and cannot suspend.")
	case s.saveAs != "" && checkName(s.saveAs) != nil:
		return checkName(s.saveAs)
	}
	s.args = host.Complete(s.tool, s.args, tab)
	return s.vet(known, host)
}

// vet checks a step's arguments, with a probe for each value that an earlier
// step has yet to save. What is wrong only with a probe is not the step's fault.
func (s *step) vet(known *values, host Host) error {
	if s.tool == "" {
		return nil
	}
	args, probed, err := known.fill(s.args)
	if err != nil {
		return err
	}
	if err = host.Vet(s.tool, args); err == nil || len(probed) == 0 {
		return err
	}
	text := fault.MessageOf(err)
	if strings.Contains(text, `"`+probe+`"`) || slices.Contains(probed, "url") && fault.CodeOf(err) == fault.Forbidden && strings.Contains(text, "opened") ||
		slices.ContainsFunc(probed, func(path string) bool { return strings.HasPrefix(text, path) }) {
		return nil
	}
	return err
}

// question reads suspend, which is a question, {question} or true.
func question(suspend any) (string, error) {
	const plain = "Go on?"
	switch v := suspend.(type) {
	case nil:
		return "", nil
	case string:
		return strings.TrimSpace(v), nil
	case bool:
		if v {
			return plain, nil
		}
		return "", nil
	}
	var long struct {
		Question string `json:"question,omitempty"`
	}
	if err := schema.Parse(schema.Encode(suspend), &long); err != nil {
		return "", invalid("suspend takes a question. %s", fault.MessageOf(err))
	}
	return cmp.Or(strings.TrimSpace(long.Question), plain), nil
}
