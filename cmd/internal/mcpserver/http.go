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
	return h, func() { _ = h.Shutdown(context.Background()) } // it has no listener to fail on
}
