package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Caller runs tools as core.Agent does.
type Caller interface {
	Start(ctx context.Context, tool string, args any, progress func(string)) (wait func() (core.Result, error))
}

// Human is the side of a workbench that a viewer gets.
type Human interface {
	recordings.Feed
	recordings.Steerer
	recordings.Viewer
}

// Access is what a connection may use: an agent's never holds the human's side.
type Access struct {
	Welcome Welcome
	Caller  Caller
	Human   Human
	Wrapped *core.Endpoint
	// Leave, if set, runs when the connection has ended.
	Leave func()
}

// Serve answers one connection until it or ctx ends.
func Serve(ctx context.Context, conn net.Conn, version string, admit func(Hello) (Access, error)) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	w := newWire(conn)
	if conn.SetReadDeadline(time.Now().Add(handshakeLimit)) != nil {
		return
	}
	hello, err := readHello(w, version)
	var access Access
	if err == nil {
		access, err = admit(hello)
	}
	if err != nil {
		if ctx.Err() == nil { // a workbench that is closing refuses nobody: its successor will answer
			_ = w.send(Welcome{Refusal: err.Error()})
		}
		return
	}
	if access.Leave != nil {
		defer access.Leave()
	}
	if w.send(access.Welcome) == nil && conn.SetReadDeadline(time.Time{}) == nil {
		s := &server{wire: w, access: access, wantData: hello.Role == RoleSession}
		s.run(ctx)
	}
}

// readHello returns an error unless this release can serve the peer.
func readHello(w *wire, version string) (Hello, error) {
	var hello Hello
	err := w.in.Decode(&hello)
	// Another protocol's Hello may not fit this one's types, but its number and role do.
	_, otherTypes := errors.AsType[*json.UnmarshalTypeError](err)
	anyProtocol := hello.Role == RoleStatus || hello.Role == RoleStop
	if anyProtocol && otherTypes {
		return hello, nil
	}
	if !anyProtocol && hello.Protocol != Protocol {
		return hello, fmt.Errorf("the running workbench is Pitwall %s and this is Pitwall %s, and they cannot work together. "+
			"End it with `pitwall stop` and try again, or add --name NAME for a separate workbench", version, hello.Version)
	}
	return hello, err
}

type server struct {
	*wire
	access Access
	// wantData is false for a relay, whose model reads only the text.
	wantData bool
	cancels  sync.Map // request ID → context.CancelFunc
	answers  sync.Map // request ID → chan serverAnswer
}

func (s *server) run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	defer s.conn.Close()
	open, cancelAll := context.WithCancel(ctx)
	defer cancelAll()
	for {
		var req request
		if s.in.Decode(&req) != nil {
			return
		}
		if req.Cancel {
			if cancel, ok := s.cancels.Load(req.ID); ok {
				cancel.(context.CancelFunc)()
			}
			continue
		}
		if req.Answer != nil {
			s.takeAnswer(req)
			continue
		}
		reqCtx, cancel := context.WithCancel(open)
		s.cancels.Store(req.ID, cancel)
		finish := s.begin(reqCtx, req)
		running.Go(func() {
			defer cancel()
			defer s.cancels.Delete(req.ID)
			r, err := finish()
			r.ID = req.ID
			if failure, ok := errors.AsType[*core.Error](err); ok {
				r.Code = failure.Code
				r.Text = failure.Text
			} else if err != nil {
				r.EOF = errors.Is(err, io.EOF)
				r.Error = err.Error()
			}
			// A call that the closing workbench cut short is reported as lost. An
			// answer that cannot be sent must not leave its caller waiting.
			cutShort := err != nil && open.Err() != nil
			if cutShort || s.send(r) != nil {
				s.conn.Close()
			}
		})
	}
}

// begin runs on the reader, so that calls take their places in arrival order.
func (s *server) begin(ctx context.Context, req request) (finish func() (response, error)) {
	if req.Wrapped != nil && s.access.Wrapped != nil {
		return s.beginWrapped(ctx, req)
	}
	if req.Call != nil && s.access.Caller != nil {
		ctx = core.WithClientCall(ctx, req.Call.Client)
		ctx = core.WithRoots(ctx, req.Call.Roots)
		wait := s.access.Caller.Start(ctx, req.Call.Tool, req.Call.Args, s.progressOf(req))
		return func() (response, error) {
			result, err := wait()
			r := response{Text: result.Text, Bytes: result.Image, MIME: result.ImageType, Tab: result.Tab}
			if s.wantData {
				r.Data = result.Data
			}
			return r, err
		}
	}
	return func() (r response, err error) {
		human := s.access.Human
		switch {
		case human == nil || req.Call != nil:
			err = errors.New("this connection may not make that request")
		case req.After != nil:
			r.Events, err = human.Events(ctx, *req.After)
		case req.Frame != nil:
			r.Frame, err = human.Frame(ctx, req.Frame.Agent, req.Frame.Seen)
		case req.Locate != nil:
			r.Element, err = human.Locate(ctx, req.Locate.Agent, req.Locate.Target)
		case req.Command != nil:
			r.Text, err = human.Do(ctx, *req.Command)
		default:
			r.Bytes, err = human.Blob(ctx, req.Blob)
		}
		return r, err
	}
}

func (s *server) progressOf(req request) func(string) {
	return func(why string) {
		if why != "" {
			_ = s.send(response{ID: req.ID, Progress: why}) // the reader notices a broken connection
		}
	}
}
