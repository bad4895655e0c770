package cdp

import (
	"context"

	"github.com/chromedp/cdproto/target"
)

// Guest is another client on a connection. It has a browser session of its own. The
// events of that session, and of those attached through it, go to the guest alone.
//
// Deprecated: This is Pitwall's own wiring, for its endpoint.
type Guest struct {
	// Root is the guest's browser session.
	Root string

	conn    *Conn
	handler func(Event)
}

// Admit adds a guest. handler runs on the reader, as that of Listen does.
//
// Deprecated: This is Pitwall's own wiring, for its endpoint.
func (c *Conn) Admit(ctx context.Context, handler func(Event)) (*Guest, error) {
	var attached target.AttachToBrowserTargetResult
	if err := c.Call(ctx, "", target.AttachToBrowserTarget.Method, nil, &attached); err != nil {
		return nil, err
	}
	g := &Guest{Root: string(attached.SessionID), conn: c, handler: handler}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.guests[g.Root] = g
	return g, nil
}

// Send is Conn.Send. answered, if not nil, is called before any later event is
// handled. It must neither wait nor send.
func (g *Guest) Send(session, method string, params any, answered func(result []byte, err error)) *Pending {
	return g.conn.send(&Pending{method: method, session: session, done: make(chan struct{}), answered: answered}, params)
}

// Close ends the guest's sessions, and fails the commands that wait in them.
func (g *Guest) Close() {
	c := g.conn
	var sessions []string
	c.mu.Lock()
	for session, owner := range c.guests {
		if owner == g {
			sessions = append(sessions, session)
			delete(c.guests, session)
		}
	}
	c.mu.Unlock()
	c.Send("", target.DetachFromTarget.Method, target.DetachFromTargetParams{SessionID: target.SessionID(g.Root)})
	for _, session := range sessions {
		c.abandon(session)
	}
}

// take hands the guest one of its events, and claims any session that this announces.
func (g *Guest) take(e Event) {
	var attached target.EventAttachedToTarget
	if e.Method == target.AttachedToTarget.Method && e.Decode(&attached) == nil {
		g.conn.mu.Lock()
		g.conn.guests[string(attached.SessionID)] = g
		g.conn.mu.Unlock()
	}
	g.handler(e)
}
