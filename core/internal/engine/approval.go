package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// question is what a command needs to know of the call behind a hold.
type question struct {
	agent     *Agent
	tab       *Tab
	spec      *Tool
	highlight page.Highlight
	// cleared is how far the call had got.
	cleared cleared
	// aims is true when the call has a target to replace.
	aims bool
}

// key is equal for the same call made again.
func (k *clearance) key() string { return k.call.Spec.Name + " " + digest(k.call.Args) }

func (k *clearance) ticket(kind recordings.HoldKind, what string) gate.Ticket {
	c := k.call
	t := gate.Ticket{
		Hold:     recordings.Hold{Kind: kind, What: what},
		Agent:    c.Agent.Name,
		Call:     c.ID,
		Key:      k.key(),
		Deadline: c.began.Add(c.HoldFor()),
		Progress: c.Progress,
	}
	if c.Parent != nil {
		// The client is waiting for the plan, and has been since that began.
		t.Parent = c.Parent.ID
		t.Deadline = c.Parent.began.Add(c.HoldFor())
	}
	// An approval that came too late to act on would be lost; "held" keeps it.
	lastChance := k.toolEnds.Add(-time.Second)
	if !k.toolEnds.IsZero() && lastChance.Before(t.Deadline) {
		t.Deadline = lastChance
	}
	if c.Tab != nil {
		t.Tab = c.Tab.ID
		t.URL = c.showWholeURL(c.Tab.Status().URL)
	}
	return t
}

func (k *clearance) approvalTicket(what string) gate.Ticket {
	t := k.ticket(recordings.HoldApproval, what)
	t.Key += " " + t.Tab
	return t
}

// approvalFor returns the card that the human has to answer, if there is one.
func (k *clearance) approvalFor(r ruling) (gate.Ticket, bool) {
	c := k.call
	if k.isApproved(r) || !c.intent().needsApproval() {
		return gate.Ticket{}, false
	}
	if r.effect != gate.Ask && !k.gate.Concerns(c.Agent.Name) {
		return gate.Ticket{}, false
	}
	t := k.approvalTicket(k.describe(r.receivers))
	t.Reason = r.reason
	t.Subject = r.subject
	t.Action = r.action
	_, wasHeld := k.gate.Earlier(t)
	return t, wasHeld || r.effect == gate.Ask
}

func (k *clearance) isApproved(r ruling) bool {
	if k.approvedSubject == r.subject {
		return true
	}
	// What comes up later adds nothing to an approval, unless it is a reason of its own.
	return k.started && k.approvedReason != "" && k.approvedReason == r.reason && r.newRisk == ""
}

func (k *clearance) seekApproval(t gate.Ticket) error {
	c := k.call
	q := &question{agent: c.Agent, tab: c.Tab, spec: c.Spec, cleared: k.cleared, aims: len(c.intent().Slots) > 0}
	q.cleared.elements = maps.Clone(k.elements)
	if slots := k.newSlots(); len(slots) > 0 {
		ctx, cancel := c.limited()
		q.highlight = c.elements[slots[0].Arg].Highlight(ctx)
		cancel()
	}
	t.Data = q
	reason := t.Reason
	if k.approvedSubject != "" && !k.started {
		t.Reason += "; it changed after you approved"
	}
	back := k.stepAside()
	answer, err := k.gate.Wait(c.ctx, t)
	if err = cmp.Or(err, k.denial(answer)); err != nil {
		return err
	}
	switch answer.Verdict {
	case gate.Lapsed:
		return back(false)
	case gate.Edited:
		k.excuse()
		return k.takeArguments(answer, back)
	case gate.Retargeted:
		k.excuse()
		return k.takeElement(answer.Data.(*page.Element), back)
	}
	k.excuse() // saying yes to one call lets it through a pause
	k.approvedSubject = t.Subject
	k.approvedReason = reason
	if note := "The human approved this call."; !slices.Contains(c.notes, note) {
		c.Note(note)
	}
	return back(true)
}

// takeElement aims the call at the element that the human picked.
func (k *clearance) takeElement(e *page.Element, back func(bool) error) error {
	c := k.call
	k.edited = true
	e.Tell()
	c.Note("The human retargeted this call to " + e.InContext() + ".")
	if err := c.SetArgs(withValue(c.Args, c.intent().Slots[0].Arg, e.Ref)); err != nil {
		return err
	}
	return back(false)
}

// takeArguments gives the call the arguments that the human wrote.
func (k *clearance) takeArguments(answer gate.Answer, back func(bool) error) error {
	c := k.call
	k.edited = true
	// The human edits what the log shows, where a name stands for a typed password.
	typed := map[string]string{}
	for _, slot := range c.intent().Slots {
		if e := c.elements[slot.Arg]; e != nil && e.Secret != "" && slot.Text != nil {
			typed[c.shownText(slot)] = *slot.Text
		}
	}
	if err := c.SetArgs(answer.Args); err != nil {
		return err
	}
	for _, slot := range c.intent().Slots {
		if slot.Text != nil {
			*slot.Text = cmp.Or(typed[*slot.Text], *slot.Text)
		}
	}
	if id := commonOf(c.Args).Tab; id != "" && c.Tab != nil {
		tab, err := c.Agent.Tab(id)
		if err != nil {
			return err
		}
		c.Tab = tab
	}
	// The arguments can be shown once it is known which of their fields take secrets.
	if err := back(false); err != nil {
		c.Note("The human edited this call's arguments.")
		return err
	}
	c.Note("The human edited this call to " + ax.Clip(string(c.loggedArgs()), 1000))
	return nil
}
