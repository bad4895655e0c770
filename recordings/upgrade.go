package recordings

import (
	"slices"

	"github.com/pitwall-dev/pitwall/recordings/internal/legacy"
)

// withIntent returns the target itself if it has an intent, and otherwise a copy that has.
func withIntent(call Invocation, target *Target) *Target {
	if target.Intent != nil {
		return target
	}
	args := target.Args
	if len(args) == 0 {
		args = call.Args
	}
	typed := *target
	typed.Intent = new(legacy.Intent(call.Tool, args))
	return &typed
}

// withOutcome returns the reply itself if it has its outcome and the nodes of
// its changes, and otherwise a copy that has. target may be nil.
func withOutcome(tool string, target *Target, reply *Reply) *Reply {
	if reply.Outcome.Action != "" && !slices.ContainsFunc(reply.Effects.Changes, lacksNode) {
		return reply
	}
	typed := *reply
	if typed.Outcome.Action == "" {
		typed.Outcome = legacy.Outcome(legacyCall(tool, target, reply))
	}
	typed.Effects.Changes = slices.Clone(reply.Effects.Changes)
	for i, change := range typed.Effects.Changes {
		if lacksNode(change) {
			typed.Effects.Changes[i].Node = legacy.ChangedNode(change.Line)
			typed.Effects.Changes[i].Before = legacy.ChangedNode(change.Was)
		}
	}
	return &typed
}

func lacksNode(change Change) bool { return change.Node == Node{} }

func legacyCall(tool string, target *Target, reply *Reply) legacy.Call {
	call := legacy.Call{Tool: tool, Refs: map[string]string{}, Code: reply.Code, Text: reply.Text, Subject: reply.Subject}
	if target == nil {
		return call
	}
	call.Acts = target.Acts
	for _, el := range target.Elements {
		call.Refs[el.Arg] = el.Ref
	}
	return call
}
