package page

import (
	"context"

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
		interrupted, err := e.press(ctx, at, p)
		if interrupted || err != nil || e.At != nil {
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

// press moves to a point and clicks there.
func (e *Element) press(ctx context.Context, at ax.Point, p Press) (interrupted bool, err error) {
	mouse := e.tab.mouse
	sent := []*cdp.Pending{mouse.move(at, p.Modifiers)}
	for n := range p.Count {
		nth := p
		nth.Count = n + 1
		sent = append(sent, mouse.down(at, nth), mouse.up(at, nth))
	}
	return e.tab.page.Deliver(ctx, sent...)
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
