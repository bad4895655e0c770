package endpoint

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

const (
	largestCommand = 128 << 20
	// noSuchSession is Chrome's code for that, which clients take for a closed page.
	noSuchSession = -32001
	// farewellLimit is how long the last answers get to reach a client.
	farewellLimit = time.Second
)

// errLeaving ends a connection whose client has asked for the browser to close.
var errLeaving = errors.New("the client is leaving")

// client is one CDP connection.
type client struct {
	endpoint *Endpoint
	browser  *page.Browser
	guest    *cdp.Guest
	own      *belongings
	out      *outbox
	// copies is the folder in which it looks for its downloads, if that is one that may be written to.
	copies atomic.Pointer[string]
	// ctx ends with the connection.
	ctx    context.Context
	cancel context.CancelFunc
	// jobs are commands that take too long for the reader.
	jobs sync.WaitGroup
}

// admit gives a client its browser session, and the blank tab that a browser is expected to have.
func admit(ctx context.Context, e *Endpoint) (*client, error) {
	browser, err := e.agent.Engine().Desk.Browser.Need(ctx)
	if err != nil {
		return nil, err
	}
	_ = e.agent.TakeLoss() // a client that connects anew expects nothing of the last browser
	home, err := e.agent.ContextIn(ctx, browser)
	if err != nil {
		return nil, fault.New(fault.Unsupported, "This browser gives a client no browser context of its own: %s", fault.MessageOf(err))
	}
	if e.agent.Current() == nil {
		if _, err := e.agent.OpenTab(ctx, false); err != nil {
			return nil, err
		}
	}
	c := &client{endpoint: e, browser: browser, own: newBelongings(home)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	c.out = &outbox{wake: make(chan struct{}, 1), giveUp: c.cancel}
	c.guest, err = browser.Admit(ctx, c.hear)
	if err != nil {
		c.cancel()
		return nil, fault.New(fault.Unsupported, "This browser gives a client no session of its own: %v.", err)
	}
	self, _ := c.targetInfo(ctx, "") // without it, the client is only not told of the browser
	c.own.enter(c.guest.Root, self.TargetID)
	return c, nil
}

func (c *client) serve(ctx context.Context, socket *websocket.Conn) {
	defer func() { _ = socket.CloseNow() }() // the client may have closed it
	socket.SetReadLimit(largestCommand)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	writing, stopWriting := context.WithCancel(ctx)
	stop := make(chan struct{})
	helpers.Go(func() {
		c.out.drain(writing, socket, stop)
		c.cancel()
	})
	helpers.Go(func() {
		select {
		case <-c.browser.Done():
			c.cancel()
		case <-c.ctx.Done():
		}
	})
	for {
		_, data, err := socket.Read(c.ctx)
		if err != nil || !c.take(data) {
			break
		}
	}
	close(stop)
	time.AfterFunc(farewellLimit, stopWriting)
}

// take handles a message, and reports whether the client stays.
func (c *client) take(data []byte) bool {
	cmd := &command{client: c, attempt: c.endpoint.open.Load()}
	// A name that is there twice is refused, so Chrome reads what the guards have read.
	if json.Unmarshal(data, cmd, jsontext.AllowInvalidUTF8(true)) != nil {
		cmd.fail(fault.New(fault.InvalidArgs, "The message is not a CDP command."))
		return true
	}
	cmd.session = c.own.session(cmd.Session)
	if cmd.session == nil {
		cmd.fail(&cdp.Error{Code: noSuchSession, Message: "Session with given id not found."})
		return true
	}
	err := handlerOf(cmd)(c.ctx, cmd)
	if errors.Is(err, errLeaving) {
		return false
	}
	if err != nil {
		c.refuse(cmd, err)
	}
	return true
}

// refuse answers with an error, and tells the human if it is a guard's.
func (c *client) refuse(cmd *command, err error) {
	cmd.fail(err)
	if fault.CodeOf(err) == fault.Forbidden {
		c.endpoint.warn(fmt.Sprintf("Refused %s's %.80s. %s", c.endpoint.agent.Name, cmd.Method, fault.MessageOf(err)))
	}
}

// inBackground runs a handler that waits, so that the client's other commands go on.
func inBackground(handle handler) handler {
	return func(ctx context.Context, cmd *command) error {
		cmd.client.jobs.Go(func() {
			if err := handle(ctx, cmd); err != nil {
				cmd.client.refuse(cmd, err)
			}
		})
		return nil
	}
}

// tabOf returns the client's tab that has a frame, or nil.
func (c *client) tabOf(ctx context.Context, frame string) *desk.OwnedTab {
	agent := c.endpoint.agent
	for _, t := range agent.Tabs() {
		if t.HasFrame(frame) {
			return t
		}
	}
	// A worker may have opened it, and then nobody has it yet.
	for _, p := range c.browser.Tabs() {
		if p.TargetID() == frame && c.own.hasContext(p.ContextID()) {
			t, _ := agent.Select(ctx, p) // nil if it has gone to another
			return t
		}
	}
	return nil
}

// leave lets the last steps be recorded, and closes what the client has made.
func (c *client) leave() {
	c.cancel()
	c.jobs.Wait()
	c.endpoint.rest(restLimit)
	for _, id := range c.own.madeContexts() {
		c.closeContext(id)
	}
	c.guest.Close()
	// Chrome forgets where downloads go when a session that has said so ends.
	c.endpoint.agent.Engine().Downloads.Enable(c.browser.Conn, c.own.home)
}
