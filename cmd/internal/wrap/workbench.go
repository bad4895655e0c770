package wrap

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

// workbench is the wrapper's way to whichever workbench is running. The server is given
// its CDP address only once, so that is a port of the wrapper's, which passes every
// connection on. The workbench checks who asks.
type workbench struct {
	token       string
	listener    net.Listener
	diagnostics io.Writer

	mu     sync.Mutex
	target relay.Target
	client *link.Client
}

func reachWorkbench(ctx context.Context, target relay.Target, diagnostics io.Writer) (*workbench, error) {
	b := &workbench{token: rand.Text(), target: target, diagnostics: diagnostics}
	b.target.Hello.ID = rand.Text()
	b.target.Hello.Token = b.token
	client, err := b.connect(ctx, relay.Target.Reach)
	if err != nil {
		return nil, err
	}
	b.listener, err = net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		client.Close()
		return nil, fmt.Errorf("opening a port for the wrapped server: %w", err)
	}
	go func() {
		for {
			conn, err := b.listener.Accept()
			if err != nil {
				return
			}
			go b.pass(ctx, conn)
		}
	}()
	return b, nil
}

func (b *workbench) address() string {
	return "ws://" + b.listener.Addr().String() + link.EndpointPath + b.token
}

// connect returns the live connection, making one with reach if there is none.
func (b *workbench) connect(ctx context.Context, reach func(relay.Target, context.Context) (*link.Client, error)) (*link.Client, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.client != nil && b.client.Reachable() {
		return b.client, nil
	}
	target := b.target
	target.Hello.Agent.Restarted = b.client != nil
	client, err := reach(target, ctx)
	if err != nil {
		return nil, err
	}
	b.client = client
	for _, note := range client.Welcome.Notes {
		fmt.Fprintln(b.diagnostics, "pitwall:", note)
	}
	return client, nil
}

// pass starts no workbench, or `pitwall stop` could never win.
func (b *workbench) pass(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	client, err := b.connect(ctx, relay.Target.Join)
	if err != nil {
		return
	}
	onward, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(client.Welcome.Status.URL, "http://"))
	if err != nil {
		return
	}
	go func() {
		defer onward.Close()
		_, _ = io.Copy(onward, conn) // either side's end is the other's
	}()
	_, _ = io.Copy(conn, onward)
}

func (b *workbench) close() {
	b.listener.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.client.Close()
}
