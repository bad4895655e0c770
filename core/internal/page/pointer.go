package page

import (
	"context"
	"errors"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

const (
	// patience is how long an element gets to become enabled, shown and uncovered.
	patience = 1500 * time.Millisecond
	// movingPatience is how long it gets to stop moving.
	movingPatience = 5 * time.Second
	pressAttempts  = 4
)

// aimed is what aim and throughFrame in aim.js return.
type aimed struct {
	ax.Point
	Scrolled   bool     `json:"scrolled"`
	Problem    string   `json:"problem"`
	Cover      *Element `json:"cover"`
	Decoration bool     `json:"decoration"`
}

// aiming says what to check before input.
type aiming struct {
	enabled bool // the element must not be disabled
	guarded bool // block a press that misses it
	steady  bool // watch for movement by script
	typing  bool // its own decoration may cover it
}

// aim waits until a point of the tab's viewport hits the element.
func (e *Element) aim(ctx context.Context, how aiming) (ax.Point, error) {
	if e.At != nil {
		return *e.At, e.Doc.tab.CatchUp(ctx, e)
	}
	began := time.Now()
	align, alignments := 0, 0
	for {
		a, in, err := e.aimOnce(ctx, how, align)
		if err != nil {
			return a.Point, err
		}
		if a.Scrolled && e.Doc.tab.Baseline().Partial {
			// The diff must know what is around the element before the action.
			if err := e.Doc.tab.sync(ctx, true); err != nil {
				return a.Point, err
			}
		}
		framed := len(e.Locator.Frames) > 0
		if a.Problem == "" && (!framed || !a.Scrolled) || how.typing && a.Decoration {
			return a.Point, nil
		}
		// Only a frame's parent can tell that it needs scrolling. Each way is tried once.
		if align = 0; in != e.Doc && a.Problem != "moving" && !a.Scrolled && alignments < 3 {
			alignments++
			align = alignments
			continue
		}
		waited := time.Since(began)
		if waited > movingPatience || waited > timeouts.Of(ctx).Ready && a.Problem != "moving" && a.Problem != "" || expiresSoon(ctx) {
			return a.Point, e.obstacle(ctx, a, in)
		}
		// Other processes learn of a scroll with the next frames.
		if err := e.Doc.tab.Frames(ctx, 2); err != nil {
			return a.Point, err
		}
	}
}

func expiresSoon(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < 150*time.Millisecond
}

// aimOnce aims in the element's frame and follows the point out through its
// parents. It also returns the document that had the last word.
func (e *Element) aimOnce(ctx context.Context, how aiming, align int) (aimed, *Document, error) {
	var a aimed
	request := Params{"enabled": how.enabled, "guarded": how.guarded, "steady": how.steady}
	if align > 0 {
		request["align"] = align
	}
	err := e.Call(ctx, "aim", request, &a)
	in := e.Doc
	for parent, key := in.enclosing(); parent != nil && err == nil && a.Problem == ""; parent, key = in.enclosing() {
		in = parent
		err = about(e.String(), in.Call(ctx, "throughFrame", Params{"id": key, "x": a.X, "y": a.Y, "guarded": how.guarded}, &a))
	}
	return a, in, err
}

func (e *Element) obstacle(ctx context.Context, a aimed, in *Document) error {
	switch a.Problem {
	case "disabled":
		return fault.New(fault.Disabled, "%s is disabled. Do what enables it first.", e)
	case "moving", "":
		return fault.New(fault.Timeout, "%s does not stop moving. Wait, then try again.", e)
	case "covered":
		if err := in.Complete(ctx, a.Cover); err != nil {
			return err
		}
		a.Cover.Tell()
		return fault.New(fault.Covered, "%s is behind %s. Dismiss that, then try again.%s", e, a.Cover, a.Cover.controls(ctx))
	}
	return fault.New(fault.NotFound, "%s is in the page but not visible. Open or hover over whatever shows it first.", e)
}

// controls lists the first few controls inside the element, a line each.
func (e *Element) controls(ctx context.Context) string {
	t := e.Doc.tab
	s, _ := t.Look(ctx, Scope{Element: e}) // a help that may be missing
	list, left := "", 5
	for _, n := range s.Tree {
		if n.Kind == ax.Control && n.ID != e.ID && left > 0 {
			left--
			t.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name})
			list += "\n" + n.Line(t.Refs.For(n))
		}
	}
	return list
}

// Frames waits until the tab has drawn n more frames.
func (t *Tab) Frames(ctx context.Context, n int) error {
	d, err := t.Main(ctx)
	for ; n > 0 && err == nil; n-- {
		err = d.Call(ctx, "nextFrame", nil, nil)
	}
	return err
}

// Press describes a click.
type Press struct {
	// Button is left, right or middle.
	Button    string
	Count     int
	Modifiers int
}

func (t *Tab) mouse(kind string, at ax.Point, p Press, held bool) *cdp.Pending {
	params := Params{"type": kind, "x": at.X, "y": at.Y, "modifiers": p.Modifiers}
	if p.Button != "" {
		params["button"], params["clickCount"] = p.Button, p.Count
	}
	if held {
		params["buttons"], params["force"] = map[string]int{"left": 1, "right": 2, "middle": 4}[p.Button], 0.5
	}
	return t.Send("Input.dispatchMouseEvent", params)
}

