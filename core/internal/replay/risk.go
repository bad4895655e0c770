package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/tools"
	"github.com/pitwall-dev/pitwall/recordings"
)

// The risks that only a step from someone else's file has.
const (
	riskUnreadable gate.Risk = "unreadable"
	riskPlan       gate.Risk = "plan"
	riskElement    gate.Risk = "unknown element"
)

// foundAgain stands for the ref that a recorded element will have in the replay.
const foundAgain = "e0"

// Risks describes the steps that look hard to undo, with their origins.
func (s *Script) Risks() []string {
	var risks []string
	at := "a blank page"
	for _, i := range s.chosen {
		step := s.all[i]
		at = cmp.Or(origins.Of(s.rebase(step.Target.URL)), origins.Of(s.rebase(step.Address())), at)
		risk := s.listedRisk(step)
		if risk != "" {
			risks = append(risks, fmt.Sprintf("step %d: %s on %s (%s)", step.N, step, at, risk))
		}
	}
	return risks
}

// listedRisk lets the recording raise a step's risk, having seen the page, but not lower it.
func (s *Script) listedRisk(step recordings.Step) gate.Risk {
	return cmp.Or(gate.Risk(step.Target.Risk), s.riskOf(step))
}

// riskOf judges the arguments that the replay will send, as the tool reads them.
func (s *Script) riskOf(step recordings.Step) gate.Risk {
	var elements []recordings.Element
	sent := step.ArgsWith(func(el recordings.Element) string {
		el.Role = cmp.Or(el.Role, "button") // a Recorder file may give only a name
		elements = append(elements, el)
		return foundAgain
	})
	s.rebaseArgs(sent)
	call, err := readCall(step.Tool, sent)
	if err != nil {
		return riskUnreadable
	}
	risk, err := call.tool.Risk(call.raw, elements)
	if err != nil {
		return riskUnreadable
	}
	return cmp.Or(risk, unseenRisk(call.args.Intent()), call.tool.LocalRisk(call.raw))
}

// parsedCall is a step's arguments as its tool reads them.
type parsedCall struct {
	tool *engine.Tool
	raw  json.RawMessage
	args engine.Args
}

var allTools = sync.OnceValue(tools.All)

func readCall(name string, sent map[string]any) (parsedCall, error) {
	i := slices.IndexFunc(allTools(), func(tool *engine.Tool) bool { return tool.Name == name })
	if i < 0 {
		return parsedCall{}, fmt.Errorf("there is no tool %q", name)
	}
	tool := allTools()[i]
	raw, _ := json.Marshal(sent) // they were read from JSON
	args, err := tool.Parse(raw)
	return parsedCall{tool: tool, raw: raw, args: args}, err
}

// unseenRisk is that of a step which does something that the list could not show.
func unseenRisk(intent engine.Intent) gate.Risk {
	pressesUnrecorded := func(slot engine.Slot) bool {
		return (slot.Presses || slot.Key != "") && slot.Target != "" && slot.Target != foundAgain
	}
	switch {
	case intent.Plan != nil:
		return riskPlan
	case slices.ContainsFunc(intent.Slots, pressesUnrecorded):
		return riskElement
	}
	return ""
}
