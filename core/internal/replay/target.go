package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// target finds a recorded element again and returns what to call it. If the
// element is lost, it says so in out instead.
func (r *Runner) target(ctx context.Context, i int, tab string, want recordings.Element, out *Outcome) (string, error) {
	seen, err := r.awaitElement(ctx, r.Script.all[i], search{
		want:      want,
		twins:     func() int { return twinsIn(r.treeBefore(ctx, i), want) },
		rowsAlike: sync.OnceValue(func() int { return rowsAlikeIn(r.treeBefore(ctx, i), want) }),
		find: func(ctx context.Context, t ax.Target) ([]recordings.Element, int, error) {
			return r.matches(ctx, tab, t)
		},
	})
	got := "not found"
	switch {
	case seen.matches == 1:
		if seen.fallback != "" && !slices.Contains(out.Notes, seen.fallback) {
			out.Notes = append(out.Notes, seen.fallback)
		}
		r.found = seen.element
		return aim(r.Script.all[i], want, seen.element), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case browserLost(err):
		return "", err
	case err != nil:
		got = err.Error()
	case seen.matches > 1:
		got = fmt.Sprintf("ambiguous: %d elements match", seen.matches)
	}
	if r.Pick {
		ref := r.askToPick(ctx, fmt.Sprintf("Step %d needs %s (%s). Which is it now?", out.N, label(want), got))
		if ref != "" {
			out.Notes = append(out.Notes, label(want)+" was picked by the human")
			return ref, nil
		}
	}
	out.Differences = []recordings.Difference{{What: "element", A: label(want), B: got}}
	return "", nil
}

// awaitElement searches until exactly one element matches, and returns the last result.
func (r *Runner) awaitElement(ctx context.Context, step recordings.Step, s search) (sighting, error) {
	limit := timeouts.Of(ctx).ReplayElement
	given := time.Duration(numberArg(step, "timeout")) * time.Millisecond
	if s.imported() && given > 0 {
		limit = given
	}
	forAny := patienceOf(limit)
	forOne := patienceOf(min(limit, effectWait))
	for {
		seen, err := s.run(ctx)
		wait := forAny
		if seen.matches > 1 {
			wait = forOne
		}
		if seen.matches == 1 || browserLost(err) || !r.pause(ctx, wait) {
			return seen, err
		}
	}
}

func browserLost(err error) bool {
	code := fault.CodeOf(err)
	return code == fault.BrowserUnavailable || code == fault.BrowserRestarted
}

// askToPick returns the ref of the element that the human picks, or "".
func (r *Runner) askToPick(ctx context.Context, prompt string) string {
	reply := r.call(ctx, "pick_element", map[string]any{"prompt": prompt})
	var picked recordings.Element
	if reply.Code != "" || json.Unmarshal(reply.Data, &picked) != nil {
		return ""
	}
	return picked.Ref
}

// aim is the element's ref, unless the step went to a point of something that
// has no name, such as a canvas. Then it is the same point of it. Words in a text stay those words.
func aim(step recordings.Step, want, got recordings.Element) string {
	if want.Phrase.Text != "" {
		return got.Ref + " text=" + want.Phrase.Text
	}
	drawn := got.Locator.Tag == "canvas" || slices.Contains([]string{"canvas", "img", "slider"}, got.Role)
	// Every imported click has a point, and most have no name.
	nameless := want.Name == "" && want.Ref != ""
	given, err := ax.ParseTarget(textArg(step, want.Arg))
	if err != nil || given.Point == nil || (!drawn && !nameless) {
		return got.Ref
	}
	x := given.Point.X - want.Box.X
	y := given.Point.Y - want.Box.Y
	// Beyond the element there is something else, whose risk nobody has judged.
	x = min(max(x, 0), got.Box.Width-1)
	y = min(max(y, 0), got.Box.Height-1)
	return fmt.Sprintf("%.1f,%.1f", got.Box.X+x, got.Box.Y+y)
}
