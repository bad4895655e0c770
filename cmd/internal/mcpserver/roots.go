package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	// rootsID begins the id of every request for roots.
	rootsID = "pitwall-roots"
	// rootsWait is how long calls wait for a client that was asked. A later answer still counts.
	rootsWait = 3 * time.Second
)

// clientRoots are the folders of a stdio client's project. Some clients start their
// servers in the home folder, and tell of the project only when asked.
type clientRoots struct {
	mu sync.Mutex
	// offered is true if the client said in its handshake that it has roots.
	offered bool
	folders []string
	// asked counts the requests, of which only the latest is heeded.
	asked int
	// pending ends with the answer to that request, or with the wait for it.
	pending context.Context
	settle  context.CancelFunc
	// heard is true once a client without a handshake has answered.
	heard bool
}

// sessionOf is nil over HTTP.
func sessionOf(ctx context.Context) *stdioSession {
	session, _ := server.ClientSessionFromContext(ctx).(*stdioSession)
	return session
}

// Roots returns the project's folders, by the word of the stdio client whose call has
// that context. It waits for an answer that is on its way, so it must not be called
// before Caller.Start has returned.
func Roots(ctx context.Context) []string {
	session := sessionOf(ctx)
	if session == nil {
		return nil
	}
	r := &session.roots
	r.mu.Lock()
	pending := r.pending
	r.mu.Unlock()
	if pending != nil {
		<-pending.Done()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.folders
}

func noteRootsOffer(ctx context.Context, capabilities mcp.ClientCapabilities) {
	if session := sessionOf(ctx); session != nil {
		session.roots.mu.Lock()
		defer session.roots.mu.Unlock()
		session.roots.offered = capabilities.Roots != nil
	}
}

// askForRoots follows the handshake, and the news that the roots have changed.
func askForRoots(ctx context.Context, _ mcp.JSONRPCNotification) {
	session := sessionOf(ctx)
	if session == nil {
		return
	}
	if id := session.roots.beginAsking(ctx); id != "" {
		// The next answer notices a closed output.
		_ = session.write(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "method": mcp.MethodListRoots})
	}
}

// beginAsking returns the id of the request to send, or "" if the client takes none.
func (r *clientRoots) beginAsking(ctx context.Context) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard = false
	if !r.offered {
		return ""
	}
	r.asked++
	r.pending, r.settle = context.WithTimeout(ctx, rootsWait)
	return r.latestID()
}

func (r *clientRoots) latestID() string { return fmt.Sprint(rootsID, "-", r.asked) }

// takeAnswer reports whether a line was the answer to a request for roots. An error means no roots.
func (r *clientRoots) takeAnswer(line []byte) bool {
	if !bytes.Contains(line, []byte(rootsID)) {
		return false
	}
	var message struct {
		ID, Method string
		Result     struct{ Roots []mcp.Root }
	}
	_ = json.Unmarshal(line, &message) // what does not fit stays empty
	if message.Method != "" || !strings.HasPrefix(message.ID, rootsID) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.settle != nil && message.ID == r.latestID() {
		r.folders = foldersOf(message.Result.Roots)
		r.settle()
	}
	return true
}

// askInResult is for the sessionless protocol, in which a server sends no requests. It
// returns a result that has the client repeat its call with the roots, or nil to go on.
func (r *clientRoots) askInResult(ctx context.Context, req mcp.CallToolRequest) *mcp.CallToolResult {
	info := server.RequestProtocolInfoFromContext(ctx)
	if info == nil || !info.Modern || info.ClientCapabilities == nil || info.ClientCapabilities.Roots == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	answer := server.RootsResponse(req.Params.InputResponses, rootsID)
	if answer != nil {
		r.folders = foldersOf(answer.Roots)
	}
	r.heard = r.heard || answer != nil || req.Params.RequestState == rootsID
	if r.heard {
		return nil
	}
	return server.NewInputRequestBuilder(rootsID).Roots(rootsID).ToolResult()
}

// foldersOf leaves out the roots that are not on this machine.
func foldersOf(roots []mcp.Root) (folders []string) {
	for _, root := range roots {
		u, err := url.Parse(root.URI)
		if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
			continue
		}
		path := u.Path
		if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
			path = drive // file:///C:/project, on Windows
		}
		if filepath.IsAbs(path) {
			folders = append(folders, filepath.Clean(path))
		}
	}
	return folders
}
