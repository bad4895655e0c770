package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

const shiftBit = 8

// keyboard sends keys and text to whatever has the focus in a tab.
type keyboard struct{ page *renderer.Page }

func keyEvent(kind input.DispatchKeyEventType, key keys.Key, modifiers int) input.DispatchKeyEventParams {
	if key.Shift {
		modifiers |= shiftBit
	}
	return input.DispatchKeyEventParams{
		Type:                  kind,
		Key:                   key.Key,
		Code:                  key.Code,
		WindowsVirtualKeyCode: int64(key.KeyCode),
		Location:              int64(key.Location),
		Modifiers:             int64(modifiers),
	}
}

func keyDownEvent(key keys.Key, modifiers int) input.DispatchKeyEventParams {
	event := keyEvent(input.DispatchKeyEventTypeRawKeyDown, key, modifiers)
	event.Commands = keys.Commands(int(event.Modifiers), key)
	if key.Text != "" && modifiers&^shiftBit == 0 {
		event.Type = input.DispatchKeyEventTypeKeyDown
		event.Text = key.Text
		event.UnmodifiedText = key.Text
	}
	return event
}

func (k *keyboard) send(event input.DispatchKeyEventParams) *cdp.Pending {
	return renderer.Send(k.page.Session(), input.DispatchKeyEvent, event).Pending
}

// chord is a key with the modifier keys that are held for it.
type chord struct {
	modifiers []keys.Key
	key       keys.Key
}

func (c chord) bits() int {
	bits := 0
	for _, modifier := range c.modifiers {
		bits |= modifier.Modifier
	}
	return bits
}

func (k *keyboard) down(c chord) []*cdp.Pending {
	var sent []*cdp.Pending
	bits := 0
	for _, key := range append(slices.Clone(c.modifiers), c.key) {
		bits |= key.Modifier
		sent = append(sent, k.send(keyDownEvent(key, bits)))
	}
	return sent
}

func (k *keyboard) up(c chord) []*cdp.Pending {
	bits := c.bits()
	sent := []*cdp.Pending{k.send(keyEvent(input.DispatchKeyEventTypeKeyUp, c.key, bits))}
	for _, modifier := range slices.Backward(c.modifiers) {
		bits &^= modifier.Modifier
		sent = append(sent, k.send(keyEvent(input.DispatchKeyEventTypeKeyUp, modifier, bits)))
	}
	return sent
}

// tap sends a whole chord at once, so that nothing can leave a key down.
func (k *keyboard) tap(c chord) []*cdp.Pending {
	sent := k.down(c)
	return append(sent, k.up(c)...)
}

// PressKey presses a chord, such as "Control+k", some times over.
func (k *keyboard) PressKey(ctx context.Context, name string, times int) error {
	modifiers, key, err := keys.ParseChord(name)
	if err != nil {
		return err
	}
	var sent []*cdp.Pending
	for range times {
		sent = append(sent, k.tap(chord{modifiers: modifiers, key: key})...)
	}
	_, err = k.page.Deliver(ctx, sent...)
	return err
}

// HoldKey presses a chord as a finger would: a page that polls the keyboard sees it
// down, for at least the given time, and then up. It is up again whatever happens.
func (k *keyboard) HoldKey(ctx context.Context, name string, length time.Duration) error {
	modifiers, key, err := keys.ParseChord(name)
	if err != nil {
		return err
	}
	c := chord{modifiers: modifiers, key: key}
	interrupted, err := k.page.Deliver(ctx, k.down(c)...)
	switch {
	case interrupted || err != nil:
	case length > 0:
		err = keepDown(ctx, k.page, length)
	default:
		err = k.AwaitPoll(ctx)
		// A page that takes a key's release for an edit would ask before it lets its form go.
		awaitRequestedNavigation(ctx, k.page)
	}
	released := k.up(c)
	if interrupted || err != nil {
		return err
	}
	return k.page.UnlessReaction(k.page.Session().Wait(ctx, released[len(released)-1]))
}

// AwaitPoll waits until a page that polls the keyboard has seen it as it is now.
func (k *keyboard) AwaitPoll(ctx context.Context) error {
	main := k.page.Frames.Main()
	if main.Document == nil || main.Navigation != renderer.Idle {
		return nil
	}
	// The action's last document is that of its element, which may be in a frame.
	acting := append([]*Document{main.Document}, k.page.Watchdog.ActingIn()...)
	return k.page.UnlessReaction(acting[len(acting)-1].Do(ctx, script.LetKeysBePolled()))
}

// tapEach types text with a key for every character, for a page that hears nothing but keys.
func (k *keyboard) tapEach(text string) []*cdp.Pending {
	var sent []*cdp.Pending
	for _, r := range text {
		key, hasKey := keys.ForRune(r)
		if !hasKey {
			key = keys.Key{Key: string(r), Text: string(r)}
		}
		sent = append(sent, k.tap(chord{key: key})...)
	}
	return sent
}

func (k *keyboard) insert(text string) *cdp.Pending {
	return renderer.Send(k.page.Session(), input.InsertText, input.InsertTextParams{Text: text}).Pending
}

// keystrokes types text key by key. What has no key is inserted, as an input
// method would; so are line breaks and tabs, whose keys submit or move on.
func (k *keyboard) keystrokes(text string) []*cdp.Pending {
	var sent []*cdp.Pending
	var keyless strings.Builder
	flush := func() {
		if keyless.Len() == 0 {
			return
		}
		composing := chord{key: keys.Key{Key: "Process", KeyCode: 229}}
		sent = append(sent, k.down(composing)...)
		sent = append(sent, k.insert(keyless.String()))
		sent = append(sent, k.up(composing)...)
		keyless.Reset()
	}
	for _, r := range text {
		key, hasKey := keys.ForRune(r)
		if hasKey && r >= ' ' {
			flush()
			sent = append(sent, k.tap(chord{key: key})...)
		} else {
			keyless.WriteRune(r)
		}
	}
	flush()
	return sent
}
