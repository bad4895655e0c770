package tools

import (
	"context"
	"fmt"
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
	Hold   int `json:"hold,omitempty" doc:"ms to keep it down"`
	Repeat int `json:"repeat,omitempty" doc:"Times to press it"`
}

const mostRepeats = 200

func (a *keyArgs) Check() error {
	if a.Repeat < 0 || a.Repeat > mostRepeats {
		return invalid("repeat must be from 1 to %d.", mostRepeats)
	}
	if err := checkHold(a.Hold); err != nil {
		return err
	}
	if a.Hold*a.Repeat > longestHold {
		return invalid("hold times repeat may come to %d ms at most. Split the call.", longestHold)
	}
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
	press := recordings.Operation{Verb: recordings.DoPress, Arg: a.arg(), Text: a.Key, Count: a.Repeat, Hold: a.Hold}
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
		// A call that was held midway goes on wherever its keys have taken the focus.
		if a.Target != "" && c.Done() == nil {
			if err := c.OnElement(ctx, "target", func(e *page.Element) error { return e.Focus(ctx) }); err != nil {
				return engine.Result{}, err
			}
		} else if err := c.Tab.CatchUp(ctx, c.Target()); err != nil {
			return engine.Result{}, err
		}
		key := a.Key
		shown := a.Key
		where := ""
		if e := c.Target(); e != nil {
			where = " on " + e.String()
			typed, secret, err := c.Typed("target", a.Key)
			if err != nil {
				return engine.Result{}, err
			}
			key = typed
			if secret && a.isText() {
				shown = "a key"
			}
		}
		if _, _, err := keys.ParseChord(key); err != nil {
			return engine.Result{}, invalid("A secret in key must be one key, pressed in a field.")
		}
		pressed, err := a.press(ctx, c, key)
		if pressed == 0 {
			return engine.Result{}, err
		}
		return engine.Result{Text: "Pressed " + shown + a.times(pressed) + where + heldFor(a.Hold), Subject: shown}, err
	})
}

// press returns how often it pressed the key. It stops early at a dialog or another page.
func (a *keyArgs) press(ctx context.Context, c *engine.Call, key string) (int, error) {
	pressed, _ := c.Done().(int)
	document := c.Tab.Status().Document
	for {
		if err := c.PressKey(ctx, key, milliseconds(a.Hold)); err != nil {
			return pressed, err
		}
		pressed++
		if pressed >= a.Repeat {
			return pressed, nil
		}
		c.Did(pressed)
		if err := c.Tab.AwaitPoll(ctx); err != nil {
			return pressed, err
		}
		status := c.Tab.Status()
		if c.Tab.Obstacle() != nil || status.Navigating != "" || status.Document != document {
			return pressed, nil
		}
	}
}

func (a *keyArgs) times(pressed int) string {
	switch {
	case a.Repeat <= 1:
		return ""
	case pressed < a.Repeat:
		return fmt.Sprintf(" %d of %d times", pressed, a.Repeat)
	}
	return fmt.Sprintf(" %d times", pressed)
}
