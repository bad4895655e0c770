package engine

import (
	"cmp"
	"maps"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/steer"
	"github.com/pitwall-dev/pitwall/recordings"
)

// key is equal for the same call made again.
func (k *clearance) key() string { return k.call.Spec.Name + " " + digest(k.call.Args) }

func (k *clearance) ticket(kind recordings.HoldKind, what string) gate.Ticket {
	c := k.call
	t := gate.Ticket{
		Hold:     recordings.Hold{Kind: kind, What: what},
		Agent:    c.Agent.Name,
		Call:     c.ID,
		Key:      k.key(),
		Deadline: c.began.Add(c.Agent.holdFor()),
		Progress: c.Progress,
	}
	if c.Parent != nil {
		// The client is waiting for the plan, and has been since that began.
		t.Parent = c.Parent.ID
		t.Deadline = c.Parent.began.Add(c.Agent.holdFor())
	}
	if c.Foreign != nil {
		t.Abandoned = c.Foreign.Abandoned
	}
	// An approval that came too late to act on would be lost; "held" keeps it.
	lastChance := k.toolEnds.Add(-time.Second)
	if !k.toolEnds.IsZero() && lastChance.Before(t.Deadline) {
		t.Deadline = lastChance
	}
	if c.Tab != nil {
		t.Tab = c.Tab.ID
		t.URL = reply.URL(c.Tab.Status().URL)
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

// question is the call as the human's commands know it.
func (k *clearance) question() *steer.Question {
	c := k.call
	progress := k.cleared
	progress.elements = maps.Clone(k.elements)
	q := &steer.Question{
		Seat:     c.Agent.Seat,
		Tab:      c.Tab,
		Tool:     c.Spec.Name,
		Aims:     len(c.intent().Slots) > 0,
		Started:  k.started,
		Foreign:  c.Foreign != nil || c.Wrapped != nil,
		Progress: progress,
		Check: func(args []byte) error {
			_, err := c.Spec.Parse(args)
			return err
		},
	}
	if slots := k.newSlots(); len(slots) > 0 {
		ctx, cancel := c.limited()
		defer cancel()
		q.Highlight = c.Element(slots[0].Arg).Highlight(ctx)
	}
	return q
}

func (k *clearance) seekApproval(t gate.Ticket) error {
	c := k.call
	t.Data = k.question()
	reason := t.Reason
	if k.approvedSubject != "" && !k.started {
		t.Reason += "; it changed after you approved"
	}
	back := k.stepAside()
	answer, err := k.gate.Wait(c.ctx, t)
	if err = cmp.Or(err, denial(answer)); err != nil {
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
	if !k.toldApproved {
		k.toldApproved = true
		c.note(reply.Approved{})
	}
	k.approvedSubject = t.Subject
	k.approvedReason = reason
	return back(true)
}

// takeElement aims the call at the element that the human picked.
func (k *clearance) takeElement(e *page.Element, back func(bool) error) error {
	c := k.call
	k.edited = true
	e.Tell()
	c.note(reply.Retargeted{Element: e.InContext()})
	if err := setArgs(c, withValue(c.Args, c.intent().Slots[0].Arg, e.Ref)); err != nil {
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
		if e := c.targets.found[slot.Arg]; e != nil && e.Secret != "" && slot.Text != nil {
			typed[shownText(c, slot)] = *slot.Text
		}
	}
	for _, credential := range c.intent().Credentials() {
		typed[standIn(c, credential)] = credential.Value
	}
	if err := setArgs(c, answer.Args); err != nil {
		return err
	}
	for _, credential := range c.intent().Credentials() {
		credential.Set(cmp.Or(typed[credential.Value], credential.Value))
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
		c.note(reply.Edited{})
		return err
	}
	c.note(reply.Edited{Args: string(loggedArgs(c))})
	return nil
}
