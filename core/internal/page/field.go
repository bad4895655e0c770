package page

import (
	"context"
	"strings"
	"unicode"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// field is the field that an element is, labels or wraps. It keeps the name of that element.
type field struct {
	*Element
	is script.Field
}

func (e *Element) asField(found script.Field) field {
	return field{Element: e.standIn(found.Key), is: found}
}

func (e *Element) field(ctx context.Context) (field, error) {
	found, err := ask(ctx, e, script.InspectField(e.Key))
	return e.asField(found), err
}

// open finds the field and, if it is a plain one, focuses it.
func (e *Element) open(ctx context.Context, how Typing) (field, error) {
	if e.opened != nil {
		found := *e.opened
		e.opened = nil
		return e.asField(found), nil
	}
	found, err := ask(ctx, e, script.OpenField(e.Key, how.selection(), how.Keys))
	f := e.asField(found)
	if err == nil && found.Kind == script.NoField && e.isFrame() {
		return f.framedEditor(ctx)
	}
	return f, err
}

// framedEditor is the one rich editor in an iframe, or else the iframe still.
func (f field) framedEditor(ctx context.Context) (field, error) {
	d := f.Doc.Child(ctx, f.Key)
	if d == nil {
		return f, nil
	}
	editors, _ := renderer.Ask(ctx, d, script.Find(ax.Target{CSS: "body:read-write,:not(:read-write)>[contenteditable]:read-write"})) // or none
	if len(editors.Found) != 1 {
		return f, nil
	}
	editor, err := f.tab.finder.element(ctx, d, editors.Found[0])
	if err != nil {
		return f, err
	}
	return editor.field(ctx)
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

// selection is what the text replaces.
func (how Typing) selection() script.Selection {
	if how.Append {
		return script.SelectEnd
	}
	return script.SelectAll
}

// selectingChord makes that selection with the keyboard.
func (how Typing) selectingChord() string {
	if how.Append {
		return "Control+End"
	}
	return "ControlOrMeta+a"
}

// Entered is what a field holds after it was set.
type Entered struct {
	Field ax.ID
	Value string
	// Toggle is true for a checkbox, radio or switch, whose Value is true or false.
	Toggle bool
	// Unverified says why the field could not be read back.
	Unverified string
	// OnlySuggests is true when the text has brought up options, of which none was chosen.
	OnlySuggests bool
}

// Enter gives a field a value in the way that its kind takes one, and reads it back.
func (e *Element) Enter(ctx context.Context, text string, how Typing) (Entered, error) {
	f, err := e.open(ctx, how)
	if err != nil {
		return Entered{}, err
	}
	kind := f.is.Kind
	entered := Entered{Field: f.ID, Toggle: kind == script.Toggle}
	switch {
	case kind == script.Toggle:
		entered.Value, err = f.toggle(ctx, text)
	case kind == script.Select || (kind == script.NoField || kind == script.Surface) && isListRole(f.is.Role):
		var chosen []string
		chosen, err = e.Select(ctx, []string{text})
		entered.Value = strings.Join(chosen, ", ")
	case kind == script.Stepper:
		entered.Value, err = f.step(ctx, text)
	case kind == script.Radios:
		entered.Value, err = f.chooseRadio(ctx, text)
	case kind == script.FileInput:
		err = problem.TakesFiles(e)
	case kind == script.Surface:
		entered.Unverified = problem.UnverifiedAsDrawn
		err = f.typeOnSurface(ctx, text)
	case kind == script.NoField:
		err = problem.TakesNoText(e)
	case f.is.ReadOnly:
		err = problem.ReadOnly(e)
	case kind == script.Picker:
		entered.Value, err = f.setPicker(ctx, text)
	case f.is.Terminal && !strings.ContainsFunc(text, unicode.IsControl):
		entered.Unverified = problem.UnverifiedAsEchoed
		err = f.typeInTerminal(ctx, text)
	case f.is.Filters && !how.Keys && !how.Secret && text != "":
		return customSelect{Element: e, input: f}.enter(ctx, text, how)
	default:
		return f.typeText(ctx, text, how)
	}
	return entered, err
}

// ready waits until the field is enabled, shown and covered by nothing but its own decoration.
func (f field) ready(ctx context.Context) error {
	_, err := f.aim(ctx, aiming{enabled: true, typing: true})
	return err
}

// Focus gives the element the keyboard.
func (e *Element) Focus(ctx context.Context) error {
	_, err := e.focus(ctx, "")
	return err
}

func (e *Element) focus(ctx context.Context, selection script.Selection) (script.FieldState, error) {
	state, err := ask(ctx, e, script.FocusField(e.Key, selection))
	if err == nil && !state.Focused {
		return state, problem.NoFocus(e)
	}
	return state, err
}
