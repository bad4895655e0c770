package endpoint

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// keyPause is the longest wait between two keys of one step.
const keyPause = time.Second

// key takes text, or a key that goes down.
func (l *lane) key(cmd *command) {
	in := cmd.input
	if secrets.Mentions(in.Text) {
		cmd.fail(errSecretNamed)
		return
	}
	aim := l.aimWith(cmd, l.tab.Focused)
	var caret script.Caret
	if aim.element != nil {
		caret = aim.element.Caret
	}
	// Where the page cannot say, a character may be part of a password.
	mayBeField := caret != "" || aim.err != nil
	erases := (in.key() == "Backspace" || in.key() == "Delete") && caret == script.AllSelected
	if in.Type == typeInsert || in.isCharacter() && mayBeField || erases {
		l.typeText(cmd, aim, caret == script.InText)
	} else {
		l.pressKey(cmd, aim)
	}
}

// chord is a key as press_key takes it.
func (in input) chord() string {
	key := in.key()
	if key == " " {
		key = "Space"
	} else if in.isCharacter() {
		return key
	}
	return strings.Join(append(in.modifiers(), key), "+")
}

func (l *lane) pressKey(cmd *command, aim *aim) {
	chord := cmd.input.chord()
	if _, _, err := keys.ParseChord(chord); err != nil {
		l.pass(cmd) // no tool could press it, and it stands for no click
		return
	}
	run := func(ctx context.Context, r *running) (engine.Result, error) {
		sent := cmd.forward()
		last := cmd
		for last.input.Type != "keyUp" {
			last = l.next(ctx, keyPause, last.isFollowedBy)
			if last == nil {
				break
			}
			sent = last.forward()
		}
		return engine.Result{Text: "Pressed " + chord + " on " + nameOf(r.Target()), Subject: chord}, r.await(ctx, sent)
	}
	l.take(cmd, step{tool: "press_key", args: args{"key": chord}, aim: aim, run: run})
}

// isFollowedBy is true of the rest of one stroke of a key.
func (cmd *command) isFollowedBy(next *command) bool {
	isItsText := next.input.Type == "char" && cmd.input.Text == "" && next.input.key() == cmd.input.key()
	return isItsText || next.input.Type == "keyUp"
}

// typing gathers the keys that go to one field into one step.
type typing struct {
	lane    *lane
	first   *command
	appends bool

	// These are shared with the CDP reader. field is nil if the page could not say.
	field      *page.Element
	text       atomic.Pointer[string]
	focusMoved atomic.Bool
}

func (l *lane) typeText(cmd *command, aim *aim, appends bool) {
	t := &typing{lane: l, first: cmd, appends: appends}
	t.text.Store(new(""))
	known := ""
	if t.isWhole() {
		known = cmd.input.Text
	}
	l.take(cmd, step{tool: "type", args: t.args(aim.element, known), aim: aim, run: t.run})
}

// isWhole is true of text that comes all at once.
func (t *typing) isWhole() bool {
	return t.first.input.Type == typeInsert && utf8.RuneCountInString(t.first.input.Text) != 1
}

func (t *typing) args(field *page.Element, text string) args {
	a := args{"target": ":focus", "text": text}
	if field != nil {
		a["target"] = field.Ref
	}
	if t.appends {
		a["clear"] = false
	}
	return a
}

func (t *typing) run(ctx context.Context, r *running) (engine.Result, error) {
	t.field = r.Target()
	if t.field != nil && !t.isWhole() {
		t.field.OverhearFocus()
		t.lane.typing.Store(t)
		defer t.lane.typing.Store(nil)
	}
	document := r.Tab.Status().Document
	belongs := func(cmd *command) bool {
		inPlace := !t.focusMoved.Load() && r.Tab.Status().Document == document && cmd.attempt == t.first.attempt
		return cmd.input.Type == "keyUp" || inPlace && t.goesOnWith(cmd.input) && !r.Paused()
	}
	t.add(t.first.input)
	sent := t.first.forward()
	for !t.isWhole() {
		cmd := t.lane.next(ctx, keyPause, belongs)
		if cmd == nil {
			break
		}
		t.add(cmd.input)
		sent = cmd.forward()
	}
	text := *t.text.Load()
	if secrets.Mentions(text) {
		text = recordings.Withheld // a replay would type the secret itself
	}
	var err error
	if !t.isWhole() {
		err = r.amend("type", t.args(t.field, text), t.field)
	}
	t.lane.endpoint.noteTyped(t.first, t.field, text)
	result := engine.Result{Text: "Typed into " + nameOf(t.field)}
	if t.field != nil && !t.appends {
		result.Values = map[ax.ID]string{t.field.ID: text}
	}
	return result, cmp.Or(err, r.await(ctx, sent))
}

func (t *typing) goesOnWith(in input) bool {
	corrects := in.isKeyDown() && in.key() == "Backspace" && in.Modifiers == 0 && *t.text.Load() != ""
	return in.Type == typeInsert || in.isCharacter() || in.key() == "Shift" || corrects
}

func (t *typing) add(in input) {
	text := *t.text.Load()
	switch {
	case in.Type == typeInsert, in.isCharacter() && in.Type != "rawKeyDown":
		text += in.Text
	case in.key() == "Backspace" && in.Type != "keyUp" && in.Type != "char":
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	}
	t.text.Store(&text)
}

// hideSoFar keeps a secret out of what the page sends or logs as it is typed.
func (t *typing) hideSoFar(redactor *recordings.Redactor) {
	if text := *t.text.Load(); t.field.Secret != "" && text != "" {
		redactor.Learn("", text, t.field.Params...)
	}
}
