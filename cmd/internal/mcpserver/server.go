// Package mcpserver offers Pitwall's tools over the Model Context Protocol, on
// stdio and on streamable HTTP.
package mcpserver

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
)

// MaxRequest is the most that the pipeline takes as one call's arguments, in bytes.
const MaxRequest = 8 << 20

// Backend finds the agent for a client, connecting it if need be. The server
// calls release when it has finished with the caller.
type Backend func(ctx context.Context, client string) (caller link.Caller, release func(), err error)

// Server speaks MCP for one backend.
type Server struct {
	mcp     *server.MCPServer
	backend Backend
}

// New makes a server that lists these tools.
func New(version string, tools []core.Tool, backend Backend) *Server {
	s := &Server{backend: func(ctx context.Context, client string) (link.Caller, func(), error) {
		// Codex and Gemini CLI add this, and the screen is short of room.
		return backend(ctx, strings.TrimSuffix(client, "-mcp-client"))
	}}
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, req *mcp.InitializeRequest, _ *mcp.InitializeResult) {
		noteRootsOffer(ctx, req.Params.Capabilities)
		s.greet(ctx, req.Params.ClientInfo.Name)
	})
	// The sessionless protocol has no initialize: any request may be the first.
	// Not server/discover, which some clients ask of a relay that they then end.
	hooks.AddBeforeAny(func(ctx context.Context, _ any, method mcp.MCPMethod, _ any) {
		if method == mcp.MethodToolsList {
			s.greet(ctx, clientName(ctx))
		}
	})
	hooks.AddBeforeCallTool(s.admitUnknownTool)
	s.mcp = server.NewMCPServer("pitwall", version, server.WithInstructions(core.Instructions()),
		server.WithToolCapabilities(true), server.WithLogging(), server.WithRecovery(), server.WithHooks(hooks))
	s.mcp.AddNotificationHandler(string(mcp.MethodNotificationInitialized), askForRoots)
	s.mcp.AddNotificationHandler(mcp.MethodNotificationRootsListChanged, askForRoots)
	s.SetTools(tools)
	return s
}

// unknownCall is a call of a tool that is not listed.
type unknownCall struct {
	tool string
	args any
}

// admitUnknownTool lets a call of an unknown tool reach the pipeline, which shows
// it to the human and tells the model the nearest name.
//
// mcp-go has no handler for unknown tools. It refuses them before any middleware
// runs, a hook cannot answer, and a tool that a filter hides cannot be called. So
// the call goes under the name of any listed tool, since all share one handler.
func (s *Server) admitUnknownTool(_ context.Context, _ any, req *mcp.CallToolRequest) {
	if s.mcp.GetTool(req.Params.Name) != nil {
		return
	}
	for listed := range s.mcp.ListTools() {
		req.Params.Arguments = unknownCall{tool: req.Params.Name, args: req.GetRawArguments()}
		req.Params.Name = listed
		return
	}
}

// asked returns the tool and the arguments that the client sent.
func asked(req mcp.CallToolRequest) (tool string, args any) {
	if unknown, ok := req.Params.Arguments.(unknownCall); ok {
		return unknown.tool, unknown.args
	}
	return req.Params.Name, req.GetRawArguments()
}

// SetTools replaces the list of tools and tells connected clients.
func (s *Server) SetTools(tools []core.Tool) {
	listed := make([]server.ServerTool, len(tools))
	for i, t := range tools {
		listed[i] = server.ServerTool{Tool: mcp.NewToolWithRawSchema(t.Name, t.Description, t.Schema), Handler: s.call}
		if t.ReadOnly {
			listed[i].Tool.Annotations.ReadOnlyHint = new(true)
		} else {
			listed[i].Tool.Annotations.DestructiveHint = new(!t.Harmless)
		}
	}
	s.mcp.SetTools(listed...)
}

// greet shows the agent to the human before its first call, which is where a
// failure is reported.
func (s *Server) greet(ctx context.Context, client string) {
	if _, release, err := s.backend(ctx, client); err == nil {
		release()
	}
}

func clientName(ctx context.Context) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		return info.ClientInfo.Name
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientInfo().Name
	}
	return ""
}

// clientCall reads the names that Claude Code and Codex give a call. Neither documents them.
func clientCall(req mcp.CallToolRequest) core.ClientCall {
	if req.Params.Meta == nil {
		return core.ClientCall{}
	}
	field := func(name string) string {
		text, _ := req.Params.Meta.AdditionalFields[name].(string)
		return text
	}
	if field("threadId") != "" {
		return core.ClientCall{ID: field("callId"), Thread: field("threadId")}
	}
	return core.ClientCall{ID: field("claudecode/toolUseId")}
}

// request is what a transport shares with the handler of one message.
type request struct {
	// place says that the call has its place in the queue, so that the next may be read.
	place     func()
	cancelled atomic.Bool
}

type requestKey struct{}

func (s *Server) call(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if session := sessionOf(ctx); session != nil {
		if question := session.roots.askInResult(ctx, req); question != nil {
			return question, nil
		}
	}
	caller, release, err := s.backend(ctx, clientName(ctx))
	if err != nil {
		return reply(core.Result{}, err), nil
	}
	defer release()
	tool, args := asked(req)
	wait := caller.Start(core.WithClientCall(ctx, clientCall(req)), tool, args, s.progress(ctx, req))
	state := ctx.Value(requestKey{}).(*request)
	state.place()
	result := reply(wait())
	state.cancelled.Store(ctx.Err() != nil)
	return result, nil
}

func (s *Server) progress(ctx context.Context, req mcp.CallToolRequest) func(string) {
	if req.Params.Meta == nil || req.Params.Meta.ProgressToken == nil {
		return nil
	}
	var count atomic.Int64
	return func(why string) {
		if ctx.Err() != nil {
			return
		}
		// Progress that a slow client misses is no loss.
		_ = s.mcp.SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), map[string]any{
			"progressToken": req.Params.Meta.ProgressToken, "progress": count.Add(1), "message": why,
		})
	}
}

// reply has no structured content, because clients that see any hide the text.
func reply(result core.Result, err error) *mcp.CallToolResult {
	if err != nil {
		result.Text = Failure(err).Text
	}
	r := &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{mcp.NewTextContent(result.Text)}}
	if len(result.Image) > 0 {
		r.Content = append(r.Content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(result.Image), result.ImageType))
	}
	return r
}

// Failure gives a code to an error that did not come from a tool.
func Failure(err error) *core.Error {
	if failure, ok := errors.AsType[*core.Error](err); ok {
		return failure
	}
	code := core.CodeBrowserUnavailable
	if errors.Is(err, context.Canceled) {
		code = core.CodeCancelled
	}
	return &core.Error{Code: code, Text: code + ": " + err.Error()}
}
