package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxLine is far above MaxRequest, so that an oversized call can still be
// answered under its own ID.
const maxLine = 256 << 20

// ServeStdio answers one client until in ends, which cancels its calls. The
// library's own loop has five workers and no order; here each call takes its
// place before the next is read, and any number may wait. A caller that cancels
// ctx closes in too, or exits.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	session := &stdioSession{notifications: make(chan mcp.JSONRPCNotification, 256), out: json.NewEncoder(out)}
	session.out.SetEscapeHTML(false)
	if err := s.mcp.RegisterSession(ctx, session); err != nil {
		return err
	}
	defer s.mcp.UnregisterSession(ctx, session.SessionID())

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(s.mcp.WithContext(ctx, session))
	defer cancel()
	running.Go(func() { session.notify(ctx) })

	lines := make(chan []byte)
	ended := make(chan error, 1)
	go func() { ended <- readLines(ctx, in, lines) }()
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-ended:
			return err
		case line := <-lines:
			if session.roots.takeAnswer(line) {
				continue
			}
			placed := make(chan struct{})
			state := &request{place: sync.OnceFunc(func() { close(placed) })}
			running.Go(func() {
				defer state.place()
				if answer := s.answer(ctx, state, line); answer != nil && session.write(answer) != nil {
					cancel()
				}
			})
			<-placed
		}
	}
}

// answer is nil for a notification, and for a call that the client has cancelled.
func (s *Server) answer(ctx context.Context, state *request, line []byte) mcp.JSONRPCMessage {
	// A subscription stays open for as long as the client does.
	if bytes.Contains(line, []byte(mcp.MethodSubscriptionsListen)) && methodOf(line) == mcp.MethodSubscriptionsListen {
		state.place()
	}
	answer := s.mcp.HandleMessage(context.WithValue(ctx, requestKey{}, state), line)
	if state.cancelled.Load() && ctx.Err() == nil {
		return nil
	}
	return answer
}

func methodOf(line []byte) mcp.MCPMethod {
	var message struct{ Method mcp.MCPMethod }
	_ = json.Unmarshal(line, &message) // the library reports a malformed message
	return message.Method
}

func readLines(ctx context.Context, in io.Reader, lines chan<- []byte) error {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(make([]byte, 64<<10), maxLine)
	for scanner.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		select {
		case lines <- bytes.Clone(line):
		case <-ctx.Done():
			return nil
		}
	}
	return scanner.Err()
}

type stdioSession struct {
	notifications chan mcp.JSONRPCNotification
	initialized   atomic.Bool
	roots         clientRoots

	mu  sync.Mutex
	out *json.Encoder
}

func (s *stdioSession) write(message any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Encode(message)
}

func (s *stdioSession) notify(ctx context.Context) {
	for {
		select {
		case n := <-s.notifications:
			_ = s.write(n) // the next answer notices a closed output
		case <-ctx.Done():
			return
		}
	}
}

func (s *stdioSession) SessionID() string { return "stdio" }
func (s *stdioSession) Initialize()       { s.initialized.Store(true) }
func (s *stdioSession) Initialized() bool { return s.initialized.Load() }

func (s *stdioSession) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

// Pitwall sends no log messages, so every level is honoured.
func (s *stdioSession) SetLogLevel(mcp.LoggingLevel)  {}
func (s *stdioSession) GetLogLevel() mcp.LoggingLevel { return mcp.LoggingLevelError }
