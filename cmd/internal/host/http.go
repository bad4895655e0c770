package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/mcpserver"
	"github.com/pitwall-dev/pitwall/cmd/internal/scriptapi"
	"github.com/pitwall-dev/pitwall/core"
)

const (
	portsToTry    = 100
	httpPrefix    = "http:"
	sessionPrefix = "session:"
)

// listen takes the first free loopback port from this one on.
func listen(port int) (listener net.Listener, err error) {
	for p := port; p < min(port+portsToTry, 1<<16); p++ {
		listener, err = net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", p))
		if err == nil {
			return listener, nil
		}
		if port == 0 {
			break
		}
	}
	return nil, fmt.Errorf("no free port from %d on (%w); choose another with --port", port, err)
}

type pathAgentKey struct{}

func (h *Host) serveHTTP(listener net.Listener) {
	tools := core.Tools(h.opts.Core.Grants)
	mcp, stopMCP := mcpserver.New(h.opts.Core.Version, tools, h.httpAgent).HTTP(h.log)
	mux := http.NewServeMux()
	mux.Handle("/", scriptapi.Handler(h.opts.Core.Version, tools, sessions{h.pool}))
	mux.Handle("/mcp", mcp)
	mux.Handle("/mcp/{$}", mcp)
	mux.HandleFunc("/mcp/{agent}", func(w http.ResponseWriter, r *http.Request) {
		mcp.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), pathAgentKey{}, r.PathValue("agent"))))
	})
	mux.HandleFunc(link.EndpointPath, h.serveCDP)
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		s := h.Status()
		scriptapi.Write(w, http.StatusOK, map[string]any{"ok": true, "service": "pitwall", "version": s.Version, "name": s.Name, "pid": s.PID})
	})

	var connections sync.WaitGroup
	server := &http.Server{
		Handler:           h.authorize(mux),
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          slog.NewLogLogger(h.log.Handler(), slog.LevelWarn),
		BaseContext:       func(net.Listener) context.Context { return h.serving },
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				connections.Add(1)
			case http.StateClosed, http.StateHijacked:
				connections.Done()
			}
		},
	}
	h.running.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			h.notify("error", "The HTTP endpoint stopped: "+err.Error())
		}
		connections.Wait()
	})
	h.running.Go(func() {
		<-h.serving.Done()
		// Calls were just cancelled; their answers get a moment to go out.
		grace, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
		stopMCP()
	})
}

// httpAgent is named by its path, or else after its client. It does not depend
// on the MCP session, which some clients lack and others renew for each call.
func (h *Host) httpAgent(ctx context.Context, client string) (link.Caller, func(), error) {
	named, _ := ctx.Value(pathAgentKey{}).(string)
	opts := h.opts.Agent
	opts.Name = cmp.Or(named, client)
	opts.Via = "http"
	a, release, err := h.pool.take(httpPrefix+opts.Name, &opts)
	if err != nil {
		return nil, nil, err
	}
	return a.agent, release, nil
}
