package page

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// longestKeyed is the longest text that is typed key by key at the first try.
const longestKeyed = 200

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
}

// field finds the field that the element is, labels or wraps.
func (e *Element) field(ctx context.Context) (field, error) {
	return e.fieldBy(ctx, "inspectField", nil)
}

func (e *Element) fieldBy(ctx context.Context, function string, request Params) (field, error) {
	var f field
	err := e.Call(ctx, function, request, &f)
	inner := *e
	inner.ID.Key, inner.At = f.Key, nil
	f.Element = &inner
	return f, err
}

// Typing says how to enter text.
type Typing struct {
	// Append keeps what the field holds.
	Append bool
	// Keys types key by key even where the page does not seem to listen for them.
	Keys bool
	// Secret keeps the text out of errors and the field's value out of snapshots.
	Secret bool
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
	// Unverified is true when the field cannot be read back.
	Unverified bool
}

// Enter gives a field a value in the way that its kind takes one, and reads it back.
func (e *Element) Enter(ctx context.Context, text string, how Typing) (Entered, error) {
	selection, _ := how.selection()
	f, err := e.fieldBy(ctx, "openField", Params{"select": selection})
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

// reading is what focusField and readField in edit.js return.
type reading struct {
	Focused  bool    `json:"focused"`
	Selected bool    `json:"selected"`
	Content  *string `json:"content"`
	Drawn    string  `json:"drawn"`
}

func (f field) read(ctx context.Context) (reading, error) {
	var r reading
	err := f.Call(ctx, "readField", nil, &r)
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

func (f field) typeText(ctx context.Context, text string, how Typing) (Entered, error) {
	t := f.Doc.tab
	entered := Entered{Field: f.ID, Value: text}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !f.Multiline && strings.ContainsAny(text, "\r\n") {
		return entered, fault.New(fault.InvalidArgs, "%s holds one line. Leave the line break out; submit presses Enter.", f)
	}
	if f.Opened != nil && !f.Opened.Focused {
		f.Opened = nil
	}
	if !f.Proxy && f.Opened == nil {
		if _, err := f.aim(ctx, aiming{enabled: true, typing: true}); err != nil {
			return entered, err
		}
	}
	if how.Secret {
		f.Doc.Send("markSecret", Params{"id": f.Key})
	}
	before, err := f.prepare(ctx, how, text == "")
	if err != nil {
		return entered, err
	}
	want := text
	if how.Append && before.Content != nil {
		want = *before.Content + text
	}
	// An editor that draws its own text would close brackets and indent as keys arrive.
	drawsItself := f.Proxy && f.Multiline
	keyed := (how.Keys || f.WantsKeys) && utf8.RuneCountInString(text) <= longestKeyed && !drawsItself
	now, done, err := f.send(ctx, text, want, keyed)
	// Keys that an empty field's page took for itself, as for tags, must not come twice.
	consumed := keyed && before.Content != nil && *before.Content == "" && now.Content != nil && len(*now.Content) < len(text)
	if !done && !consumed && !drawsItself && !how.Append && now.Content != nil && utf8.RuneCountInString(text) <= longestKeyed && now.Focused {
		// A mask follows only real keys, for deleting too.
		if err = t.PressKey(ctx, "End", 1); err == nil {
			err = t.PressKey(ctx, "Backspace", min(utf8.RuneCountInString(*now.Content), 2*longestKeyed))
		}
		if err == nil {
			now, done, err = f.send(ctx, text, want, true)
		}
	}
	switch {
	case err != nil:
		return entered, err
	case now.Content == nil || drawsItself && !done:
		entered.Unverified = !strings.Contains(squeeze(now.Drawn), squeeze(text))
	case done:
		entered.Value = *now.Content
	case how.Secret:
		return entered, fault.New(fault.NotConfirmed, "%s does not hold what was typed: it has %d characters, not %d.", f, utf8.RuneCountInString(*now.Content), utf8.RuneCountInString(want))
	default:
		return entered, fault.New(fault.NotConfirmed, "%s holds %s, not what was typed. The page rejected or changed it.", f, ax.Quote(ax.Clip(*now.Content, 200)))
	}
	return entered, nil
}

// prepare focuses the field with all of its text selected, or at its end.
func (f field) prepare(ctx context.Context, how Typing, clear bool) (r reading, err error) {
	t := f.Doc.tab
	selection, chord := how.selection()
	if f.Opened != nil {
		r = *f.Opened
	} else {
		r, err = f.focus(ctx, selection)
	}
	if err == nil && (!r.Selected || f.Proxy && f.Multiline) {
		// Editors keep a selection of their own, which only keys move.
		if err = t.PressKey(ctx, chord, 1); err == nil {
			err = t.Frames(ctx, 1)
		}
	}
	if err == nil && clear && !how.Append {
		err = t.PressKey(ctx, "Backspace", 1)
	}
	return r, err
}

// send enters text and reads the field back. done is true when there is no
// cause to try again.
func (f field) send(ctx context.Context, text, want string, keyed bool) (now reading, done bool, err error) {
	t := f.Doc.tab
	var pasted bool
	if f.Multiline && text != "" && (f.Proxy || strings.Contains(text, "\n")) {
		t.Touch()
		if err := f.Call(ctx, "offerPaste", Params{"text": text, "drawn": f.Proxy}, &pasted); err != nil {
			return now, true, t.unlessSequel(err)
		}
	}
	var sent []*cdp.Pending
	switch {
	case pasted || text == "":
	case keyed:
		sent = t.keystrokes(text)
	default:
		sent = append(sent, t.insert(text))
	}
	if interrupted, err := t.deliver(ctx, sent...); interrupted || err != nil {
		return now, true, err
	}
	// A framework may need a frame or two to put the value back.
	for frames := 0; ; frames++ {
		if now, err = f.read(ctx); err != nil {
			return now, true, t.unlessSequel(err)
		}
		if now.Content != nil && holds(*now.Content, want, f.Role == "combobox") && countLines(*now.Content) >= countLines(want) {
			return now, true, nil
		}
		if frames == 2 {
			return now, false, nil
		}
		if err := t.Frames(ctx, 1); err != nil {
			return reading{}, true, t.unlessSequel(err)
		}
	}
}

// countLines leaves out blank lines, which editors add and drop as they please.
func countLines(text string) (n int) {
	for line := range strings.Lines(text) {
		if squeeze(line) != "" {
			n++
		}
	}
	return n
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// groupedDigits is a date, phone or card number, whose separators a mask may change.
var groupedDigits = regexp.MustCompile(`^[+(]?(\d[-/() ]*){6,}$`)

// holds reports whether content is what was typed, give or take formatting: a
// mask may add punctuation, a country code or cents, and a combobox may complete.
func holds(content, typed string, completes bool) bool {
	if groupedDigits.MatchString(typed) {
		typed = strings.NewReplacer("-", "", "/", "", "(", "", ")", "").Replace(typed)
	}
	have, want := []rune(squeeze(content)), []rune(squeeze(typed))
	if completes && len(want) > 0 && strings.HasPrefix(string(have), string(want)) {
		return true
	}
	if len(have) > 0 && have[0] == '+' && len(want) > 0 && want[0] != '+' {
		have = []rune(strings.TrimLeftFunc(string(have[1:]), unicode.IsDigit))
	}
	if whole, ok := strings.CutSuffix(string(have), ".00"); ok && !slices.Contains(want, '.') {
		have = []rune(whole)
	}
	for _, r := range have {
		if len(want) > 0 && r == want[0] {
			want = want[1:]
		} else if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return false
		}
	}
	return len(want) == 0
}
