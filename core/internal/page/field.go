package page

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// field is what inspectField in edit.js returns, with the element it is about.
type field struct {
	*Element  `json:"-"`
	Key       int    `json:"id"`
	Kind      string `json:"kind"`
	Role      string `json:"role"`
	Checked   bool   `json:"checked"`
	Mixed     bool   `json:"mixed"`
	Suggests  bool   `json:"suggests"`
	ReadOnly  bool   `json:"readonly"`
	Multiple  bool   `json:"multiple"`
	Multiline bool   `json:"multiline"`
	Proxy     bool   `json:"proxy"`
	WantsKeys bool   `json:"wantsKeys"`
	Disabled  bool   `json:"disabled"`
	Pops      bool   `json:"pops"`
	Expanded  bool   `json:"expanded"`
	// Opened is set when openField has focused it already.
	Opened *reading `json:"opened"`
	// Unheard is true if the page could not tell keys from text that is inserted at once.
	Unheard bool `json:"unheard"`
}

// field finds the field that the element is, labels or wraps.
func (e *Element) field(ctx context.Context) (field, error) {
	return e.fieldBy(ctx, "inspectField", nil)
}

func (e *Element) fieldBy(ctx context.Context, function string, request Params) (field, error) {
	var f field
	err := e.Call(ctx, function, request, &f)
	return f.of(e), err
}

// of completes a field that was found by way of e.
func (f field) of(e *Element) field {
	inner := *e
	inner.ID.Key, inner.At = f.Key, nil
	f.Element = &inner
	return f
}

// open finds the field and, if it is a plain one, focuses it.
func (e *Element) open(ctx context.Context, how Typing) (field, error) {
	if f := e.opened; f != nil {
		e.opened = nil
		return f.of(e), nil
	}
	selection, _ := how.selection()
	return e.fieldBy(ctx, "openField", Params{"select": selection, "keys": how.Keys})
}

// Typing says how to enter text.
type Typing struct {
	// Append keeps what the field holds.
	Append bool
	// Keys types key by key wherever the page could tell, not only where the field listens for keys.
	Keys bool
	// Secret keeps the text out of errors and the field's value out of snapshots.
	Secret bool
	// Next, if set, is entered straight afterwards, without Append or Keys.
	Next *Element
}

// selection is what the text replaces, for focusField and as a chord.
func (how Typing) selection() (name, chord string) {
	if how.Append {
		return "end", "Control+End"
	}
	return "all", "ControlOrMeta+a"
}

// Entered is what a field holds after it was set.
type Entered struct {
	Field ax.ID
	Value string
	// Toggle is true for a checkbox, radio or switch, whose Value is true or false.
	Toggle bool
	// Unverified says why the field could not be read back.
	Unverified string
}

// Enter gives a field a value in the way that its kind takes one, and reads it back.
func (e *Element) Enter(ctx context.Context, text string, how Typing) (Entered, error) {
	f, err := e.open(ctx, how)
	if err == nil && f.Kind == "other" && e.Role == "iframe" {
		f, err = f.framedEditor(ctx)
	}
	if err != nil {
		return Entered{}, err
	}
	entered := Entered{Field: f.ID, Toggle: f.Kind == "toggle"}
	switch {
	case f.Kind == "toggle":
		entered.Value, err = f.toggle(ctx, text)
	case f.Kind == "select" || f.Kind == "other" && (f.Role == "combobox" || f.Role == "listbox"):
		var chosen []string
		chosen, err = e.Select(ctx, []string{text})
		entered.Value = strings.Join(chosen, ", ")
	case f.Kind == "stepper":
		entered.Value, err = f.step(ctx, text)
	case f.Kind == "radios":
		entered.Value, err = f.chooseRadio(ctx, text)
	case f.Kind == "file":
		err = fault.New(fault.InvalidArgs, "%s takes files. Use file_upload.", e)
	case f.Kind == "other":
		err = fault.New(fault.InvalidArgs, "%s does not take text. Give the ref of a field, or use press_key.", e)
	case f.ReadOnly:
		err = fault.New(fault.Disabled, "%s is read-only. If it opens a picker, click it.", e)
	case f.Kind == "picker":
		entered.Value, err = f.pick(ctx, text)
	default:
		return f.typeText(ctx, text, how)
	}
	return entered, err
}

