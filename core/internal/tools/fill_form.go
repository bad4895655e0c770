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

// slots are resolved one at a time, since filling a field may be what shows the next.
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
		form, resumed := c.Done().(*filling)
		if !resumed {
			form = &filling{values: map[ax.ID]string{}}
		}
		slots := a.slots()
		for i := len(form.lines); i < len(slots); i++ {
			if err := form.fill(ctx, c, slots[i:]); err != nil {
				text := strings.Join(append(form.lines, "Stopped at "+ax.Plain(slots[i].Target)), "\n")
				return engine.Result{Text: text, Values: form.values, Filled: form.filled}, err
			}
			c.Did(form)
		}
		result := engine.Result{Text: strings.Join(form.lines, "\n"), Subject: strings.Join(form.names, ", "), Values: form.values, Filled: form.filled}
		if len(form.failures) > 0 {
			return result, fault.New(form.failures[0].Code, "%d of %d fields failed.", len(form.failures), len(a.Fields))
		}
		return result, nil
	})
}

// filling is what has become of a form's fields so far.
type filling struct {
	// lines has a line for each field.
	lines    []string
	names    []string
	filled   []string
	failures []*fault.Error
	values   map[ax.ID]string
}

// fill sets the first of the slots that are left. It fails only if the rest cannot be tried.
func (f *filling) fill(ctx context.Context, c *engine.Call, left []engine.Slot) error {
	var how page.Typing
	if len(left) > 1 {
		how.Next = c.Element(left[1].Arg)
	}
	line, err := fillField(ctx, c, left[0], how, f.values)
	failure, coded := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
		f.lines = append(f.lines, "Filled "+line)
		f.filled = append(f.filled, left[0].Arg)
	case coded && slices.Contains(fieldFailures, failure.Code):
		f.lines = append(f.lines, "Failed "+failure.Error())
		f.failures = append(f.failures, failure)
	default:
		return err
	}
	if e := c.Element(left[0].Arg); e != nil {
		f.names = append(f.names, ax.Clip(e.Name, 30))
	}
	return nil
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
