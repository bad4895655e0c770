package page

import (
	"context"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
)

const shiftBit = 8

func (t *Tab) key(kind string, k keys.Key, modifiers int) *cdp.Pending {
	if k.Shift {
		modifiers |= shiftBit
	}
	params := Params{"type": kind, "key": k.Key, "code": k.Code, "windowsVirtualKeyCode": k.KeyCode, "location": k.Location, "modifiers": modifiers}
	if kind == "keyDown" {
		if k.Text == "" || modifiers&^shiftBit != 0 {
			params["type"] = "rawKeyDown"
		} else {
			params["text"], params["unmodifiedText"] = k.Text, k.Text
		}
		if commands := keys.Commands(modifiers, k); commands != nil {
			params["commands"] = commands
		}
	}
	return t.Send("Input.dispatchKeyEvent", params)
}

// chord sends a whole chord at once, so that nothing can leave a key down.
func (t *Tab) chord(modifiers []keys.Key, k keys.Key) []*cdp.Pending {
	var sent []*cdp.Pending
	bits := 0
	for _, m := range modifiers {
		bits |= m.Modifier
		sent = append(sent, t.key("keyDown", m, bits))
	}
	sent = append(sent, t.key("keyDown", k, bits|k.Modifier), t.key("keyUp", k, bits))
	for _, m := range slices.Backward(modifiers) {
		bits &^= m.Modifier
		sent = append(sent, t.key("keyUp", m, bits))
	}
	return sent
}

// PressKey presses a chord, such as "Control+k", some times over.
func (t *Tab) PressKey(ctx context.Context, chord string, times int) error {
	modifiers, k, err := keys.ParseChord(chord)
	if err != nil {
		return err
	}
	var sent []*cdp.Pending
	for range times {
		sent = append(sent, t.chord(modifiers, k)...)
	}
	_, err = t.deliver(ctx, sent...)
	return err
}

func (t *Tab) insert(text string) *cdp.Pending {
	return t.Send("Input.insertText", Params{"text": text})
}

// keystrokes types text key by key. What has no key is inserted, as an input
// method would; so are line breaks and tabs, whose keys submit or move on.
func (t *Tab) keystrokes(text string) []*cdp.Pending {
	var sent []*cdp.Pending
	var keyless strings.Builder
	flush := func() {
		if keyless.Len() > 0 {
			ime := keys.Key{Key: "Process", KeyCode: 229}
			sent = append(sent, t.key("keyDown", ime, 0), t.insert(keyless.String()), t.key("keyUp", ime, 0))
			keyless.Reset()
		}
	}
	for _, r := range text {
		if k, ok := keys.ForRune(r); ok && r >= ' ' {
			flush()
			sent = append(sent, t.chord(nil, k)...)
		} else {
			keyless.WriteRune(r)
		}
	}
	flush()
	return sent
}