// framedEditor is the one rich editor in an iframe, or else the iframe still.
func (f field) framedEditor(ctx context.Context) (field, error) {
	var m struct {
		Found []*Element `json:"found"`
	}
	d := f.Doc.child(ctx, f.ID.Key)
	if d == nil || d.Call(ctx, "find", ax.Target{CSS: "body:read-write,:not(:read-write)>[contenteditable]:read-write"}, &m) != nil || len(m.Found) != 1 {
		return f, nil
	}
	if err := d.Complete(ctx, m.Found[0]); err != nil {
		return f, err
	}
	return m.Found[0].field(ctx)
}

func (f field) toggle(ctx context.Context, text string) (string, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	want := slices.Contains([]string{"true", "on", "yes", "checked", "1"}, word) || strings.EqualFold(word, f.Name)
	if !want && !slices.Contains([]string{"false", "off", "no", "unchecked", "0", ""}, word) {
		return "", fault.New(fault.InvalidArgs, "%s takes true or false, not %s.", f, ax.Quote(ax.Clip(text, 40)))
	}
	if f.Mixed {
		// One click settles it, and the page decides which way.
		err := f.Click(ctx, Press{Button: "left", Count: 1})
		if err == nil {
			err = f.Doc.tab.Frames(ctx, 1)
		}
		if err == nil {
			f, err = f.field(ctx)
		}
		if err != nil {
			return "", err
		}
	}
	if f.Checked != want || f.Mixed {
		if !want && f.Role == "radio" {
			return "", fault.New(fault.InvalidArgs, "%s is cleared only by choosing another of its group.", f)
		}
		if err := f.Click(ctx, Press{Button: "left", Count: 1}); err != nil {
			return "", err
		}
		for frames := 0; ; frames++ {
			now, err := f.field(ctx)
			if err != nil || now.Checked == want && !now.Mixed {
				break // a box that was rendered again shows in the diff
			}
			if frames == 10 || f.Doc.tab.Frames(ctx, 1) != nil {
				return "", fault.New(fault.NotConfirmed, "%s was clicked but did not change.", f)
			}
		}
	}
	return strconv.FormatBool(want), nil
}

func (f field) pick(ctx context.Context, text string) (string, error) {
	if _, err := f.aim(ctx, aiming{enabled: true, typing: true}); err != nil {
		return "", err
	}
	var want string
	if err := f.Call(ctx, "setPicker", Params{"value": strings.TrimSpace(text)}, &want); err != nil {
		return "", err
	}
	f.Doc.tab.Touch()
	now, err := f.read(ctx)
	if err == nil && now.Content != nil && *now.Content != want {
		return "", fault.New(fault.NotConfirmed, "%s was set to %s but holds %s.", f, ax.Quote(want), ax.Quote(*now.Content))
	}
	return want, f.Doc.tab.unlessSequel(err)
}

// reading is what focusField and checkField in edit.js return.
type reading struct {
	Focused  bool    `json:"focused"`
	Selected bool    `json:"selected"`
	Content  *string `json:"content"`
	Drawn    string  `json:"drawn"`
	Next     *field  `json:"next"`
}

func (f field) read(ctx context.Context) (reading, error) {
	var r reading
	err := f.Call(ctx, "checkField", nil, &r)
	return r, err
}

// Focus gives the element the keyboard.
func (e *Element) Focus(ctx context.Context) error {
	_, err := e.focus(ctx, "")
	return err
}

func (e *Element) focus(ctx context.Context, selection string) (reading, error) {
	var r reading
	if err := e.Call(ctx, "focusField", Params{"select": selection}, &r); err != nil {
		return r, err
	}
	if !r.Focused {
		return r, fault.New(fault.NotConfirmed, "%s would not take the focus, so no key was sent. Click it first.", e)
	}
	return r, nil
}
