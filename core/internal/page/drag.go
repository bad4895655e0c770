package page

import (
	"context"
	"math"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// dragSteps is how many moves carry the pointer across. Libraries start a drag
// on one move and look for the drop zone only on later ones.
const dragSteps = 6

// drag is a drag under way. It starts with the pointer and turns into an HTML5
// drag if the page starts one.
type drag struct {
	tab     *Tab
	at      ax.Point
	entered bool
	ended   bool
}

// DragTo drags the element onto another, and reports whether the page reacted.
// The button is up again afterwards, whatever happened.
func (e *Element) DragTo(ctx context.Context, to *Element) (reacted bool, err error) {
	t := e.Doc.tab
	if err := e.dragTo(ctx, to); err != nil {
		return false, err
	}
	// Pages restyle what is being dragged, whether or not anything takes it.
	test := "hasMutated"
	if locked(t, func() bool { return t.dragData != nil }) {
		test = "tookDrag"
	}
	// What a canvas draws cannot be seen from here.
	if e.Role == "canvas" {
		return true, nil
	}
	for _, d := range []*Document{e.Doc, to.Doc} {
		if err = d.Call(ctx, "settle", Params{"limit": settleLimit.Milliseconds()}, nil); err == nil {
			err = d.Call(ctx, test, nil, &reacted)
		}
		if reacted || err != nil {
			return reacted || t.isSequel(err), t.unlessSequel(err)
		}
	}
	return false, nil
}

func (e *Element) dragTo(ctx context.Context, to *Element) error {
	t := e.Doc.tab
	if _, err := to.aim(ctx, aiming{}); err != nil {
		return err
	}
	from, err := e.aimAdmitted(ctx, aiming{enabled: true})
	if err != nil {
		return err
	}
	// Scrolling there was not the page reacting.
	if err := t.Frames(ctx, 1); err != nil {
		return err
	}
	e.Doc.begin()
	to.Doc.begin()
	to.Doc.Send("beginDrag", Params{"id": to.ID.Key})
	// Waiting keeps the press, which takes another way to the page, behind these.
	if err := e.Call(ctx, "beginDrag", nil, nil); err != nil {
		return err
	}
	t.browser.update(func() { t.dragData = nil })
	t.Send("Input.setInterceptDrags", Params{"enabled": true})
	d := &drag{tab: t, at: from}
	defer d.abandon()
	if _, err := t.deliver(ctx, t.mouse("mouseMoved", from, Press{}, false), t.mouse("mousePressed", from, Press{Button: "left", Count: 1}, true)); err != nil {
		return err
	}
	// Some pages start a drag only once the button has been held for a moment.
	if err := e.Doc.Call(ctx, "settle", Params{"limit": 400}, nil); err != nil {
		return t.unlessSequel(err)
	}
	// Starting the drag may shift the layout, so the goal is looked up after it.
	for _, nudge := range []float64{4, 12} {
		if err := d.move(ctx, ax.Point{X: from.X + nudge, Y: from.Y}); err != nil {
			return t.unlessSequel(err)
		}
	}
	goal, err := to.middle(ctx)
	if err != nil {
		return err
	}
	// Sortable lists swap only once the pointer is past the middle.
	if length := math.Hypot(goal.X-from.X, goal.Y-from.Y); to.At == nil && length > 0 {
		past := min(to.Box.Width, to.Box.Height, 24) / 6 / length
		goal = ax.Point{X: goal.X + (goal.X-from.X)*past, Y: goal.Y + (goal.Y-from.Y)*past}
	}
	start := d.at
	for step := 1; step <= dragSteps+2; step++ {
		part := min(float64(step)/dragSteps, 1)
		if err := d.move(ctx, ax.Point{X: start.X + (goal.X-start.X)*part, Y: start.Y + (goal.Y-start.Y)*part}); err != nil {
			return t.unlessSequel(err)
		}
	}
	return t.unlessSequel(d.drop(ctx))
}

// middle is the middle of the element in the tab's viewport.
func (e *Element) middle(ctx context.Context) (ax.Point, error) {
	if e.At != nil {
		return *e.At, nil
	}
	var at ax.Point
	err := e.Call(ctx, "middleOf", nil, &at)
	for parent, key := e.Doc.enclosing(); parent != nil && err == nil; parent, key = parent.enclosing() {
		err = parent.Call(ctx, "throughFrame", Params{"id": key, "x": at.X, "y": at.Y}, &at)
	}
	return at, err
}

func (d *drag) data() any { return locked(d.tab, func() any { return d.tab.dragData }) }

func (d *drag) event(kind string) Params {
	return Params{"type": kind, "x": d.at.X, "y": d.at.Y, "data": d.data()}
}

func (d *drag) move(ctx context.Context, to ax.Point) error {
	t := d.tab
	d.at = to
	var err error
	switch {
	case d.data() == nil:
		err = t.Wait(ctx, t.Session(), t.mouse("mouseMoved", to, Press{Button: "left"}, true), nil)
	case !d.entered:
		d.entered = true
		err = t.Call(ctx, "Input.dispatchDragEvent", d.event("dragEnter"), nil)
	default:
		err = t.Call(ctx, "Input.dispatchDragEvent", d.event("dragOver"), nil)
	}
	if err != nil {
		return err
	}
	return t.Frames(ctx, 1)
}

func (d *drag) drop(ctx context.Context) error {
	t := d.tab
	// A list that is still making room ignores the pointer until it has.
	if main, err := t.Main(ctx); err == nil {
		if err := main.Call(ctx, "settle", Params{"limit": 400}, nil); err != nil {
			return err
		}
	}
	if err := d.move(ctx, d.at); err != nil {
		return err
	}
	d.ended = true
	if d.data() != nil {
		return t.Call(ctx, "Input.dispatchDragEvent", d.event("drop"), nil)
	}
	return t.Wait(ctx, t.Session(), t.mouse("mouseReleased", d.at, Press{Button: "left", Count: 1}, false), nil)
}

func (d *drag) abandon() {
	t := d.tab
	if !d.ended {
		if d.data() != nil {
			t.Send("Input.dispatchDragEvent", d.event("dragCancel"))
		}
		t.mouse("mouseReleased", d.at, Press{Button: "left", Count: 1}, false)
	}
	t.Send("Input.setInterceptDrags", Params{"enabled": false})
}