// deliver waits for input that has been sent. Input that opens a dialog, leaves
// the document or closes the tab has arrived although it is never acknowledged;
// deliver then reports that the page cannot be asked more.
func (t *Tab) deliver(ctx context.Context, sent ...*cdp.Pending) (interrupted bool, err error) {
	t.Touch()
	for _, p := range sent {
		if err := t.Wait(ctx, t.Session(), p, nil); err != nil {
			return t.isSequel(err), t.unlessSequel(err)
		}
	}
	return false, nil
}

// isSequel is true of an error that shows the page reacting to input.
func (t *Tab) isSequel(err error) bool {
	return errors.Is(err, errDocumentGone) || fault.CodeOf(err) == fault.DialogOpen || err != nil && t.Status().Readiness == "closed"
}

func (t *Tab) unlessSequel(err error) error {
	if t.isSequel(err) {
		return nil
	}
	return err
}

// UnseenError is a press that reached no frame of the page.
type UnseenError struct{ error }

func (e UnseenError) Unwrap() error { return e.error }

// Click presses the element, and makes sure that the press reached it.
func (e *Element) Click(ctx context.Context, p Press) error {
	t := e.Doc.tab
	armed := true
	defer func() {
		if armed {
			e.disarm()
		}
	}()
	for attempt := range pressAttempts {
		at, err := e.aimAdmitted(ctx, aiming{enabled: true, guarded: true, steady: attempt > 0})
		if err != nil {
			return err
		}
		sent := []*cdp.Pending{t.mouse("mouseMoved", at, Press{Modifiers: p.Modifiers}, false)}
		for n := 1; n <= p.Count; n++ {
			nth := Press{p.Button, n, p.Modifiers}
			sent = append(sent, t.mouse("mousePressed", at, nth, true), t.mouse("mouseReleased", at, nth, false))
		}
		if interrupted, err := t.deliver(ctx, sent...); interrupted || err != nil || e.At != nil {
			return err
		}
		// Only a press that the guard let through can have started a navigation.
		if t.Status().Navigating != "" {
			return nil
		}
		verdict, err := e.verdict(ctx)
		e.Blocked = verdict == "missed"
		switch {
		case err != nil:
			return t.unlessSequel(err)
		case verdict == "pressed", verdict == "released", verdict == "" && e.Role == "iframe":
			armed = len(e.Locator.Frames) > 0 // the verdict has ended its own frame's guard
			return nil
		case verdict == "unclicked":
			return fault.New(fault.NotConfirmed, "%s was pressed but got no click: the page replaced, covered or disabled it before the release. Unless the press did what you meant, try again or use press_key Enter on it.", e)
		case verdict == "":
			return UnseenError{fault.New(fault.NotConfirmed, "The press on %s was sent, but the page never saw it arrive. Check with view_page.", e)}
		}
	}
	return fault.New(fault.NotConfirmed, "%s moved from under the pointer %d times, so the click was blocked. Wait for the page to rest, or use press_key on it.", e, pressAttempts)
}

// verdict asks the guards, from the element's frame outwards, what became of the press.
func (e *Element) verdict(ctx context.Context) (string, error) {
	for d := e.Doc; d != nil; d, _ = d.enclosing() {
		var verdict string
		if err := d.Call(ctx, "disarm", nil, &verdict); err != nil || verdict != "" {
			return verdict, err
		}
	}
	return "", nil
}

// disarm leaves no guard behind to block the human's next click.
func (e *Element) disarm() {
	for d := e.Doc; d != nil; d, _ = d.enclosing() {
		d.Send("disarm", nil)
	}
}

// Hover moves the pointer onto the element, where it stays.
func (e *Element) Hover(ctx context.Context) error {
	t := e.Doc.tab
	for attempt := range pressAttempts {
		at, err := e.aim(ctx, aiming{steady: attempt > 0})
		if err != nil {
			return err
		}
		if interrupted, err := t.deliver(ctx, t.mouse("mouseMoved", at, Press{}, false)); interrupted || err != nil || e.At != nil {
			return err
		}
		var reached bool
		if err := e.Call(ctx, "wasHovered", nil, &reached); reached || err != nil {
			if fault.CodeOf(err) == fault.StaleRef {
				return nil // hovering made the page render it again
			}
			return t.unlessSequel(err)
		}
	}
	return fault.New(fault.NotConfirmed, "The pointer did not reach %s: it moves away. Check with view_page.", e)
}

// Wheel turns the mouse wheel over the element, for scrollers made of script.
func (e *Element) Wheel(ctx context.Context, dx, dy int) error {
	at, err := e.aim(ctx, aiming{})
	if err != nil {
		return err
	}
	t := e.Doc.tab
	_, err = t.deliver(ctx, t.mouse("mouseMoved", at, Press{}, false),
		t.Send("Input.dispatchMouseEvent", Params{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": dx, "deltaY": dy}))
	if err != nil {
		return err
	}
	return t.Frames(ctx, 2)
}
