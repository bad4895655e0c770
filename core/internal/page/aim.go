package page

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

const (
	// patience is how long a widget gets to react to input.
	patience = 1500 * time.Millisecond
	// reactionLimit is how long the page gets to finish what one step of a gesture has started.
	reactionLimit = 400 * time.Millisecond
	// movingPatience is how long an element gets to stop moving.
	movingPatience = 5 * time.Second
	// alignments is how many ways there are to scroll an element into view.
	alignments = 3
)

// aiming says what to check before input.
type aiming struct {
	enabled bool // the element must not be disabled
	guarded bool // block a press that misses it
	steady  bool // watch for movement by script
	typing  bool // its own decoration may cover it
}

// aimed is the outcome of one attempt to aim.
type aimed struct {
	script.Aimed
	// in is the document that had the last word: the element's own, or one around it.
	in *Document
}

// aim waits until a point of the tab's viewport hits the element.
func (e *Element) aim(ctx context.Context, how aiming) (ax.Point, error) {
	if e.At != nil {
		return *e.At, e.tab.CatchUp(ctx, e)
	}
	began := time.Now()
	align := 0
	alignmentsTried := 0
	for {
		a, err := e.aimOnce(ctx, how, align)
		if err != nil {
			return a.Point, err
		}
		if a.Scrolled && e.tab.Baseline().Partial {
			// The diff must know what is around the element before the action.
			if err := e.tab.reader.sync(ctx, true); err != nil {
				return a.Point, err
			}
		}
		// Other processes learn of a scroll only with the next frames.
		unsettled := a.Scrolled && len(e.Locator.Frames) > 0
		if a.Problem == "" && !unsettled || how.typing && a.Decoration {
			return a.Point, nil
		}
		if a.Parked && !how.typing {
			return a.Point, problem.ParkedError{Element: e}
		}
		// Only a frame's parent can tell that it needs scrolling. Each way is tried once.
		needsAligning := a.in != e.Doc && a.Problem != script.Moving && !a.Scrolled
		if needsAligning && alignmentsTried < alignments {
			alignmentsTried++
			align = alignmentsTried
			continue
		}
		align = 0
		if time.Since(began) > patienceFor(ctx, a.Problem) || expiresSoon(ctx) {
			return a.Point, e.obstacle(ctx, a)
		}
		if err := e.tab.AwaitDrawn(ctx, 2); err != nil {
			return a.Point, err
		}
	}
}

func patienceFor(ctx context.Context, trouble string) time.Duration {
	waits := timeouts.Of(ctx)
	if trouble == script.Moving || trouble == "" {
		return waits.Stretch(movingPatience)
	}
	return waits.Stretch(min(waits.Ready, movingPatience))
}

func expiresSoon(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < 150*time.Millisecond
}

// aimOnce aims in the element's frame and follows the point out through its parents.
func (e *Element) aimOnce(ctx context.Context, how aiming, align int) (aimed, error) {
	own, err := ask(ctx, e, script.Aim(script.AimRequest{
		Key:     e.Key,
		Phrase:  e.Phrase.Text,
		Enabled: how.enabled,
		Guarded: how.guarded,
		Steady:  how.steady,
		Align:   align,
	}))
	a := aimed{Aimed: own, in: e.Doc}
	for parent, iframe := range e.Doc.Ancestors() {
		if err != nil || a.Problem != "" {
			break
		}
		a.in = parent
		a.Aimed, err = renderer.Ask(ctx, parent, script.ThroughFrame(script.FramePoint{Frame: iframe, Point: a.Point, Guarded: how.guarded}))
		a.Scrolled = a.Scrolled || own.Scrolled
	}
	return a, e.explain(err)
}

func (e *Element) obstacle(ctx context.Context, a aimed) error {
	switch a.Problem {
	case script.Disabled:
		return problem.Disabled(e)
	case script.Moving, "":
		return problem.Moving(e)
	case script.Covered:
		cover, err := e.tab.finder.element(ctx, a.in, *a.Cover)
		if err != nil {
			return err
		}
		cover.Tell()
		return problem.Covered(e, cover, cover.offerControls(ctx))
	}
	return problem.Hidden(e)
}

// offerControls returns the lines of the first few controls inside the element.
func (e *Element) offerControls(ctx context.Context) []string {
	s, _ := e.tab.Look(ctx, Scope{Element: e}) // a help that may be missing
	var lines []string
	for _, n := range s.Tree {
		if n.Kind == ax.Control && n.ID != e.ID && len(lines) < mostCandidates {
			e.tab.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name})
			lines = append(lines, n.Line(e.tab.Refs.For(n)))
		}
	}
	return lines
}
