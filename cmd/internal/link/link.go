// Package link is the private protocol between a workbench and the relays,
// viewers and commands of the same user: JSON lines on a unix socket. Steering
// travels only here, so no HTTP client or page can approve a call.
package link

import (
	"encoding/json"
	"io"
	"net"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Protocol changes when two releases can no longer understand each other.
const Protocol = 1

// handshakeLimit bounds the wait for a peer that accepts and then says nothing.
const handshakeLimit = 15 * time.Second

// Role is what a connection is for.
type Role string

// The roles. Status and stop are answered whatever the protocol, so that any
// release can see and end any other.
const (
	RoleAgent   Role = "agent"   // an agent that lasts as long as the connection
	RoleSession Role = "session" // a script session, which outlasts it
	RoleViewer  Role = "viewer"
	RoleHook    Role = "hook" // waits for a note
	RoleStatus  Role = "status"
	RoleStop    Role = "stop"

	RoleEndpoint       Role = "endpoint" // asks for a CDP address
	RoleCloseEndpoints Role = "close-endpoints"
	RoleWrapper        Role = "wrapper" // an agent whose calls another server runs
)

// Hello opens a connection.
type Hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
	Role     Role   `json:"role"`
	// ID identifies an agent from one workbench to the next, or names a session.
	ID    string            `json:"id,omitempty"`
	Agent core.AgentOptions `json:"agent,omitzero"`
	// Token is that of a wrapper's CDP address.
	Token string `json:"token,omitempty"`
	// Insist refuses a session that began with other options than Agent.
	Insist bool `json:"insist,omitempty"`
	// Ask and Hold are a viewer's settings for the whole workbench.
	Ask  string        `json:"ask,omitempty"`
	Hold time.Duration `json:"hold,omitempty"`
	// Notes are shown in the timeline.
	Notes []string `json:"notes,omitempty"`
}

// Welcome answers a Hello.
type Welcome struct {
	// Refusal says why the connection goes no further.
	Refusal string   `json:"refusal,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Status  Status   `json:"status"`
	// Endpoint is the CDP address that was asked for.
	Endpoint string `json:"endpoint,omitempty"`
}

// Status is what `pitwall status --json` prints.
type Status struct {
	Name      string   `json:"name"`
	Version   string   `json:"version"`
	PID       int      `json:"pid"`
	URL       string   `json:"url"`
	TokenFile string   `json:"token_file"`
	Browser   string   `json:"browser"`
	Agents    []string `json:"agents"`
	Viewers   int      `json:"viewers"`
	Held      int      `json:"held"`
	Ask       string   `json:"ask"`
	Paused    bool     `json:"paused"`
	// Recording is "on", "off" or "stopped: " and the cause.
	Recording string `json:"recording"`
	// Recordings are the folders being written.
	Recordings []string `json:"recordings"`
	// Background is true when the workbench ends by itself once unused.
	Background bool `json:"background"`
}

// request asks for one thing: whichever of its fields is set.
type request struct {
	ID      uint64              `json:"id"`
	Cancel  bool                `json:"cancel,omitempty"`
	Call    *call               `json:"call,omitempty"`
	After   *uint64             `json:"after,omitempty"`
	Blob    recordings.BlobID   `json:"blob,omitempty"`
	Command *recordings.Command `json:"command,omitempty"`
	Frame   *frameRequest       `json:"frame,omitempty"`
	Locate  *locateRequest      `json:"locate,omitempty"`
	Wrapped *core.WrappedCall   `json:"wrapped,omitempty"`
	// Answer is for the wrapped call that has the same ID.
	Answer *serverAnswer `json:"answer,omitempty"`
}

type frameRequest struct {
	Agent string `json:"agent"`
	Seen  string `json:"seen,omitempty"`
}

type locateRequest struct {
	Agent  string `json:"agent"`
	Target string `json:"target"`
}

type call struct {
	Tool   string          `json:"tool"`
	Args   any             `json:"args,omitempty"`
	Client core.ClientCall `json:"client,omitzero"`
	Roots  []string        `json:"roots,omitempty"`
}

// UnmarshalJSON keeps the arguments as they were written, big numbers and all.
func (c *call) UnmarshalJSON(data []byte) error {
	var raw struct {
		Tool   string          `json:"tool"`
		Args   json.RawMessage `json:"args"`
		Client core.ClientCall `json:"client"`
		Roots  []string        `json:"roots"`
	}
	err := json.Unmarshal(data, &raw)
	c.Tool = raw.Tool
	c.Client = raw.Client
	c.Roots = raw.Roots
	if raw.Args != nil {
		c.Args = raw.Args
	}
	return err
}

// response ends a request, unless it is progress or asks to forward a wrapped call.
type response struct {
	ID       uint64              `json:"id"`
	Progress string              `json:"progress,omitempty"`
	Error    string              `json:"error,omitempty"`
	Code     string              `json:"code,omitempty"`
	EOF      bool                `json:"eof,omitempty"`
	Text     string              `json:"text,omitempty"`
	Bytes    []byte              `json:"bytes,omitempty"`
	MIME     string              `json:"mime,omitempty"`
	Data     json.RawMessage     `json:"data,omitempty"`
	Tab      string              `json:"tab,omitempty"`
	Events   []recordings.Event  `json:"events,omitempty"`
	Frame    recordings.Frame    `json:"frame,omitzero"`
	Element  recordings.Element  `json:"element,omitzero"`
	Forward  bool                `json:"forward,omitempty"`
	Verdict  core.WrappedVerdict `json:"verdict,omitzero"`
}

// wire has one reader and any number of writers.
type wire struct {
	conn net.Conn
	in   *json.Decoder
	mu   sync.Mutex
	out  *json.Encoder
}

func newWire(conn net.Conn) *wire {
	w := &wire{conn: conn, in: json.NewDecoder(conn), out: json.NewEncoder(conn)}
	w.out.SetEscapeHTML(false)
	return w
}

func (w *wire) send(v any) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Encode(v)
}

// sendNothing writes an empty line, which the other end passes over.
func (w *wire) sendNothing() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := io.WriteString(w.conn, "\n")
	return err
}
