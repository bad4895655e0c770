// Package flowrun runs the steps of a flow through the pipeline, and waits
// after each until what it expects has come.
package flowrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// Script is a flow whose steps their tools have accepted.
type Script struct {
	Program *flow.Program
	steps   []step
}

// step is an instruction as its tool reads it. The tool is nil if it only expects.
type step struct {
	flow.Instruction
	tool   *engine.Tool
	intent engine.Intent
}

// Compile checks every step. Its error joins the mistakes, each with its position.
func Compile(program *flow.Program, tools []*engine.Tool) (*Script, error) {
	script := &Script{Program: program}
	var mistakes []error
	for _, instruction := range program.Steps {
		s := step{Instruction: instruction}
		err := s.read(tools)
		isKnown := func(other error) bool { return other.Error() == err.Error() } // a flow may be called twice
		if err != nil && !slices.ContainsFunc(mistakes, isKnown) {
			mistakes = append(mistakes, err)
		}
		script.steps = append(script.steps, s)
	}
	return script, errors.Join(mistakes...)
}

func (s *step) read(tools []*engine.Tool) (err error) {
	if s.Tool == "" {
		return nil
	}
	s.tool, err = s.findTool(tools)
	if err != nil {
		return err
	}
	_, isShort := s.Args[""]
	if isShort {
		return s.At.Errorf("%s needs its arguments by name, as in %s: {%s}", s.Tool, s.Tool, exampleArgs(s.tool))
	}
	s.Args = s.onBase(s.Args)
	args, err := s.tool.Parse(schema.Encode(s.Args))
	if err != nil {
		return s.placeOfArg(schema.PathOf(err)).Errorf("%s: %s", s.Tool, fault.MessageOf(err))
	}
	s.intent = args.Intent()
	switch {
	case s.intent.Plan != nil:
		return s.At.Errorf("a flow cannot hold a plan; call another flow with flow:")
	case engine.StraySecret(args) != "":
		return s.At.Errorf("a flow gives no secret to a script; type it or put it in a URL")
	}
	for _, slot := range s.intent.Slots {
		target, _ := ax.ParseTarget(slot.Target) // the tool has checked it
		switch {
		case target.Ref != "":
			return s.placeOfArg(slot.Arg).Errorf(`a ref such as %s means nothing in another run; name the element, as in button "Save"`, target.Ref)
		case strings.ContainsAny(target.CSS, "“”‘’"):
			return s.placeOfArg(slot.Arg).Errorf("the target has curly quotes, as text from a web page does: type them again")
		}
	}
	return nil
}

func (s *step) findTool(tools []*engine.Tool) (*engine.Tool, error) {
	names := slices.Clone(flow.StepKeys)
	for _, tool := range tools {
		if tool.Name == s.Tool {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	if slices.Contains(flow.Kinds, flow.Kind(s.Tool)) {
		return nil, s.At.Errorf("%s is an expectation, and belongs under a step's expect:", s.Tool)
	}
	return nil, s.placeOfArg("").Errorf("there is no tool %q; the nearest is %s", ax.Clip(s.Tool, 60), schema.Nearest(s.Tool, names))
}

func exampleArgs(tool *engine.Tool) string {
	var described struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	_ = json.Unmarshal(tool.Schema(), &described) // it was made from a struct
	names := described.Required
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(described.Properties))
	}
	return strings.Join(names, ": …, ") + ": …"
}

// onBase completes the addresses that start at the root, if the tool opens them.
// An origin of / is the base itself.
func (s *step) onBase(args map[string]any) map[string]any {
	if args["origin"] == "/" {
		args = maps.Clone(args)
		args["origin"] = s.Wording.Base
	}
	parsed, err := s.tool.Parse(schema.Encode(args))
	if err != nil || len(parsed.Intent().URLs) == 0 {
		return args
	}
	complete := func(value any) any {
		address, isText := value.(string)
		if isText && startsAtRoot(address) {
			return s.Wording.Base + address
		}
		return value
	}
	args = maps.Clone(args)
	if args["url"] != nil {
		args["url"] = complete(args["url"])
	}
	list, _ := args["urls"].([]any)
	for i := range list {
		list[i] = complete(list[i])
	}
	return args
}

func startsAtRoot(address string) bool {
	return strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//")
}

func (s *step) placeOfArg(path string) flow.Position { return cmp.Or(s.ArgsAt[path], s.At) }

// patience is how long the step waits for its target, and then for what it expects.
func (s *step) patience() time.Duration { return cmp.Or(s.Timeout, flow.DefaultTimeout) }

// address is the first that the step opens, or "".
func (s *step) address() string {
	for _, address := range s.intent.URLs {
		if *address != "" {
			return *address
		}
	}
	return ""
}

// Len counts the steps.
func (s *Script) Len() int { return len(s.steps) }

// CheckStart refuses a flow that could not begin in a browser with no page open.
func (s *Script) CheckStart() error {
	for _, step := range s.steps {
		switch {
		case startsAtRoot(step.address()):
			return step.placeOfArg("url").Errorf("%s is on no server: give the flow a base, or run it with --base-url", step.address())
		case step.address() != "":
			return nil
		}
	}
	return nil
}

// Secrets are the names of those that the steps type or open, in capitals and sorted.
func (s *Script) Secrets() []string {
	names := map[string]bool{}
	for _, step := range s.steps {
		secrets.Replace(string(schema.Encode(step.Args)), func(name string) string {
			names[strings.ToUpper(name)] = true
			return ""
		})
	}
	return slices.Sorted(maps.Keys(names))
}

// Risks describes the steps up to last that look hard to undo, with their origins.
func (s *Script) Risks(last int) []string {
	var risks []string
	at := "a blank page"
	for i, step := range s.steps[:last] {
		at = cmp.Or(origins.Of(step.address()), at)
		risk := step.writtenRisk()
		if risk != "" {
			risks = append(risks, fmt.Sprintf("step %d: %s on %s (%s)", i+1, step.Step, at, risk))
		}
	}
	return risks
}

// writtenRisk judges a step by the names in its targets.
func (s *step) writtenRisk() string {
	if s.tool == nil {
		return ""
	}
	var elements []recordings.Element
	for _, slot := range s.intent.Slots {
		target, _ := ax.ParseTarget(slot.Target) // the tool has checked it
		elements = append(elements, recordings.Element{Arg: slot.Arg, Role: cmp.Or(target.Role, "button"), Name: target.Name + target.Text})
	}
	risk, _ := s.tool.Risk(schema.Encode(s.Args), elements) // the tool has checked them
	return string(cmp.Or(risk, s.tool.LocalRisk(schema.Encode(s.Args))))
}
