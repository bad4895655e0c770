package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Select chooses options, by label or value, in a native or custom select. It
// returns their labels.
func (e *Element) Select(ctx context.Context, values []string) ([]string, error) {
	f, err := e.field(ctx)
	if err != nil {
		return nil, err
	}
	if f.Kind == "select" {
		return f.choose(ctx, f.Element, Params{"values": values})
	}
	if len(values) == 1 && (f.Kind == "radios" || f.Suggests) {
		entered, err := e.Enter(ctx, values[0], Typing{})
		return []string{entered.Value}, err
	}
	if !slices.ContainsFunc([]string{"combobox", "listbox", "clickable"}, func(role string) bool { return role == f.Role || role == e.Role }) && !f.Pops {
		return nil, fault.New(fault.InvalidArgs, "%s is not a select, combobox or listbox. Click it and then the option.", e)
	}
	var labels []string
	for _, value := range values {
		label, err := e.selectCustom(ctx, f, value)
		if err != nil {
			return nil, err
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// OptionLabels returns the labels that Select would choose, or the values as they
// are where that cannot be known before the list opens.
func (e *Element) OptionLabels(ctx context.Context, values []string) (labels []string) {
	if e.Call(ctx, "optionLabels", Params{"values": values}, &labels) != nil {
		return values
	}
	return labels
}

// ChooseOption selects the element if it is an option of a native select, which
// has no box to click. It reports whether it was one. With toggle, a select that
// takes several keeps the others.
func (e *Element) ChooseOption(ctx context.Context, toggle bool) (bool, error) {
	if e.Locator.Tag != "option" {
		return false, nil
	}
	around := *e
	if err := e.Call(ctx, "selectAround", nil, &around.ID.Key); err != nil || around.ID.Key == 0 {
		return false, err
	}
	_, err := field{Element: &around}.choose(ctx, e, Params{"toggle": toggle})
	return true, err
}

// choose sets the native select f, through itself or through one of its options.
func (f field) choose(ctx context.Context, through *Element, request Params) ([]string, error) {
	if _, err := f.aim(ctx, aiming{enabled: true, typing: true}); err != nil && (!f.Proxy || fault.CodeOf(err) == fault.Disabled) {
		return nil, err
	}
	t := f.Doc.tab
	var result struct {
		Wanted []string `json:"wanted"`
		Now    []string `json:"now"`
	}
	if err := through.Call(ctx, "choose", request, &result); err != nil {
		if t.isSequel(err) {
			t.Touch()
		}
		values, _ := request["values"].([]string)
		return values, t.unlessSequel(err)
	}
	t.Touch()
	if !slices.Equal(result.Wanted, result.Now) {
		return nil, fault.New(fault.NotConfirmed, "The page set %s back to %s.", f, ax.Quote(strings.Join(result.Now, ", ")))
	}
	return result.Now, nil
}

// selectCustom opens a select made of ARIA roles, types into it if that is how
// it finds its options, and clicks the one asked for.
func (e *Element) selectCustom(ctx context.Context, f field, value string) (string, error) {
	var shown struct {
		Match  *Element `json:"match"`
		Chosen bool     `json:"chosen"`
		Names  []string `json:"names"`
	}
	look := func() (bool, error) {
		shown.Match = nil
		err := e.Doc.Call(ctx, "shownOptions", Params{"id": e.ID.Key, "name": value}, &shown)
		return shown.Match != nil, err
	}
	await := func(limit time.Duration) {
		brief, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		_ = e.Doc.tab.Poll(brief, look) // running out of time leaves shown.Match nil
	}
	left := Press{Button: "left", Count: 1}
	now, err := e.field(ctx)
	if err != nil {
		return "", err
	}
	if e.Role != "listbox" && !now.Expanded {
		e.Doc.Send("beforeOpening", nil)
		if err := e.Click(ctx, left); err != nil {
			return "", err
		}
	}
	if f.Kind != "text" || f.ReadOnly {
		await(patience)
	} else if await(100 * time.Millisecond); shown.Match == nil {
		if _, err := f.typeText(ctx, value, Typing{Keys: true}); err != nil {
			return "", err
		}
		await(2 * patience)
	}
	if shown.Match == nil {
		for i, name := range shown.Names {
			shown.Names[i] = ax.Quote(ax.Clip(name, 40))
		}
		return "", fault.New(fault.NotFound, "%s shows no option %s. It shows: [%s].", e, ax.Quote(value), strings.Join(shown.Names, ", "))
	}
	if err := e.Doc.Complete(ctx, shown.Match); err != nil || shown.Chosen {
		return shown.Match.Name, err
	}
	err = e.clickOption(ctx, shown.Match)
	if fault.CodeOf(err) == fault.StaleRef {
		// The answer to a search came in, and drew the list again.
		if await(patience); shown.Match == nil || e.Doc.Complete(ctx, shown.Match) != nil {
			return "", err
		}
		err = e.clickOption(ctx, shown.Match)
	}
	return shown.Match.Name, err
}

// clickOption clicks an option of a custom select, and checks that it was taken.
func (e *Element) clickOption(ctx context.Context, option *Element) error {
	t := e.Doc.tab
	state := func() (state string, err error) {
		err = e.Call(ctx, "choiceState", Params{"option": option.ID.Key}, &state)
		return state, err
	}
	before, err := state()
	if err == nil {
		err = option.Click(ctx, Press{Button: "left", Count: 1})
	}
	if err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) < patience; {
		if now, err := state(); err != nil || now == "" || now != before {
			return t.unlessSequel(err)
		}
		if err := t.Frames(ctx, 1); err != nil {
			return t.unlessSequel(err)
		}
	}
	return fault.New(fault.NotConfirmed, "%s was clicked, but %s did not take it.", option, e)
}
