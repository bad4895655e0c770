package tools

import (
	"context"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

type keyArgs struct {
	engine.Acting `hide:"true"`
	Key           string `json:"key" doc:"Enter, Escape, ArrowDown, Control+k…"`
	MaybeTargeted
}

func (a *keyArgs) Check() error {
	if secrets.Mentions(a.Key) {
		return nil // a recorded key, which is known only once its field is
	}
	_, _, err := keys.ParseChord(a.Key)
	return err
}

// isText is true of a key that may be part of a password, typed a key at a time.
func (a *keyArgs) isText() bool {
	_, key, _ := keys.ParseChord(a.Key)
	isCharacter := utf8.RuneCountInString(key.Key) == 1 && utf8.RuneCountInString(a.Key) == 1
	return isCharacter || secrets.Mentions(a.Key)
}

func (a *keyArgs) Intent() engine.Intent {
	press := recordings.Operation{Verb: recordings.DoPress, Arg: a.arg(), Text: a.Key}
	slot := engine.Slot{Arg: "target", Target: a.Target, Key: a.Key, Optional: true, Focus: true}
	if a.isText() {
		slot.Text = &a.Key
	}
	return engine.Intent{Effect: engine.Acts, Slots: []engine.Slot{slot}, Operations: []recordings.Operation{press}}
}

func pressKey() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "press_key",
		Doc:     "Press a key or chord on target, or on whatever has the focus.",
		Core:    true,
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *keyArgs) (engine.Result, error) {
		if a.Target != "" {
			if err := c.OnElement(ctx, "target", func(e *page.Element) error { return e.Focus(ctx) }); err != nil {
				return engine.Result{}, err
			}
		} else if err := c.Tab.CatchUp(ctx, c.Target()); err != nil {
			return engine.Result{}, err
		}
		key, shown, where := a.Key, a.Key, ""
		if e := c.Target(); e != nil {
			where = " on " + e.String()
			typed, secret, err := c.Typed("target", a.Key)
			if err != nil {
				return engine.Result{}, err
			}
			if key = typed; secret && a.isText() {
				shown = "a key"
			}
		}
		if _, _, err := keys.ParseChord(key); err != nil {
			return engine.Result{}, invalid("A secret in key must be one key, pressed in a field.")
		}
		if err := c.PressKey(ctx, key); err != nil {
			return engine.Result{}, err
		}
		return engine.Result{Text: "Pressed " + shown + where, Subject: shown}, nil
	})
}
