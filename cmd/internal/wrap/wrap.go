// Package wrap stands between an MCP client and another browser server. It points the
// server at the workbench's endpoint and takes each tool call through the workbench.
// Every other message passes as it is.
package wrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

// Options describe a wrapped server.
type Options struct {
	// Command is the server's. Placeholder in an argument becomes the CDP address.
	Command []string
	// Workbench is the one to join, with the agent's options in its Hello.
	Workbench relay.Target
	// In and Out are the client's, and Diagnostics gets what goes wrong and the server's own log.
	In               io.Reader
	Out, Diagnostics io.Writer
}

// wrapper is one `pitwall wrap`.
type wrapper struct {
	workbench *workbench
	server    *server
	client    *lines
	// calls has the cancel function of each open call, by the client's id.
	calls   sync.Map
	running sync.WaitGroup
}

// Serve runs the server until it, the client's input or ctx ends.
func Serve(ctx context.Context, o Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	bench, err := reachWorkbench(ctx, o.Workbench, o.Diagnostics)
	if err != nil {
		return err
	}
	defer bench.close()
	w := &wrapper{workbench: bench, client: &lines{to: o.Out}}
	w.server, err = startServer(launchOf(o.Command, bench.address()), w.client, o.Diagnostics)
	if err != nil {
		return err
	}
	// Reading cannot be interrupted, so the reader is left behind if something else ends first.
	incoming := make(chan []byte)
	go func() {
		defer close(incoming)
		eachLine(o.In, func(line []byte) {
			select {
			case incoming <- line:
			case <-ctx.Done():
			}
		})
	}()
	err = w.serve(ctx, incoming)
	cancel()
	w.running.Wait()
	w.server.stop()
	return err
}

func (w *wrapper) serve(ctx context.Context, incoming <-chan []byte) error {
	for {
		select {
		case line, open := <-incoming:
			if !open {
				return nil
			}
			w.take(ctx, line)
		case <-w.server.exited:
			if w.server.err == nil {
				return errors.New("the wrapped server has ended")
			}
			return fmt.Errorf("the wrapped server has ended: %w", w.server.err)
		case <-ctx.Done():
			return nil
		}
	}
}

// take handles a message of the client's. What cannot be read is not passed on: it may be a call.
func (w *wrapper) take(ctx context.Context, line []byte) {
	m, err := readMessage(line)
	switch {
	case err != nil:
		w.client.send(failure(nil, invalidRequest, "pitwall wrap takes one JSON-RPC message a line"))
	case m.Method == "tools/call" && m.ID != nil:
		w.call(ctx, m)
	case m.Method == "tools/call":
	case m.Method == "notifications/cancelled" && w.cancel(m):
	default:
		w.server.in.write(line)
	}
}

// cancel reports whether a notification was about a tool call.
func (w *wrapper) cancel(m message) bool {
	var params struct {
		ID raw `json:"requestId"`
	}
	_ = decode(m.Params, &params) // then it is about none
	cancel, isCall := w.calls.Load(string(params.ID))
	if isCall {
		cancel.(context.CancelFunc)()
	}
	return isCall
}
