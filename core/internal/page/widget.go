package page

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// mostSteps is how many arrow keys are sent at once.
const mostSteps = 250

// step takes an ARIA slider or spin button to a number with the arrow keys.
func (f field) step(ctx context.Context, text string) (string, error) {
	var at struct {
		Now *float64 `json:"now"`
		Min *float64 `json:"min"`
		Max *float64 `json:"max"`
	}
	if err := f.Call(ctx, "readStepper", nil, &at); err != nil {
		return "", err
	}
	want, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case at.Now == nil:
		return "", fault.New(fault.InvalidArgs, "%s does not tell its value. Use press_key or drag.", f)
	case err != nil || math.IsNaN(want) || at.Min != nil && want < *at.Min || at.Max != nil && want > *at.Max:
		return "", fault.New(fault.InvalidArgs, "%s takes a number within its range, not %s. It is at %g.", f, ax.Quote(ax.Clip(text, 40)), *at.Now)
	}
	if _, err := f.aim(ctx, aiming{enabled: true, typing: true}); err != nil {
		return "", err
	}
	if err := f.Focus(ctx); err != nil {
		return "", err
	}
	t := f.Doc.tab
	keys := [][2]string{{"ArrowDown", "ArrowUp"}, {"ArrowLeft", "ArrowRight"}}
	now := *at.Now
	// The first key shows how far one goes.
	for presses := 1; math.Abs(want-now) > 1e-9; {
		if len(keys) == 0 || presses == 0 {
			return "", fault.New(fault.NotConfirmed, "The arrow keys took %s to %g, and no nearer to %g.", f, now, want)
		}
		key := keys[0][0]
		if want > now {
			key = keys[0][1]
		}
		if err = t.PressKey(ctx, key, presses); err == nil {
			err = t.Frames(ctx, 1)
		}
		if err == nil {
			err = f.Call(ctx, "readStepper", nil, &at)
		}
		if err != nil {
			return "", err
		}
		was := now
		if at.Now != nil {
			now = *at.Now
		}
		if math.Abs(want-now) >= math.Abs(want-was) {
			keys, presses = keys[1:], 1
			continue
		}
		stride := math.Abs(now-was) / float64(presses)
		presses = int(min(math.Round(math.Abs(want-now)/stride), mostSteps))
	}
	return strconv.FormatFloat(want, 'f', -1, 64), nil
}

// chooseRadio checks the radio of this label or value in a group.
func (f field) chooseRadio(ctx context.Context, name string) (string, error) {
	radio := &Element{}
	if err := f.Call(ctx, "radioNamed", Params{"name": name}, radio); err != nil {
		return "", err
	}
	if err := f.Doc.Complete(ctx, radio); err != nil {
		return "", err
	}
	_, err := radio.Enter(ctx, "true", Typing{})
	return radio.Name, err
}
