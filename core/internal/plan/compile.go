package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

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
