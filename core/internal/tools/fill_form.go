package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

const maxFields = 200

type fillArgs struct {
	engine.Acting `hide:"true"`
	Fields        []struct {
		Targeted
		Value string `json:"value"`
	} `json:"fields"`
}

func (a *fillArgs) Check() error {
	if len(a.Fields) > maxFields {
		return fault.New(fault.TooLarge, "fill_form takes at most %d fields. Split the call.", maxFields)
	}
	if len(a.Fields) == 0 {
		return invalid("fields needs at least one {target, value}.")
	}
	return nil
}

// slots are late: filling one field may be what shows the next.
func (a *fillArgs) slots() []engine.Slot {
	slots := make([]engine.Slot, len(a.Fields))
	for i := range a.Fields {
		slots[i] = engine.Slot{Arg: fmt.Sprintf("fields.%d.target", i), Target: a.Fields[i].Target, Text: &a.Fields[i].Value, Late: true}
	}
	return slots
}

func (a *fillArgs) Intent() engine.Intent {
	return engine.Intent{Effect: engine.Acts, Slots: a.slots()}
}

func fillForm() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "fill_form",
		Doc:     "Set several fields in order: text, select (by label), checkbox or radio (true/false), date, range. Gives a status per field.",
		Core:    true,
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *fillArgs) (engine.Result, error) {
		result := engine.Result{Values: map[ax.ID]string{}}
		var lines, names []string
		var first *fault.Error
		failed := 0
		slots := a.slots()
		for i, slot := range slots {
			var how page.Typing
			if i+1 < len(slots) {
				how.Next = c.Element(slots[i+1].Arg)
			}
			line, err := fillField(ctx, c, slot, how, result.Values)
			if e := c.Element(slot.Arg); e != nil {
				names = append(names, ax.Clip(e.Name, 30))
			}
			if err == nil {
				lines = append(lines, "Filled "+line)
				continue
			}
			failure, coded := errors.AsType[*fault.Error](err)
			if !coded || !slices.Contains(fieldFailures, failure.Code) {
				result.Text = strings.Join(append(lines, "Stopped at "+ax.Plain(slot.Target)), "\n")
				return result, err
			}
			if failed++; first == nil {
				first = failure
			}
			lines = append(lines, "Failed "+failure.Error())
		}
		result.Text, result.Subject = strings.Join(lines, "\n"), strings.Join(names, ", ")
		if first != nil {
			return result, fault.New(first.Code, "%d of %d fields failed.", failed, len(a.Fields))
		}
		return result, nil
	})
}

// fieldFailures are one field's trouble, after which the next may still be filled.
var fieldFailures = []fault.Code{
	fault.InvalidArgs, fault.NotFound, fault.Ambiguous, fault.StaleRef, fault.Covered, fault.Disabled, fault.NotConfirmed, fault.Forbidden,
}

func fillField(ctx context.Context, c *engine.Call, slot engine.Slot, how page.Typing, values map[ax.ID]string) (string, error) {
	if _, err := c.Late(ctx, slot.Arg); err != nil {
		return "", err
	}
	return enter(ctx, c, slot.Arg, *slot.Text, how, values)
}
