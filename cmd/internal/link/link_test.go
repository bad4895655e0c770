package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// echo answers with its arguments. "hold" reports progress and waits.
type echo struct{ cancelled chan struct{} }

func (e echo) Start(ctx context.Context, tool string, args any, progress func(string)) func() (core.Result, error) {
	return func() (core.Result, error) {
		if tool == "hold" {
			progress("waiting")
			<-ctx.Done()
			e.cancelled <- struct{}{}
			return core.Result{}, &core.Error{Code: "cancelled", Text: "cancelled"}
		}
		return core.Result{Text: fmt.Sprintf("%s", args)}, nil
	}
}

func serve(t testing.TB) (socket string, caller echo, stop func()) {
	dir, err := os.MkdirTemp("", "link") // a test's own folder can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	socket, caller = filepath.Join(dir, "socket"), echo{make(chan struct{}, 1)}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		if conn, err := listener.Accept(); err == nil {
			Serve(ctx, conn, "1.0", func(Hello) (Access, error) { return Access{Caller: caller}, nil })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
		os.RemoveAll(dir)
	})
	return socket, caller, stop
}

func dial(t testing.TB, socket string) *Client {
	c, err := Dial(t.Context(), socket, Hello{Role: RoleAgent})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestCallsCrossTheLink(t *testing.T) {
	t.Parallel()
	socket, caller, stop := serve(t)
	c := dial(t, socket)
	const args = `{"n":12345678901234567890,"s":"<b>"}`
	if r, err := c.Start(t.Context(), "echo", json.RawMessage(args), nil)(); err != nil || r.Text != args {
		t.Errorf("got %q, %v", r.Text, err)
	}
	if _, err := c.Do(t.Context(), recordings.Command{Op: recordings.OpResume}); err == nil {
		t.Error("an agent's connection could steer")
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := c.Start(ctx, "hold", nil, func(string) { cancel() })(); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	<-caller.cancelled

	if _, err := c.Start(t.Context(), "hold", nil, func(string) { stop() })(); !errors.Is(err, ErrLost) {
		t.Errorf("a call cut short by the workbench gave %v", err)
	}
}

func TestAClosedWorkbenchIsUnreachableBeforeAnythingIsRead(t *testing.T) {
	t.Parallel()
	socket, _, _ := serve(t)
	c := dial(t, socket)
	if !c.Reachable() {
		t.Error("a running workbench is unreachable")
	}
	if _, err := c.Start(t.Context(), "echo", nil, nil)(); err != nil {
		t.Errorf("the call after the check gave %v", err)
	}

	near, far := net.Pipe()
	defer near.Close()
	far.Close()
	unread := &Client{wire: newWire(near)}
	if unread.Reachable() {
		t.Error("a workbench that has closed its end is reachable")
	}
}

func TestAnotherProtocolIsToldWhy(t *testing.T) {
	t.Parallel()
	socket, _, _ := serve(t)
	conn, err := net.Dial("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintln(conn, `{"protocol":99,"version":"9.0","role":"agent","agent":"another shape"}`)
	var w Welcome
	if err := json.NewDecoder(conn).Decode(&w); err != nil || !strings.Contains(w.Refusal, "Pitwall 1.0 and this is Pitwall 9.0") {
		t.Errorf("got %q, %v", w.Refusal, err)
	}
}

func BenchmarkHop(b *testing.B) {
	socket, _, _ := serve(b)
	c := dial(b, socket)
	for b.Loop() {
		if _, err := c.Start(b.Context(), "click", json.RawMessage(`{"target":"e12"}`), nil)(); err != nil {
			b.Fatal(err)
		}
	}
}
