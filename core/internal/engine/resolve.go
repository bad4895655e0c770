package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// resolve finds the elements that the arguments name.
func (c *Call) resolve() error {
	c.elements, c.missing = map[string]*page.Element{}, map[string]error{}
	if c.Tab == nil || c.Spec.Scope == BesideTab || c.Spec.Recovers {
		return nil
	}
	// The human, or the tab's user before the agent had it, may have gone anywhere.
	if err := c.Agent.MayOpen(c.Tab.Status().URL); err != nil && !c.Human {
		return err
	}
	ctx, cancel := c.limited()
	defer cancel()
	if c.intent().acts() || c.Spec.Diffs {
		if err := c.Tab.EnsureBaseline(ctx); err != nil {
			return err
		}
	}
	slots := c.intent().Slots
	wanted := make([]page.Wanted, len(slots))
	for i, slot := range slots {
		wanted[i] = page.Wanted{Target: slot.Target, Input: slot.input()}
	}
	known, err := c.Tab.ResolveRefs(ctx, wanted)
	if err != nil {
		return err
	}
	for i, slot := range slots {
		if known[i] != nil {
			err = c.fillSlot(slot, known[i])
		} else {
			err = c.resolveSlot(ctx, slot, !slot.Late && !c.Spec.Impatient)
			clear(known) // it may have waited
		}
		if code := fault.CodeOf(err); slot.Late && (code == fault.NotFound || code == fault.Ambiguous || code == fault.StaleRef) {
			c.missing[slot.Arg] = err
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) resolveSlot(ctx context.Context, slot Slot, patient bool) error {
	var e *page.Element
	var err error
	switch {
	case slot.Target != "":
		e, err = c.find(ctx, slot.Target, patient)
	case slot.Focus:
		e, err = c.Tab.Focused(ctx)
	}
	if e == nil || err != nil {
		return err
	}
	return c.fillSlot(slot, e)
}

func (c *Call) fillSlot(slot Slot, e *page.Element) error {
	if e.Followed != "" {
		c.Note(fmt.Sprintf("%s was re-rendered; followed it to %s.", e.Followed, e.Ref))
	}
	e.Tell()
	c.elements[slot.Arg] = e
	return c.learnSecrets(slot, e)
}

// find resolves a target, giving one that is not a ref a moment to appear.
func (c *Call) find(ctx context.Context, target string, patient bool) (*page.Element, error) {
	resolve := c.Tab.Resolve
	if c.Human {
		resolve = c.Tab.Peek
	}
	e, err := resolve(ctx, target)
	if parsed, _ := ax.ParseTarget(target); !patient || fault.CodeOf(err) != fault.NotFound || parsed.Ref != "" || parsed.Point != nil {
		return e, err
	}
	if commonOf(c.Args).Timeout == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeouts.Of(ctx).Appear, fault.New(fault.Timeout, "The target did not appear."))
		defer cancel()
	}
	missing := err
	err = c.Tab.Poll(ctx, func() (bool, error) {
		if e, err = resolve(ctx, target); fault.CodeOf(err) == fault.NotFound {
			return false, nil
		}
		return err == nil, err
	})
	if fault.CodeOf(err) == fault.Timeout {
		return nil, missing
	}
	return e, err
}

// Late returns the element of a late slot at the moment that the tool needs
// it. One that was missing at first is looked for again and passes the gate.
func (c *Call) Late(ctx context.Context, arg string) (*page.Element, error) {
	err, missing := c.missing[arg]
	if !missing {
		return c.elements[arg], nil
	}
	for _, slot := range c.intent().Slots {
		if slot.Arg == arg && fault.CodeOf(err) == fault.NotFound {
			if err = c.resolveSlot(ctx, slot, true); err == nil {
				delete(c.missing, arg)
				err = c.clearance.pass()
			}
		}
	}
	return c.elements[arg], err
}

// OnElement acts on a slot's element, and once more on its successor if the
// page rendered it again before the action began.
func (c *Call) OnElement(ctx context.Context, arg string, act func(e *page.Element) error) error {
	e, err := c.clearance.admitOn(ctx, c.elements[arg], nil, func() {})
	if err != nil {
		return err
	}
	c.elements[arg] = e
	touches := c.Tab.Status().Touches
	err = act(e)
	if _, unseen := errors.AsType[page.UnseenError](err); unseen && c.Tab.Status().Touches == touches+1 {
		return c.inFront(ctx, err, func() error { return act(e) })
	}
	if fault.CodeOf(err) != fault.StaleRef || c.Tab.Status().Touches != touches && !e.Blocked {
		return err
	}
	now, followErr := e.Refresh(ctx)
	if followErr != nil || now.Followed == "" {
		return err
	}
	c.Note(fmt.Sprintf("%s was re-rendered; followed it to %s.", e.Ref, now.Ref))
	now.Tell()
	c.elements[arg] = now
	return act(now)
}

// logTarget logs the call as it is about to run.
func (c *Call) logTarget() {
	target := recordings.Target{Args: c.loggedArgs(), Acts: c.intent().acts(), Risk: string(c.clearance.risk)}
	if c.Tab != nil {
		target.URL = c.Tab.Status().URL
	}
	for _, slot := range c.intent().Slots {
		if e := c.elements[slot.Arg]; e != nil {
			target.Elements = append(target.Elements, Recorded(slot.Arg, e))
		}
	}
	target.Intent = c.recordedIntent(target.Args)
	c.Emit(recordings.Event{Kind: recordings.KindTarget, Target: &target})
}

// Recorded is an element as a recording keeps it.
func Recorded(arg string, e *page.Element) recordings.Element {
	return recordings.Element{Arg: arg, Ref: e.Ref, Role: e.Role, Name: e.Name, Context: e.Context, Box: e.Box, Locator: e.Locator}
}

// Recheck readies a slot's element after a wait. One that was missing, or is no
// longer what the gate saw, is looked for again and passes the gate.
func (c *Call) Recheck(ctx context.Context, arg string) error {
	if err := c.Proceed(); err != nil {
		return err
	}
	if e := c.elements[arg]; e != nil {
		if now, err := e.Refresh(ctx); err == nil && now.Identity() == e.Identity() {
			return nil
		}
		// Neither the gate's word nor the human's holds for what has taken its place.
		delete(c.elements, arg)
		delete(c.clearance.elements, arg)
		c.clearance.approvedReason = ""
	}
	c.missing[arg] = fault.New(fault.NotFound, "%s matches nothing.", arg)
	_, err := c.Late(ctx, arg)
	return err
}
