package engine

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// ScratchTab opens a tab for the call alone. It has the agent's cookies, rules
// and recording, but is never its current tab. done closes it.
func (c *Call) ScratchTab(ctx context.Context) (t *Tab, done func(), err error) {
	p, err := c.Agent.openPage(ctx, false, true)
	if err != nil {
		return nil, nil, err
	}
	t = c.engine.tab(p)
	t.lastCall.Store(c.ID)
	c.engine.mu.Lock()
	t.owner = c.Agent
	c.engine.mu.Unlock()
	done = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = p.Close(ctx) // what the call found still stands
	}
	if err := p.Use(ctx); err != nil {
		done()
		return nil, nil, err
	}
	return t, done, nil
}

// Later keeps the rest of a reply, and returns the cursor that Resume takes.
func (c *Call) Later(rest func(ctx context.Context, c *Call, maxChars int) (Result, error)) string {
	return c.Agent.cursors.keep(rest)
}

// Recheck readies a slot's element after a wait. One that was missing, or is no
// longer what the gate saw, is looked for again and passes the gate.
func (c *Call) Recheck(ctx context.Context, arg string) error {
	if e := c.elements[arg]; e != nil {
		if now, err := e.Refresh(ctx); err == nil && now.Identity() == e.Identity() {
			return nil
		}
		// Neither the gate's word nor the human's holds for what has taken its place.
		delete(c.elements, arg)
		delete(c.passage.judged, arg)
		c.passage.reason = ""
	}
	c.missing[arg] = fault.New(fault.NotFound, "%s matches nothing.", arg)
	_, err := c.Late(ctx, arg)
	return err
}
