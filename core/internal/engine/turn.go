package engine

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
)

// turn is a call's place in its agent's order and then in its tab's queue.
type turn struct {
	// Tab is nil for tools that have none, until they call UseTab.
	Tab *desk.OwnedTab

	id       int64
	audience reader
	inOrder  *desk.Place
	onTab    *desk.Place
	// depart tells the reader that the call has given up its tab, and resumePictures the journal.
	depart, resumePictures func()
}

// TakeTab waits for a turn on the tab, unless the call has one.
func (t *turn) TakeTab(ctx context.Context) error {
	if t.onTab == nil {
		t.onTab = t.Tab.Queue.Join()
	}
	if err := t.onTab.Wait(ctx); err != nil {
		return err
	}
	t.Tab.SetLastCall(t.id)
	if t.depart == nil {
		t.depart = t.audience.arrive(t.Tab)
		t.resumePictures = journal.PostponePictures(t.Tab)
	}
	return nil
}

// ReleaseTab lets other calls use the tab while this one waits.
func (t *turn) ReleaseTab() {
	if t.depart != nil {
		t.depart()
		t.resumePictures()
		t.depart = nil
	}
	t.onTab.Leave()
	t.onTab = nil
}

// leaveQueues gives up both places.
func (t *turn) leaveQueues() {
	t.ReleaseTab()
	t.inOrder.Leave()
}

// jumpOrder takes the call out of its agent's order, so that it waits for none of its calls.
func (t *turn) jumpOrder() {
	t.inOrder.Leave()
	t.inOrder = new(desk.Queue).Join()
}

// takeTurn finds the call's tab and waits until earlier calls on it are done.
func takeTurn(c *Call) error {
	if err := c.inOrder.Wait(c.ctx); err != nil {
		return err
	}
	if err := c.reader.loss(); err != nil {
		return err
	}
	switch c.Spec.Scope {
	case HoldsDesk:
		return nil
	case HoldsNothing:
		c.inOrder.Leave()
		return nil
	}
	var err error
	c.Tab, err = tabFor(c)
	if err != nil || c.Spec.Scope == BesideTab {
		c.inOrder.Leave()
		return err
	}
	// It joins the tab's queue before the agent's next call can.
	c.onTab = c.Tab.Queue.Join()
	c.inOrder.Leave()
	if err := c.TakeTab(c.ctx); err != nil || c.Spec.Recovers || c.Foreign.isPast() {
		return err
	}
	return c.Tab.Obstacle()
}

// tabFor returns the tab that a call names, or else the current one, or else a new one.
func tabFor(c *Call) (*desk.OwnedTab, error) {
	if c.Foreign != nil {
		return c.Foreign.Tab, nil
	}
	if id := commonOf(c.Args).Tab; id != "" {
		return c.Agent.Tab(id)
	}
	if t := c.Agent.Current(); t != nil {
		return t, nil
	}
	return c.Agent.OpenTab(c.ctx, false)
}
