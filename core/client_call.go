package core

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/transcript"
)

// ClientCall is an MCP client's own name for a call. With Options.Transcripts, it finds
// the call in the transcript of Claude Code or Codex.
type ClientCall = transcript.Call

type clientCallKey struct{}

// WithClientCall names the call that is made with the context.
func WithClientCall(ctx context.Context, call ClientCall) context.Context {
	return context.WithValue(ctx, clientCallKey{}, call)
}

// ClientCallOf returns what WithClientCall was given, or the zero value.
func ClientCallOf(ctx context.Context) ClientCall {
	call, _ := ctx.Value(clientCallKey{}).(ClientCall)
	return call
}
