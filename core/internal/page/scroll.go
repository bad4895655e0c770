package page

import (
	"cmp"
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

// Scrolled is how far a scroll got.
type Scrolled struct {
	script.Scrolled
	// Wheeled is true when nothing could scroll, so the element got wheel events.
	Wheeled bool
}

// Scroll scrolls an element, or with nil the page's main scroller.
func (t *Tab) Scroll(ctx context.Context, e *Element, direction string, amount int) (Scrolled, error) {
	if e == nil {
		main, err := t.page.Main(ctx)
		if err != nil {
			return Scrolled{}, err
		}
		return scrollDocument(ctx, main, direction, amount)
	}
	child := documentIn(ctx, e.Doc, e.Description)
	if child != nil {
		return scrollDocument(ctx, child, direction, amount)
	}
	own, err := ask(ctx, e, script.ScrollSome(e.Key, direction, amount))
	if own.Moved > 0 {
		t.Touch()
	}
	if err != nil || own.End > 0 {
		return Scrolled{Scrolled: own}, err
	}
	// Maps and editors scroll by script.
	own.Around = false
	amount = cmp.Or(amount, max(int(e.Box.Height*0.8), 100))
	return Scrolled{Scrolled: own, Wheeled: true}, e.wheel(ctx, direction, amount)
}

// scrollDocument scrolls a document or, if it is all frames, the largest of them.
func scrollDocument(ctx context.Context, d *Document, direction string, amount int) (Scrolled, error) {
	own, err := renderer.Ask(ctx, d, script.ScrollSome(0, direction, amount))
	if own.Moved > 0 {
		d.Page.Touch()
	}
	if own.Frame != 0 {
		child := d.Child(ctx, own.Frame)
		if child != nil {
			return scrollDocument(ctx, child, direction, amount)
		}
	}
	return Scrolled{Scrolled: own}, err
}

// wheel turns the mouse wheel over the element.
func (e *Element) wheel(ctx context.Context, direction string, amount int) error {
	at, err := e.aim(ctx, aiming{})
	if err != nil {
		return err
	}
	dx, dy := wheelDelta(direction, amount)
	if _, err := e.tab.page.Deliver(ctx, e.tab.mouse.move(at, 0), e.tab.mouse.wheel(at, dx, dy)); err != nil {
		return err
	}
	return e.tab.AwaitDrawn(ctx, 2)
}

func wheelDelta(direction string, amount int) (dx, dy int) {
	const allTheWay = 1e6
	switch direction {
	case "left":
		return -amount, 0
	case "right":
		return amount, 0
	case "top":
		return 0, -allTheWay
	case "bottom":
		return 0, allTheWay
	case "up":
		return 0, -amount
	}
	return 0, amount
}

// Reveal scrolls the element into view.
func (e *Element) Reveal(ctx context.Context) error {
	_, err := ask(ctx, e, script.Reveal(e.Key))
	if err == nil {
		e.tab.Touch()
	}
	return err
}

// AwaitLoaded gives the page time for what a scroll has started, such as loading more rows.
// It reports whether the page has changed since the last time.
func (t *Tab) AwaitLoaded(ctx context.Context, e *Element) (changed bool, err error) {
	d, err := t.page.Main(ctx)
	if err != nil {
		return false, err
	}
	if e != nil {
		d = e.Doc
	}
	if _, err := renderer.Ask(ctx, d, script.Settle(workLimit)); err != nil {
		return false, err
	}
	changed, err = renderer.Ask(ctx, d, script.HasMutated())
	d.Begin()
	return changed, err
}

// ScrollWhenLonger is Scroll for a scroller that is at its end. Lists load more from
// observers and timers that no action is known to have started, so it tries for a moment.
func (t *Tab) ScrollWhenLonger(ctx context.Context, e *Element, direction string, amount int) (Scrolled, error) {
	deadline := time.Now().Add(timeouts.Of(ctx).Ready)
	var s Scrolled
	err := t.Poll(ctx, func() (bool, error) {
		var err error
		s, err = t.Scroll(ctx, e, direction, amount)
		return s.Moved > 0 || time.Now().After(deadline), err
	})
	return s, err
}
