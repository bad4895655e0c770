package mcpserver

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// sessionLife is how long a silent client's name is remembered. Its agent does
// not depend on its MCP session.
const sessionLife = 7 * 24 * time.Hour

// HTTP returns the streamable HTTP endpoint, and the function that ends it. The
// caller checks the token, Origin and Host.
func (s *Server) HTTP(logger *slog.Logger) (endpoint http.Handler, stop func()) {
	h := server.NewStreamableHTTPServer(s.mcp,
		server.WithSessionIdleTTL(sessionLife),
		server.WithMaxRequestBodyBytes(maxLine),
		server.WithStreamableHTTPLogger(logger))
	endpoint = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state := &request{place: func() {}}
		withdrawn := func() bool { return state.cancelled.Load() && r.Context().Err() == nil }
		ctx := context.WithValue(r.Context(), requestKey{}, state)
		h.ServeHTTP(response{ResponseWriter: w, withdrawn: withdrawn}, r.WithContext(ctx))
	})
	return endpoint, func() { _ = h.Shutdown(context.Background()) } // it has no listener to fail on
}

// response ends as a stream with no answer in it once the client has cancelled its call.
type response struct {
	http.ResponseWriter
	withdrawn func() bool
}

func (r response) WriteHeader(status int) {
	if r.withdrawn() {
		r.Header().Set("Content-Type", "text/event-stream")
	}
	r.ResponseWriter.WriteHeader(status)
}

func (r response) Write(p []byte) (int, error) {
	if r.withdrawn() {
		return len(p), nil
	}
	return r.ResponseWriter.Write(p)
}

func (r response) Flush() {
	_ = http.NewResponseController(r.ResponseWriter).Flush() // the next write fails too
}

func (r response) Unwrap() http.ResponseWriter { return r.ResponseWriter }
