package page

import (
	"context"
	"math"

	"github.com/chromedp/cdproto/input"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

const (
	// dragSteps is how many moves carry the pointer across. Libraries start a drag
	// on one move and look for the drop zone only on later ones.
	dragSteps = 6
	// shortestStep is the pixels below which a leg of a path is not divided further.
	shortestStep = 16
)

// DragTo drags the element onto another, in straight lines through the points of the
// path, and reports whether the page reacted. The button is up again afterwards, whatever happened.
func (e *Element) DragTo(ctx context.Context, to *Element, path []ax.Point) (reacted bool, err error) {
	page := e.tab.page
	from, err := e.readyToDrag(ctx, to)
	if err != nil {
		return false, err
	}
	d := &drag{page: page, mouse: e.tab.mouse, at: from}
	if err := page.UnlessReaction(d.run(ctx, e, to, path)); err != nil {
		return false, err
	}
	// What a canvas draws cannot be seen from here.
	if e.Locator.Tag == "canvas" {
		return true, nil
	}
	// A drag from some words is meant to select, which changes nothing in the document.
	if e.Phrase.Text != "" {
		selected, _ := renderer.Ask(ctx, e.Doc, script.HasSelectedText()) // or the rest will tell
		if selected {
			return true, nil
		}
	}
	// Pages restyle what is being dragged, whether or not anything takes it.
	test := script.HasMutated()
	if d.carried() != nil {
		test = script.TookDrag()
	}
	for _, doc := range []*Document{e.Doc, to.Doc} {
		_, err = renderer.Ask(ctx, doc, script.Settle(settleLimit))
		if err == nil {
			reacted, err = renderer.Ask(ctx, doc, test)
		}
		if reacted || err != nil {
			return reacted || page.IsReaction(err), page.UnlessReaction(err)
		}
	}
	return false, nil
}

// readyToDrag brings both ends into view, has the page watch them, and returns where to press.
func (e *Element) readyToDrag(ctx context.Context, to *Element) (ax.Point, error) {
	if err := to.admitDrop(ctx); err != nil {
		return ax.Point{}, err
	}
	from, err := e.aimAdmitted(ctx, aiming{enabled: true})
	if err != nil {
		return from, err
	}
	// Scrolling there was not the page reacting.
	if err := e.tab.AwaitDrawn(ctx, 1); err != nil {
		return from, err
	}
	e.Doc.Begin()
	to.Doc.Begin()
	to.Doc.Send(script.BeginDrag(to.Key))
	// Waiting keeps the press, which takes another way to the page, behind these.
	_, err = ask(ctx, e, script.BeginDrag(e.Key))
	return from, err
}

// middle is the middle of the element in the tab's viewport. With reveal it scrolls there if need be.
func (e *Element) middle(ctx context.Context, reveal bool) (ax.Point, error) {
	if e.At != nil {
		return *e.At, nil
	}
	at, err := ask(ctx, e, script.MiddleOf(e.Key, e.Phrase.Text, reveal))
	if err != nil {
		return at, err
	}
	return e.Doc.ToViewport(ctx, at)
}

// drag is a drag under way. It starts with the pointer and turns into an HTML5
// drag if the page starts one.
type drag struct {
	page    *renderer.Page
	mouse   *mouse
	at      ax.Point
	entered bool
	ended   bool
}

// carried is nil unless the drag has turned into an HTML5 drag.
func (d *drag) carried() *input.DragData { return d.mouse.dragged.Load() }

func (d *drag) run(ctx context.Context, e, to *Element, path []ax.Point) error {
	from := d.at
	d.mouse.dragged.Store(nil)
	d.mouse.interceptDrags(true)
	defer d.end()
	if _, err := d.page.Deliver(ctx, d.mouse.move(from, 0), d.mouse.down(from, leftClick)); err != nil {
		return err
	}
	// Some pages start a drag only once the button has been held for a moment.
	if _, err := renderer.Ask(ctx, e.Doc, script.Settle(reactionLimit)); err != nil {
		return err
	}
	if err := d.setOff(ctx, to, path); err != nil {
		return err
	}
	for _, point := range path {
		steps := int(math.Ceil(distance(d.at, point) / shortestStep))
		if err := d.glide(ctx, point, min(steps, dragSteps)); err != nil {
			return err
		}
	}
	// Starting the drag may shift the layout, so the goal is looked up after it.
	goal, err := to.middle(ctx, true)
	if err != nil {
		return err
	}
	if to.At == nil && to.Phrase.Text == "" {
		// Sortable lists swap only once the pointer is past the middle.
		goal = towards(goal, from, -min(to.Box.Width, to.Box.Height, 24)/6)
	}
	if err := d.glide(ctx, goal, dragSteps); err != nil {
		return err
	}
	return d.drop(ctx)
}

// setOff makes the two short moves by which pages tell a drag from a click, along the first leg of the way.
func (d *drag) setOff(ctx context.Context, to *Element, path []ax.Point) error {
	from := d.at
	goal, err := to.middle(ctx, false)
	if err != nil {
		return err
	}
	if len(path) > 0 {
		goal = path[0]
	}
	for _, pixels := range []float64{4, 12} {
		if err := d.move(ctx, towards(from, goal, min(pixels, distance(from, goal)))); err != nil {
			return err
		}
	}
	return nil
}

func distance(from, to ax.Point) float64 { return math.Hypot(to.X-from.X, to.Y-from.Y) }

// towards is the point that lies some pixels from one point on the line to another.
func towards(from, to ax.Point, pixels float64) ax.Point {
	length := distance(from, to)
	if length == 0 {
		return from
	}
	return ax.Point{X: from.X + (to.X-from.X)*pixels/length, Y: from.Y + (to.Y-from.Y)*pixels/length}
}

// glide moves to a point in a straight line.
func (d *drag) glide(ctx context.Context, goal ax.Point, steps int) error {
	start := d.at
	for step := 1; step < steps; step++ {
		if err := d.move(ctx, towards(start, goal, distance(start, goal)*float64(step)/float64(steps))); err != nil {
			return err
		}
	}
	return d.move(ctx, goal)
}

func (d *drag) move(ctx context.Context, to ax.Point) error {
	d.at = to
	var sent *cdp.Pending
	switch {
	case d.carried() == nil:
		sent = d.mouse.pull(to)
	case !d.entered:
		d.entered = true
		sent = d.mouse.drag(input.DispatchDragEventTypeDragEnter, to, d.carried())
	default:
		sent = d.mouse.drag(input.DispatchDragEventTypeDragOver, to, d.carried())
	}
	if err := d.page.Session().Wait(ctx, sent); err != nil {
		return err
	}
	return d.page.AwaitDrawn(ctx, 1)
}

func (d *drag) drop(ctx context.Context) error {
	// Libraries take a move or two to notice where the pointer has stopped.
	for range 2 {
		if err := d.move(ctx, d.at); err != nil {
			return err
		}
	}
	// A list that is still making room ignores the pointer until it has.
	if _, err := askMain(ctx, d.page, script.Settle(reactionLimit)); err != nil {
		return err
	}
	if err := d.move(ctx, d.at); err != nil {
		return err
	}
	d.ended = true
	if d.carried() != nil {
		return d.page.Session().Wait(ctx, d.mouse.drag(input.DispatchDragEventTypeDrop, d.at, d.carried()))
	}
	return d.page.Session().Wait(ctx, d.mouse.up(d.at, leftClick))
}

// end lets go, if the drop was not reached.
func (d *drag) end() {
	if !d.ended {
		if d.carried() != nil {
			d.mouse.drag(input.DispatchDragEventTypeDragCancel, d.at, d.carried())
		}
		d.mouse.up(d.at, leftClick)
	}
	d.mouse.interceptDrags(false)
}
