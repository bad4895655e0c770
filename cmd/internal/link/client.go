package link

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// ErrLost means that the workbench went away before it answered.
var ErrLost = errors.New("the workbench went away")

// Refusal is a workbench's reason for turning a Hello down.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// Client is a connection to a workbench. An agent's calls tools; a viewer's is
// a recordings.Feed and a recordings.Steerer.
type Client struct {
	Welcome Welcome

	wire *wire
	done chan struct{}

	mu      sync.Mutex
	lastID  uint64
	waiting map[uint64]waiter
}

type waiter struct {
	answer   chan response
	progress func(string)
	forward  func(id uint64)
}

// Dial connects and shakes hands.
func Dial(ctx context.Context, socket string, hello Hello) (*Client, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	c := &Client{wire: newWire(conn), done: make(chan struct{}), waiting: map[uint64]waiter{}}
	hello.Protocol = Protocol
	err = errors.Join(conn.SetDeadline(time.Now().Add(handshakeLimit)), c.wire.send(hello))
	if err == nil {
		err = c.wire.in.Decode(&c.Welcome)
	}
	// Another protocol's Welcome may not fit this one's types, but its refusal does.
	if c.Welcome.Refusal != "" {
		err = &Refusal{c.Welcome.Refusal}
	}
	if err == nil {
		err = conn.SetDeadline(time.Time{})
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	go c.read()
	return c, nil
}

func (c *Client) read() {
	defer close(c.done)
	defer c.wire.conn.Close()
	for {
		var r response
		if c.wire.in.Decode(&r) != nil {
			return
		}
		c.mu.Lock()
		w, ok := c.waiting[r.ID]
		if r.Progress == "" && !r.Forward {
			delete(c.waiting, r.ID)
		}
		c.mu.Unlock()
		switch {
		case ok && r.Forward:
			go w.forward(r.ID)
		case ok && r.Progress == "":
			w.answer <- r
		case ok && w.progress != nil:
			w.progress(r.Progress)
		}
	}
}

// Done is closed once the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.done }

// Ended reports whether Done is closed.
func (c *Client) Ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Reachable is false once the workbench has closed its end, which the reader may not have
// seen yet. A call that is written after that would count as lost, although it never arrived.
func (c *Client) Reachable() bool { return c.wire.sendNothing() == nil }

// Close ends the connection, which cancels its calls.
func (c *Client) Close() {
	c.wire.conn.Close()
	<-c.done
}

// send writes a request at once, and returns the wait for its answer.
func (c *Client) send(ctx context.Context, req request, progress func(string)) func() (response, error) {
	return c.await(ctx, req, waiter{progress: progress})
}

// await is send for a request that needs more of its waiter.
func (c *Client) await(ctx context.Context, req request, w waiter) func() (response, error) {
	answer := make(chan response, 1)
	w.answer = answer
	c.mu.Lock()
	c.lastID++
	req.ID = c.lastID
	c.waiting[req.ID] = w
	c.mu.Unlock()
	err := ctx.Err()
	if err == nil {
		err = c.wire.send(req)
	}
	return func() (response, error) {
		defer func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.waiting, req.ID)
		}()
		if _, broken := errors.AsType[*net.OpError](err); broken {
			c.Close()
			return response{}, ErrLost
		} else if err != nil {
			return response{}, err
		}
		select {
		case r := <-answer:
			return r, r.err()
		case <-ctx.Done():
			_ = c.wire.send(request{ID: req.ID, Cancel: true}) // a broken connection cancels it too
			return response{}, ctx.Err()
		case <-c.done:
			if len(answer) > 0 {
				r := <-answer
				return r, r.err()
			}
			return response{}, ErrLost
		}
	}
}

func (r response) err() error {
	switch {
	case r.EOF:
		return io.EOF
	case r.Code != "":
		return &core.Error{Code: r.Code, Text: r.Text}
	case r.Error != "":
		return errors.New(r.Error)
	}
	return nil
}

// Start is core.Agent.Start across the connection.
func (c *Client) Start(ctx context.Context, tool string, args any, progress func(string)) func() (core.Result, error) {
	asked := &call{Tool: tool, Args: args, Client: core.ClientCallOf(ctx), Roots: core.RootsOf(ctx)}
	wait := c.send(ctx, request{Call: asked}, progress)
	return func() (core.Result, error) {
		r, err := wait()
		return core.Result{Text: r.Text, Image: r.Bytes, ImageType: r.MIME, Data: r.Data, Tab: r.Tab}, err
	}
}

// Events implements recordings.Feed. A workbench that is gone has no more.
func (c *Client) Events(ctx context.Context, after uint64) ([]recordings.Event, error) {
	r, err := c.send(ctx, request{After: &after}, nil)()
	if errors.Is(err, ErrLost) {
		err = io.EOF
	}
	return r.Events, err
}

// Blob implements recordings.Feed.
func (c *Client) Blob(ctx context.Context, id recordings.BlobID) ([]byte, error) {
	r, err := c.send(ctx, request{Blob: id}, nil)()
	return r.Bytes, err
}

// Do implements recordings.Steerer.
func (c *Client) Do(ctx context.Context, cmd recordings.Command) (string, error) {
	r, err := c.send(ctx, request{Command: &cmd}, nil)()
	return r.Text, err
}

// Frame implements recordings.Viewer.
func (c *Client) Frame(ctx context.Context, agent, seen string) (recordings.Frame, error) {
	r, err := c.send(ctx, request{Frame: &frameRequest{Agent: agent, Seen: seen}}, nil)()
	return r.Frame, err
}

// Locate implements recordings.Viewer.
func (c *Client) Locate(ctx context.Context, agent, target string) (recordings.Element, error) {
	r, err := c.send(ctx, request{Locate: &locateRequest{Agent: agent, Target: target}}, nil)()
	return r.Element, err
}
