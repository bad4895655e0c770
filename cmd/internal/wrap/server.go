package wrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// ownID starts the ids of the wrapper's own requests. A call may be sent twice, each time under a new one.
	ownID = `"pitwall-`
	// stopLimit is how long a server gets for each way of being asked to end.
	stopLimit = 2 * time.Second
)

// server is the wrapped process.
type server struct {
	launch launch
	cmd    *exec.Cmd
	stdin  io.Closer
	in     *lines
	client *lines
	// err is how it ended, once exited is closed.
	exited chan struct{}
	err    error

	lastID atomic.Int64
	// waiting has a channel for the response to each of the wrapper's requests, and tools what the server has listed.
	waiting sync.Map
	tools   sync.Map
}

// tool is what a server says of one of its tools.
type tool struct {
	Name   string `json:"name"`
	Output raw    `json:"outputSchema"`
	Hints  struct {
		ReadOnly bool `json:"readOnlyHint"`
	} `json:"annotations"`
}

func startServer(l launch, client *lines, diagnostics io.Writer) (*server, error) {
	cmd := exec.Command(l.command[0], l.command[1:]...)
	cmd.Env = l.env
	cmd.Stderr = diagnostics
	cmd.WaitDelay = stopLimit // a daemon that it has started may keep the pipes open
	output, stdout := io.Pipe()
	cmd.Stdout = stdout
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the wrapped server: %w", err)
	}
	s := &server{launch: l, cmd: cmd, stdin: stdin, in: &lines{to: stdin}, client: client, exited: make(chan struct{})}
	go func() {
		s.err = cmd.Wait()
		stdout.Close()
	}()
	go func() {
		defer close(s.exited)
		eachLine(output, s.take)
	}()
	return s, nil
}

// take passes a message on to the client, unless it answers the wrapper.
func (s *server) take(line []byte) {
	m, _ := readMessage(line) // what is none is the client's to make sense of
	if m.Method == "" && strings.HasPrefix(string(m.ID), ownID) {
		if waiting, ok := s.waiting.LoadAndDelete(string(m.ID)); ok {
			waiting.(chan message) <- m
		}
		return
	}
	var list struct {
		Tools []tool `json:"tools"`
	}
	if decode(m.Result, &list) == nil {
		for _, t := range list.Tools {
			s.tools.Store(t.Name, t)
		}
	}
	s.client.write(line)
}

// tool is the zero value for one that the server has not listed.
func (s *server) tool(name string) tool {
	listed, _ := s.tools.Load(name)
	t, _ := listed.(tool)
	return t
}

// call sends tools/call, and returns the response.
func (s *server) call(ctx context.Context, params raw) (message, error) {
	id := raw(fmt.Sprintf(`%s%d"`, ownID, s.lastID.Add(1)))
	response := make(chan message, 1)
	s.waiting.Store(string(id), response)
	defer s.waiting.Delete(string(id))
	s.in.send(message{ID: id, Method: "tools/call", Params: params})
	select {
	case m := <-response:
		return m, nil
	case <-s.exited:
		return message{}, errors.New("the wrapped server has ended")
	case <-ctx.Done():
		s.in.send(message{Method: "notifications/cancelled", Params: encode(map[string]raw{"requestId": id})})
		return message{}, ctx.Err()
	}
}

func (s *server) stop() {
	if s.launch.farewell != "" && s.lastID.Load() > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
		_, _ = s.call(ctx, encode(map[string]any{"name": s.launch.farewell, "arguments": struct{}{}})) // it is ending anyway
		cancel()
	}
	s.stdin.Close()
	select {
	case <-s.exited:
	case <-time.After(stopLimit):
		_ = s.cmd.Process.Kill() // it may have ended just now
		<-s.exited
	}
}
