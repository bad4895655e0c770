package page

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

var (
	wordsForOn  = []string{"true", "on", "yes", "checked", "1"}
	wordsForOff = []string{"false", "off", "no", "unchecked", "0", ""}
)

// toggle checks or clears a checkbox, radio or switch.
func (f field) toggle(ctx context.Context, text string) (string, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	want := slices.Contains(wordsForOn, word) || strings.EqualFold(word, f.Name)
	if !want && !slices.Contains(wordsForOff, word) {
		return "", problem.NotTrueOrFalse(f, text)
	}
	if f.is.Mixed {
		// One click settles it, and the page decides which way.
		err := f.Click(ctx, leftClick)
		if err == nil {
			err = f.tab.AwaitDrawn(ctx, 1)
		}
		if err == nil {
			f, err = f.field(ctx)
		}
		if err != nil {
			return "", err
		}
	}
	if f.shows(want) {
		return strconv.FormatBool(want), nil
	}
	if !want && f.is.Role == "radio" {
		return "", problem.RadioStaysOn(f)
	}
	if err := f.Click(ctx, leftClick); err != nil {
		return "", err
	}
	changed := false
	err := awaitEffect(ctx, f.Doc, timeouts.Of(ctx).Ready, func() (bool, error) {
		now, err := f.field(ctx)
		changed = err != nil || now.shows(want) // a box that was rendered again shows in the diff
		return changed, nil
	})
	if !changed && !f.tab.page.IsReaction(err) {
		return "", cmp.Or(err, problem.NotToggled(f))
	}
	return strconv.FormatBool(want), nil
}

// workLimit is how long a widget gets to show an effect while the requests and timers that its input started go on.
const workLimit = 5 * time.Second

// awaitEffect tests for the effect of an input until it shows. It gives up, without an
// error, once the least time has passed and the page has done with the input.
func awaitEffect(ctx context.Context, d *Document, least time.Duration, shows func() (bool, error)) error {
	began := time.Now()
	for busy := true; ; {
		shown, err := shows()
		waited := time.Since(began)
		if shown || err != nil || !busy && waited >= least || waited >= workLimit || expiresSoon(ctx) {
			return err
		}
		settled, err := renderer.Ask(ctx, d, script.Settle(50*time.Millisecond))
		if err == nil {
			err = d.Do(ctx, script.NextFrame())
		}
		if err != nil {
			return err
		}
		lateTimer := time.Duration(settled.Timer) * time.Millisecond
		busy = settled.Pending == "work" || lateTimer > 0 && lateTimer < workLimit && waited < lateTimer+reactionLimit
	}
}

func (f field) shows(checked bool) bool { return f.is.Checked == checked && !f.is.Mixed }

// chooseRadio checks the radio of this label or value in a group.
func (f field) chooseRadio(ctx context.Context, name string) (string, error) {
	described, err := ask(ctx, f.Element, script.RadioNamed(f.Key, name))
	if err != nil {
		return "", err
	}
	radio, err := f.tab.finder.element(ctx, f.Doc, described)
	if err != nil {
		return "", err
	}
	_, err = radio.Enter(ctx, "true", Typing{})
	return radio.Name, err
}

// setPicker sets a date, time, range or colour input.
func (f field) setPicker(ctx context.Context, text string) (string, error) {
	if err := f.ready(ctx); err != nil {
		return "", err
	}
	want, err := ask(ctx, f.Element, script.SetPicker(f.Key, strings.TrimSpace(text)))
	if err != nil {
		return "", err
	}
	f.tab.Touch()
	now, err := ask(ctx, f.Element, script.CheckField(script.Check{Key: f.Key}))
	if err == nil && now.Content != nil && *now.Content != want {
		return "", problem.PickerChanged(f, want, *now.Content)
	}
	return want, f.tab.page.UnlessReaction(err)
}

// mostSteps is how many arrow keys are sent at once.
const mostSteps = 250

// arrows are a pair of keys that may step a value.
type arrows struct{ less, more string }

// step takes an ARIA slider or spin button to a number with the arrow keys.
func (f field) step(ctx context.Context, text string) (string, error) {
	at, err := ask(ctx, f.Element, script.ReadStepper(f.Key))
	if err != nil {
		return "", err
	}
	if at.Now == nil {
		return "", problem.TellsNoValue(f)
	}
	now := *at.Now
	want, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !isWithin(want, at) {
		return "", problem.OutOfRange(f, text, now)
	}
	if err := f.ready(ctx); err != nil {
		return "", err
	}
	if err := f.Focus(ctx); err != nil {
		return "", err
	}
	untried := []arrows{{less: "ArrowDown", more: "ArrowUp"}, {less: "ArrowLeft", more: "ArrowRight"}}
	presses := 1 // the first key shows how far one goes
	for math.Abs(want-now) > 1e-9 {
		if len(untried) == 0 || presses == 0 {
			return "", problem.StepsFellShort(f, now, want)
		}
		key := untried[0].less
		if want > now {
			key = untried[0].more
		}
		was := now
		now, err = f.pressArrow(ctx, key, presses, was)
		if err != nil {
			return "", err
		}
		if math.Abs(want-now) >= math.Abs(want-was) {
			untried = untried[1:]
			presses = 1
			continue
		}
		stride := math.Abs(now-was) / float64(presses)
		presses = int(min(math.Round(math.Abs(want-now)/stride), mostSteps))
	}
	return strconv.FormatFloat(want, 'f', -1, 64), nil
}

func isWithin(value float64, limits script.Range) bool {
	below := limits.Min != nil && value < *limits.Min
	above := limits.Max != nil && value > *limits.Max
	return !below && !above && !math.IsNaN(value)
}

// pressArrow returns the stepper's value afterwards, or was if it no longer tells.
func (f field) pressArrow(ctx context.Context, key string, times int, was float64) (float64, error) {
	if err := f.tab.PressKey(ctx, key, times); err != nil {
		return was, err
	}
	if err := f.tab.AwaitDrawn(ctx, 1); err != nil {
		return was, err
	}
	at, err := ask(ctx, f.Element, script.ReadStepper(f.Key))
	if err != nil || at.Now == nil {
		return was, err
	}
	return *at.Now, nil
}
