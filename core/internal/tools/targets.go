package tools

import (
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Targeted is the target argument of a tool that needs one.
type Targeted struct {
	Target string `json:"target" alias:"ref,selector"`
}

func (t *Targeted) slots() []engine.Slot { return []engine.Slot{{Arg: "target", Target: t.Target}} }

func (t *Targeted) pressed() []engine.Slot {
	return []engine.Slot{{Arg: "target", Target: t.Target, Presses: true}}
}

// MaybeTargeted is the target argument of a tool that can do without.
type MaybeTargeted struct {
	Target string `json:"target,omitempty" alias:"ref,selector"`
}

func (t *MaybeTargeted) slots() []engine.Slot {
	return []engine.Slot{{Arg: "target", Target: t.Target, Optional: true}}
}

// arg names the element for an operation, and is empty if there is none.
func (t *MaybeTargeted) arg() string {
	if t.Target == "" {
		return ""
	}
	return "target"
}

func invalid(format string, args ...any) error { return fault.New(fault.InvalidArgs, format, args...) }
