package engine

import (
	"context"
	"errors"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

// targets are the elements that a call's arguments name.
type targets struct {
	call *Call
	// found and missing are by the slot's Arg. They are nil until the page has been asked.
	found   map[string]*page.Element
	missing map[string]error
}

// Element returns what a slot's target named, or nil if it had none.
func (ts *targets) Element(arg string) *page.Element { return ts.found[arg] }

// Target is the element of the argument "target".
func (ts *targets) Target() *page.Element { return ts.Element("target") }

// resolve finds the elements of all the slots. Only late ones may be missing.
func (ts *targets) resolve() error {
	c := ts.call
	ts.found = map[string]*page.Element{}
	ts.missing = map[string]error{}
	if c.Tab == nil || c.Spec.Scope == BesideTab || c.Spec.Recovers {
		return nil
	}
	// The human, or the tab's user before the agent had it, may have gone anywhere.
	if err := c.reader.mayRead(c.Tab.Status().URL); err != nil {
		return err
	}
	ctx, cancel := c.limited()
	defer cancel()
	if c.Foreign != nil {
		return ts.resolveForeign(ctx)
	}
	intent := c.intent()
	if intent.acts() && len(intent.Slots) > 0 {
		if err := c.Tab.AwaitInput(ctx); err != nil {
			return err
		}
	}
	if intent.acts() || c.Spec.Diffs {
		if err := c.Tab.EnsureBaseline(ctx); err != nil {
			return err
		}
	}
	return ts.resolveSlots(ctx, intent.Slots)
}

func (ts *targets) resolveSlots(ctx context.Context, slots []Slot) error {
	wanted := make([]page.Wanted, len(slots))
	for i, slot := range slots {
		wanted[i] = page.Wanted{Target: slot.Target, Input: slot.input()}
	}
	known, err := ts.call.Tab.ResolveRefs(ctx, wanted)
	if err != nil {
		return err
	}
	for i, slot := range slots {
		if known[i] != nil {
			err = ts.fill(slot, known[i])
		} else {
			err = ts.resolveSlot(ctx, slot, !slot.Late && !ts.call.Spec.Impatient)
			clear(known) // it may have waited
		}
		if slot.Late && isMissing(err) {
			ts.missing[slot.Arg] = err
		} else if err != nil {
			return err
		}
	}
	return nil
}

func isMissing(err error) bool {
	code := fault.CodeOf(err)
	return code == fault.NotFound || code == fault.Ambiguous || code == fault.StaleRef
}

func (ts *targets) resolveSlot(ctx context.Context, slot Slot, patient bool) error {
	var e *page.Element
	var err error
	switch {
	case slot.Target != "":
		e, err = ts.find(ctx, slot.Target, patient)
	case slot.Focus:
		e, err = ts.call.Tab.Focused(ctx)
	}
	if e == nil || err != nil {
		return err
	}
	return ts.fill(slot, e)
}

func (ts *targets) fill(slot Slot, e *page.Element) error {
	ts.put(slot.Arg, e)
	return learnSecrets(ts.call, slot, e)
}

func (ts *targets) put(arg string, e *page.Element) {
	if e.Followed != "" {
		ts.call.note(reply.Followed{From: e.Followed, To: e.Ref})
	}
	e.Tell()
	ts.found[arg] = e
}

// find resolves a target. With patient, one that can appear gets a moment to.
func (ts *targets) find(ctx context.Context, target string, patient bool) (*page.Element, error) {
	c := ts.call
	e, notFound := c.reader.resolve(ctx, c.Tab, target)
	if !patient || fault.CodeOf(notFound) != fault.NotFound || !canAppear(target) {
		return e, notFound
	}
	if commonOf(c.Args).Timeout == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeouts.Of(ctx).Appear, fault.New(fault.Timeout, "The target did not appear."))
		defer cancel()
	}
	err := c.Tab.Poll(ctx, func() (bool, error) {
		var err error
		e, err = c.reader.resolve(ctx, c.Tab, target)
		if fault.CodeOf(err) == fault.NotFound {
			return false, nil
		}
		return err == nil, err
	})
	if fault.CodeOf(err) == fault.Timeout {
		return nil, notFound
	}
	return e, err
}

// canAppear is false of a ref and of a point, which waiting does not help.
func canAppear(target string) bool {
	parsed, _ := ax.ParseTarget(target) // it has been checked
	return parsed.Ref == "" && parsed.Point == nil
}

// Late returns the element of a late slot at the moment that the tool needs
// it. One that was missing at first is looked for again and passes the gate.
func (ts *targets) Late(ctx context.Context, arg string) (*page.Element, error) {
	if err := ts.missing[arg]; fault.CodeOf(err) != fault.NotFound {
		return ts.found[arg], err
	}
	if err := ts.resolveSlot(ctx, ts.call.intent().slot(arg), true); err != nil {
		return nil, err
	}
	delete(ts.missing, arg)
	err := ts.call.clearance.pass()
	return ts.found[arg], err
}

// Recheck readies a slot's element after a wait. One that was missing, or is no
// longer what the gate saw, is looked for again and passes the gate.
func (ts *targets) Recheck(ctx context.Context, arg string) error {
	if err := ts.call.Proceed(); err != nil {
		return err
	}
	if e := ts.found[arg]; e != nil {
		now, err := e.Refresh(ctx)
		if err == nil && now.Identity() == e.Identity() {
			return nil
		}
		delete(ts.found, arg)
		ts.call.clearance.withdraw(arg)
	}
	ts.missing[arg] = fault.New(fault.NotFound, "%s matches nothing.", arg)
	_, err := ts.Late(ctx, arg)
	return err
}

// OnElement acts on a slot's element, and once more on its successor if the
// page rendered it again before the action began.
func (ts *targets) OnElement(ctx context.Context, arg string, act func(e *page.Element) error) error {
	c := ts.call
	e, err := c.clearance.admitOn(ctx, ts.found[arg], nil, func() {})
	if err != nil {
		return err
	}
	ts.found[arg] = e
	before := c.Tab.Status().Touches
	err = act(e)
	touches := c.Tab.Status().Touches - before
	if _, unseen := errors.AsType[problem.UnseenError](err); unseen && touches == 1 {
		return retryInFront(ctx, c, err, func() error { return act(e) })
	}
	reachedPage := touches > 0 && !e.Blocked
	if fault.CodeOf(err) != fault.StaleRef || reachedPage {
		return err
	}
	successor, followErr := e.Refresh(ctx)
	if followErr != nil || successor.Followed == "" {
		return err
	}
	ts.put(arg, successor)
	return act(successor)
}
