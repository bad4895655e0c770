// Package cdp finds, launches and attaches to Chrome, and speaks the Chrome
// DevTools Protocol with it. It knows nothing about pages or tools.
package cdp

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/target"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrClosed is the cause of every failure on a connection that has ended.
var ErrClosed = errors.New("the connection to the browser is closed")

// Error is a command that the browser refused.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Event is a message that the browser sent on its own.
type Event struct {
	// Session is empty for events of the browser itself.
	Session string
	Method  string
	Params  []byte
	// Abridged is true if the event was over 128 MiB. It then has all its fields, but
	// only the start of its long strings and lists.
	Abridged bool
}

// Decode reads the event's parameters into v.
func (e Event) Decode(v any) error { return decode(e.Params, v) }

// transport carries whole messages. Close makes a blocked Read or Write fail.
type transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// Conn is one connection to a browser. It is safe for concurrent use.
type Conn struct {
	link    transport
	wake    chan struct{}
	done    chan struct{}
	workers sync.WaitGroup

	mu      sync.Mutex
	handler func(Event)
	// prepare sees each event before handler, to set up new sessions.
	prepare func(Event)
	lastID  int64
	outbox  [][]byte
	pending map[int64]*Pending
	// guests has the sessions whose events are not for handler.
	guests map[string]*Guest
	err    error
}

func newConn(link transport) *Conn {
	c := &Conn{
		link:    link,
		wake:    make(chan struct{}, 1),
		done:    make(chan struct{}),
		pending: map[int64]*Pending{},
		guests:  map[string]*Guest{},
	}
	c.workers.Go(c.read)
	c.workers.Go(c.write)
	return c
}

// Listen sets the function that receives every event. It runs on the reader,
// so events keep their order and are handled before any later result is
// delivered. It may Send, but it must not wait.
func (c *Conn) Listen(handler func(Event)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handler = handler
}

// Send queues a command and returns at once. Commands reach the browser in the
// order they were sent, so several can be in flight.
func (c *Conn) Send(session, method string, params any) *Pending {
	return c.send(&Pending{method: method, session: session, done: make(chan struct{})}, params)
}

func (c *Conn) send(p *Pending, params any) *Pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		p.finish(nil, c.err)
		return p
	}
	c.lastID++
	message, err := json.Marshal(struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitzero"`
	}{c.lastID, p.session, p.method, params}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		p.finish(nil, fmt.Errorf("%s: %w", p.method, err))
		return p
	}
	c.pending[c.lastID] = p
	c.outbox = append(c.outbox, message)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return p
}

// Call sends a command and waits for its result, which may be nil to drop it.
func (c *Conn) Call(ctx context.Context, session, method string, params, result any) error {
	return c.Send(session, method, params).Wait(ctx, result)
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// close ends the connection and waits for its goroutines.
func (c *Conn) close() {
	c.fail(ErrClosed)
	c.workers.Wait()
}

func (c *Conn) fail(cause error) {
	c.mu.Lock()
	if c.err != nil {
		c.mu.Unlock()
		return
	}
	c.err = cause
	close(c.done)
	for _, p := range c.pending {
		p.finish(nil, cause)
	}
	c.pending = nil
	c.outbox = nil
	c.mu.Unlock()
	_ = c.link.Close() // the connection is already lost
}

func (c *Conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range batch {
			if err := c.link.Write(message); err != nil {
				c.fail(fmt.Errorf("%w: %w", ErrClosed, err))
				return
			}
		}
	}
}

type incoming struct {
	ID       int64          `json:"id"`
	Session  string         `json:"sessionId"`
	Method   string         `json:"method"`
	Params   jsontext.Value `json:"params"`
	Result   jsontext.Value `json:"result"`
	Error    *Error         `json:"error"`
	Abridged bool           `json:"abridged"`
}

func (c *Conn) read() {
	for {
		data, err := c.link.Read()
		if err != nil {
			c.fail(fmt.Errorf("%w: %w", ErrClosed, err))
			return
		}
		var m incoming
		if err := decode(data, &m); err != nil {
			// What was lost may be an answer or a paused request, which would hang.
			c.fail(fmt.Errorf("%w: it sent a message that is not CDP: %w", ErrClosed, err))
			return
		}
		if m.Method == "" {
			c.deliver(m)
			continue
		}
		c.announce(Event{Session: m.Session, Method: m.Method, Params: m.Params, Abridged: m.Abridged})
	}
}

func (c *Conn) deliver(m incoming) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.pending[m.ID]
	if p == nil {
		return
	}
	delete(c.pending, m.ID)
	if m.Error != nil {
		m.Error.Method = p.method
		p.finish(nil, m.Error)
		return
	}
	p.finish(m.Result, nil)
}

func (c *Conn) announce(e Event) {
	c.mu.Lock()
	prepare := c.prepare
	handler := c.handler
	if guest := c.guests[e.Session]; guest != nil {
		prepare = nil
		handler = guest.take
	}
	c.mu.Unlock()
	if prepare != nil {
		prepare(e)
	}
	if handler != nil {
		handler(e)
	}
	var gone target.EventDetachedFromTarget
	if e.Method == target.DetachedFromTarget.Method && e.Decode(&gone) == nil {
		c.abandon(string(gone.SessionID))
	}
}

// abandon fails the commands that wait in a detached session: Chrome never answers them.
func (c *Conn) abandon(session string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.guests, session)
	for id, p := range c.pending {
		if p.session == session {
			delete(c.pending, id)
			p.finish(nil, &Error{Method: p.method, Message: "Target closed"})
		}
	}
}

// Pending is a command in flight.
type Pending struct {
	method, session string
	done            chan struct{}
	result          []byte
	err             error
	// answered is a guest's.
	answered func(result []byte, err error)
}

func (p *Pending) finish(result []byte, err error) {
	p.result = result
	p.err = err
	if p.answered != nil {
		p.answered(result, err)
	}
	close(p.done)
}

// Done is closed once the command has been answered or can no longer be.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Wait reads the command's result into result, which may be nil.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-p.done:
	default:
		select {
		case <-p.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if p.err != nil || result == nil {
		return p.err
	}
	if err := decode(p.result, result); err != nil {
		return fmt.Errorf("%s: %w", p.method, err)
	}
	return nil
}

// decode accepts lone surrogates, which pages put into any string.
func decode(data []byte, v any) error {
	return json.Unmarshal(data, v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
