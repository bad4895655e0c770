package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// step is a Step that has been checked.
type step struct {
	// label is its number: 3, or 2.1 for the first of the second group.
	label   string
	tool    string
	traits  Traits
	args    map[string]any
	when    *condition
	saveAs  string
	mayFail bool
	// question is not empty if the plan stops before the step.
	question string
	// carryOut, if set, takes the place of the call.
	carryOut func(Host) Outcome
}

// compile checks every step, as far as that can be done before any has run.
func compile(p *Plan, host Host) (*run, error) {
	values := declare(p)
	r := &run{strategy: cmp.Or(p.ErrorStrategy, "abort"), main: &lane{values: values}}
	known := values.clone()
	var err error
	if p.Flow != "" {
		r.main.steps, err = compileRoutine(p.Load, host)
		return r, err
	}
	r.main.steps, err = compileSteps(Group{Steps: p.Steps}, "", known, host)
	if err != nil {
		return nil, err
	}
	if len(p.Parallel) > 0 {
		r.groups, err = compileGroups(p, known, host)
		return r, err
	}
	if len(r.main.steps) > 0 {
		last := &r.main.steps[len(r.main.steps)-1]
		last.args = host.Finish(last.args)
		if err := last.vet(known, host); err != nil {
			return nil, unfit(*last, err)
		}
	}
	return r, nil
}

func compileGroups(p *Plan, known *values, host Host) ([]*lane, error) {
	var lanes []*lane
	tabs := map[string]bool{}
	for i, g := range p.Parallel {
		g.Tab = strings.TrimSpace(g.Tab)
		if g.Tab == "" || tabs[strings.ToLower(g.Tab)] || len(g.Steps) == 0 {
			return nil, invalid("Each parallel group needs steps and a tab of its own; group %d has not. No step ran.", i+1)
		}
		tabs[strings.ToLower(g.Tab)] = true
		// Earlier steps may be what opens the tab.
		mustExist := len(p.Steps) == 0 && !strings.Contains(g.Tab, "$")
		if err := host.HasTab(g.Tab); err != nil && mustExist {
			return nil, fault.New(fault.CodeOf(err), "Group %d: %s No step ran.", i+1, fault.MessageOf(err))
		}
		steps, err := compileSteps(g, fmt.Sprintf("%d.", i+1), known.clone(), host)
		if err != nil {
			return nil, err
		}
		lanes = append(lanes, &lane{steps: steps})
	}
	return lanes, nil
}

func compileSteps(g Group, prefix string, known *values, host Host) ([]step, error) {
	var steps []step
	for i, given := range g.Steps {
		s := step{
			label:   fmt.Sprint(prefix, i+1),
			tool:    given.Tool,
			traits:  host.Describe(given.Tool),
			mayFail: given.MayFail,
			saveAs:  strings.TrimPrefix(given.SaveAs, "$"),
		}
		if err := s.read(given, g.Tab, known, host); err != nil {
			return nil, unfit(s, err)
		}
		if s.saveAs != "" {
			known.expect(s.saveAs)
		}
		steps = append(steps, s)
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
	s.question, err = question(given.Suspend)
	if err != nil {
		return err
	}
	if strings.TrimSpace(given.If) != "" {
		s.when, err = parseCondition(given.If, known)
		if err != nil {
			return err
		}
	}
	if s.question != "" {
		known.expect(answerName)
	}
	if schema.Parse(given.Args, &s.args) != nil {
		return invalid("args must be an object.")
	}
	switch {
	case s.traits.RunsPlans:
		return invalid("A plan cannot hold another plan.")
	case s.tool == "" && !s.onlyAsks():
		return invalid("tool is required.")
	case tab != "" && (s.question != "" || s.leaves(tab)):
		return invalid("A step of a parallel group stays on its group's tab, and cannot suspend.")
	case s.saveAs != "" && checkName(s.saveAs) != nil:
		return checkName(s.saveAs)
	}
	s.args = host.Complete(s.tool, s.args, tab)
	return s.vet(known, host)
}

func (s *step) onlyAsks() bool { return s.question != "" && len(s.args) == 0 && s.saveAs == "" }

// leaves reports whether the step would work on another tab than that one.
func (s *step) leaves(tab string) bool {
	named, _ := s.args["tab"].(string)
	return s.traits.ChoosesTab || named != "" && !strings.EqualFold(named, tab)
}

// vet checks a step's arguments, with a probe for each value that an earlier
// step has yet to save. What is wrong only with a probe is not the step's fault.
func (s *step) vet(known *values, host Host) error {
	if s.tool == "" {
		return nil
	}
	args, probed, err := known.fill(s.args, probe)
	if err != nil {
		return err
	}
	err = host.Vet(s.tool, args)
	if err == nil || len(probed) == 0 {
		return err
	}
	if schema.IsAbout(err, probed) || s.changesWithProbe(err, known, host) {
		return nil
	}
	return err
}

// changesWithProbe is true if the step passes with another probe, or if no other
// probe brings the same refusal.
func (s *step) changesWithProbe(refusal error, known *values, host Host) bool {
	same := false
	for _, other := range otherProbes {
		args, _, _ := known.fill(s.args, other) // it succeeded with the first
		err := host.Vet(s.tool, args)
		if err == nil {
			return true
		}
		same = same || err.Error() == refusal.Error()
	}
	return !same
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
