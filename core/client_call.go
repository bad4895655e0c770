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

type rootsKey struct{}

// WithRoots gives the call that is made with the context the folders of its client's
// project. They count as Grants.WorkDir does, and are looked in first.
func WithRoots(ctx context.Context, folders []string) context.Context {
	return context.WithValue(ctx, rootsKey{}, folders)
}

// RootsOf returns what WithRoots was given, or nil.
func RootsOf(ctx context.Context) []string {
	folders, _ := ctx.Value(rootsKey{}).([]string)
	return folders
}
