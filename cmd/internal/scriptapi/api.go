// Package scriptapi offers the tools to scripts as JSON over HTTP.
package scriptapi

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/mcpserver"
	"github.com/pitwall-dev/pitwall/cmd/internal/textfile"
	"github.com/pitwall-dev/pitwall/core"
)

// defaultSession serves the requests that name none.
const defaultSession = "default"

// Sessions keeps the agents behind script sessions.
type Sessions interface {
	// Use returns a session's agent, which stays until release. A missing session
	// is made from create, or is nil without it.
	Use(id string, create *core.AgentOptions) (caller link.Caller, release func(), err error)
	// End closes a session and reports whether there was one.
	End(id string) bool
}

// Reply is the body of every answer, and what `pitwall call --json` prints.
type Reply struct {
	OK      bool            `json:"ok"`
	Code    string          `json:"code,omitempty"`
	Text    string          `json:"text"`
	Data    json.RawMessage `json:"data,omitempty"`
	Tab     string          `json:"tab,omitempty"`
	Session string          `json:"session,omitempty"`
	// Image is base64 in JSON.
	Image     []byte `json:"image,omitempty"`
	ImageType string `json:"image_type,omitempty"`
	// ImageFile is where `pitwall call` saved the image.
	ImageFile string `json:"image_file,omitempty"`
}

// NewReply describes the outcome of a call.
func NewReply(r core.Result, err error) Reply {
	reply := Reply{OK: err == nil, Text: r.Text, Data: r.Data, Tab: r.Tab, Image: r.Image, ImageType: r.ImageType}
	if err != nil {
		failure := mcpserver.Failure(err)
		reply.Code = failure.Code
		reply.Text = failure.Text
	}
	return reply
}

type api struct {
	sessions Sessions
	tools    []core.Tool
}

// Handler serves the Script API. The caller checks the token, Origin and Host.
func Handler(version string, tools []core.Tool, sessions Sessions) http.Handler {
	a := api{sessions: sessions, tools: tools}
	description := sync.OnceValue(func() any { return openAPI(version, tools) })
	mux := http.NewServeMux()
	mux.HandleFunc("POST /session/create", a.create)
	mux.HandleFunc("POST /session/close", a.close)
	mux.HandleFunc("POST /tool/{name}", a.call)
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) { Write(w, http.StatusOK, description()) })
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusNotFound
		if r.Method != http.MethodPost && (strings.HasPrefix(r.URL.Path, "/tool/") || strings.HasPrefix(r.URL.Path, "/session/")) {
			status = http.StatusMethodNotAllowed
			w.Header().Set("Allow", http.MethodPost)
		}
		Refuse(w, status, core.CodeNotFound, "There is no %s %s. "+
			"Tools are at POST /tool/NAME, MCP is at /mcp, and GET /openapi.json lists the rest.", r.Method, r.URL.Path)
	})
	return mux
}

func (a api) create(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Name     string `json:"name"`
		Isolated bool   `json:"isolated"`
	}
	if !readInto(w, r, &asked) {
		return
	}
	id := strings.ToLower(rand.Text())
	_, release, err := a.sessions.Use(id, &core.AgentOptions{
		Name:      cmp.Or(asked.Name, "script"),
		Via:       "script",
		Isolated:  asked.Isolated,
		CloseTabs: true,
	})
	if err != nil {
		Write(w, http.StatusServiceUnavailable, NewReply(core.Result{}, err))
		return
	}
	release()
	Write(w, http.StatusOK, Reply{OK: true, Text: "Session created. Send its ID as X-Session.", Session: id})
}

func (a api) close(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Session string `json:"session"`
	}
	if !readInto(w, r, &asked) {
		return
	}
	id := cmp.Or(asked.Session, r.Header.Get("X-Session"), defaultSession)
	if !a.sessions.End(id) && id != defaultSession {
		noSession(w, id)
		return
	}
	Write(w, http.StatusOK, Reply{OK: true, Text: "Session closed.", Session: id})
}

func (a api) call(w http.ResponseWriter, r *http.Request) {
	args, ok := readObject(w, r)
	if !ok {
		return
	}
	tool := r.PathValue("name")
	if !hasTool(a.tools, tool) {
		a.noTool(w, tool)
		return
	}
	id := cmp.Or(r.Header.Get("X-Session"), defaultSession)
	var create *core.AgentOptions
	if id == defaultSession {
		create = &core.AgentOptions{Name: "script", Via: "script", CloseTabs: true}
	}
	caller, release, err := a.sessions.Use(id, create)
	switch {
	case err != nil:
		Write(w, http.StatusServiceUnavailable, NewReply(core.Result{}, err))
	case caller == nil:
		noSession(w, id)
	default:
		defer release()
		Write(w, http.StatusOK, NewReply(caller.Start(r.Context(), tool, args, nil)()))
	}
}

func hasTool(tools []core.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(t core.Tool) bool { return t.Name == name })
}

func needsCDPGrant(tool string) bool {
	return hasTool(core.Tools(core.Grants{AllowCDP: true}), tool) && !hasTool(core.Tools(core.Grants{}), tool)
}

func (a api) noTool(w http.ResponseWriter, tool string) {
	if needsCDPGrant(tool) {
		Refuse(w, http.StatusNotFound, core.CodeForbidden, "The %s tool needs a workbench started with --allow-cdp. Nothing was done.", tool)
		return
	}
	var names []string
	for _, t := range a.tools {
		names = append(names, t.Name)
	}
	Refuse(w, http.StatusNotFound, core.CodeInvalidArgs, "Unknown tool %q. Nothing was done. The tools are %s.", tool, strings.Join(names, ", "))
}

func noSession(w http.ResponseWriter, id string) {
	Refuse(w, http.StatusNotFound, "unknown_session",
		"There is no session %q: it was closed, sat idle, or belonged to an earlier workbench. Nothing was done. POST /session/create makes one.", id)
}

// readObject returns the body if it is a JSON object, or else answers.
func readObject(w http.ResponseWriter, r *http.Request) (json.RawMessage, bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mcpserver.MaxRequest))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		// Most clients send all before they read, and would see only a reset.
		_, _ = io.CopyN(io.Discard, r.Body, 32*mcpserver.MaxRequest)
		Refuse(w, http.StatusRequestEntityTooLarge, core.CodeTooLarge, "The body is over %d MiB. Nothing was done.", mcpserver.MaxRequest>>20)
		return nil, false
	}
	if err == nil {
		body, err = Object(body)
	}
	if err != nil {
		Refuse(w, http.StatusBadRequest, core.CodeInvalidArgs, "The body is %v. Nothing was done.", err)
	}
	return body, err == nil
}

// Object checks that data is one JSON object. No data is the empty object.
func Object(data []byte) (json.RawMessage, error) {
	data, err := textfile.JSON(data)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	if data == nil {
		return json.RawMessage("{}"), nil
	}
	if data[0] != '{' {
		return nil, errors.New(`not a JSON object such as {"url": "…"}`)
	}
	return data, nil
}

func readInto(w http.ResponseWriter, r *http.Request, v any) bool {
	body, ok := readObject(w, r)
	if !ok {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	if err != nil {
		Refuse(w, http.StatusBadRequest, core.CodeInvalidArgs, "%v. Nothing was done.", err)
	}
	return err == nil
}

// Refuse answers a request that reached no tool.
func Refuse(w http.ResponseWriter, status int, code, format string, args ...any) {
	Write(w, status, Reply{Code: code, Text: code + ": " + fmt.Sprintf(format, args...)})
}

// Write answers with JSON.
func Write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	_ = out.Encode(body) // the client has gone
}
