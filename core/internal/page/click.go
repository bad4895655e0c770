package page

import (
	"context"
	"errors"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

const pressAttempts = 4

// Click presses the element, and makes sure that the press reached it.
func (e *Element) Click(ctx context.Context, p Press) error {
	err := e.clickWithPointer(ctx, p)
	if p != leftClick || !errors.As(err, new(problem.ParkedError)) {
		return err
	}
	// A skip link comes into sight when it has the focus.
	if _, err := ask(ctx, e, script.FocusParked(e.Key)); err != nil {
		return err
	}
	if _, err := ask(ctx, e, script.Settle(reactionLimit)); err != nil {
		return err
	}
	err = e.clickWithPointer(ctx, p)
	if !errors.As(err, new(problem.ParkedError)) {
		return err
	}
	return e.activate(ctx)
}

// activate clicks a parked control by script, once the gate has admitted that.
func (e *Element) activate(ctx context.Context) error {
	if err := e.admitUnaimed(ctx); err != nil {
		return err
	}
	e.Parked = true
	e.tab.Touch()
	_, err := ask(ctx, e, script.ActivateParked(e.Key))
	return e.tab.page.UnlessReaction(err)
}

func (e *Element) clickWithPointer(ctx context.Context, p Press) error {
	page := e.tab.page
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
		over, err := e.press(ctx, at, p)
		if over || err != nil || e.At != nil {
			return err
		}
		// Only a press that the guard let through can have started a navigation.
		if page.Status().Navigating != "" {
			return nil
		}
		verdict, err := e.verdict(ctx)
		e.Blocked = verdict == script.Missed
		switch {
		case err != nil:
			return page.UnlessReaction(err)
		case verdict == script.Pressed, verdict == script.Released, verdict == script.Unseen && e.isFrame():
			armed = e.Doc.IsChild() // the verdict has ended its own frame's guard
			return nil
		case verdict == script.Unclicked:
			return problem.Unclicked(e)
		case verdict == script.Unseen:
			return problem.UnseenError{Element: e}
		}
	}
	return problem.KeptMissing(e, pressAttempts)
}

// press moves to a point and clicks there. over is true if there is nothing left to ask the guard.
func (e *Element) press(ctx context.Context, at ax.Point, p Press) (over bool, err error) {
	if p.Hold > 0 {
		return e.hold(ctx, at, p)
	}
	mouse := e.tab.mouse
	sent := []*cdp.Pending{mouse.move(at, p.Modifiers)}
	for n := range p.Count {
		nth := p
		nth.Count = n + 1
		sent = append(sent, mouse.down(at, nth), mouse.up(at, nth))
	}
	return e.tab.page.Deliver(ctx, sent...)
}

// hold is press with the button down for a time. The button is up again afterwards, whatever happened.
func (e *Element) hold(ctx context.Context, at ax.Point, p Press) (over bool, err error) {
	page := e.tab.page
	mouse := e.tab.mouse
	over, err = page.Deliver(ctx, mouse.move(at, p.Modifiers), mouse.down(at, p))
	landed := e.At != nil
	if !over && err == nil && !landed {
		landed, err = renderer.Ask(ctx, e.Doc, script.HeldPressLanded())
	}
	if !over && err == nil && landed {
		e.disarm() // those of the frames around it
		err = keepDown(ctx, page, p.Hold)
	}
	released := mouse.up(at, p)
	if over || err != nil {
		return true, page.UnlessReaction(err)
	}
	err = page.Session().Wait(ctx, released)
	return landed || err != nil, page.UnlessReaction(err)
}

// keepDown waits while a button or key is held. A dialog or a crash ends that early.
func keepDown(ctx context.Context, page *renderer.Page, length time.Duration) error {
	page.Briefly(ctx, length, func() bool { return false })
	return context.Cause(ctx)
}

// guards lists the documents whose guards watch a press, from the element's own outwards.
func (e *Element) guards() []*Document {
	docs := []*Document{e.Doc}
	for parent := range e.Doc.Ancestors() {
		docs = append(docs, parent)
	}
	return docs
}

// verdict asks the guards what became of the press.
func (e *Element) verdict(ctx context.Context) (script.Verdict, error) {
	for _, d := range e.guards() {
		verdict, err := renderer.Ask(ctx, d, script.Disarm())
		if err != nil || verdict != script.Unseen {
			return verdict, err
		}
	}
	return script.Unseen, nil
}

// disarm leaves no guard behind to block the human's next click.
func (e *Element) disarm() {
	for _, d := range e.guards() {
		d.Send(script.Disarm())
	}
}

// Hover moves the pointer onto the element, where it stays.
func (e *Element) Hover(ctx context.Context) error {
	page := e.tab.page
	for attempt := range pressAttempts {
		at, err := e.aim(ctx, aiming{steady: attempt > 0})
		if err != nil {
			return err
		}
		interrupted, err := page.Deliver(ctx, e.tab.mouse.move(at, 0))
		if interrupted || err != nil || e.At != nil {
			return err
		}
		reached, err := ask(ctx, e, script.WasHovered(e.Key))
		if fault.CodeOf(err) == fault.StaleRef {
			return nil // hovering made the page render it again
		}
		if reached || err != nil {
			return page.UnlessReaction(err)
		}
	}
	return problem.NotHovered(e)
}
