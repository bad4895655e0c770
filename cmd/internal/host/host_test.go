package host

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/e2e"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/mcpserver"
	"github.com/pitwall-dev/pitwall/cmd/internal/scriptapi"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// start hosts the default workbench of a state folder.
func start(t *testing.T, state string, opts Options) *Host {
	t.Helper()
	var err error
	if opts.Claim, err = (discovery.Place{State: state, Name: "default"}).Claim(); err != nil {
		t.Fatal(err)
	}
	opts.Core.Browser = cdp.Options{Headless: true}
	h, err := Start(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Close() })
	return h
}

// request sends a body, with headers given as "Name: value".
func request(t *testing.T, h *Host, route, body string, headers ...string) (int, []byte) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, h.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+h.Token)
	req.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	var answer json.RawMessage
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
		t.Fatalf("%s answered %s without JSON: %v", route, resp.Status, err)
	}
	return resp.StatusCode, answer
}

func post(t *testing.T, h *Host, path, body, session string) (r scriptapi.Reply) {
	t.Helper()
	_, answer := request(t, h, "POST "+path, body, "X-Session: "+session)
	if err := json.Unmarshal(answer, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRefusedRequestsRunNothing(t *testing.T) {
	t.Parallel()
	h := start(t, t.TempDir(), Options{})
	for _, c := range []struct {
		route, body, header string
		status              int
		says                string
	}{
		{"POST /tool/view_page", "", "Authorization: ", 401, "token"},
		{"POST /mcp", "", "Authorization: Bearer wrong", 401, "token"},
		{"GET /health", "", "Authorization: ", 401, "token"},
		{"POST /tool/view_page", "", "Origin: " + h.URL, 403, "Origin"},
		{"POST /mcp/a", "", "Origin: null", 403, "Origin"},
		{"POST /mcp", "", "Host: shop.example", 403, "Host"},
		{"POST /tool/approve", "{}", "X: x", 404, "Unknown tool"},
		{"POST /tool/cdp", "{}", "X: x", 404, "--allow-cdp"},
		{"POST /tool/click", `{"target":`, "X: x", 400, "not valid JSON"},
		{"POST /tool/click", `[]`, "X: x", 400, "not a JSON object"},
		{"POST /tool/click", strings.Repeat(" ", mcpserver.MaxRequest+1), "X: x", 413, "too_large"},
		{"POST /tool/view_page", "", "X-Session: gone", 404, "unknown_session"},
		{"POST /session/create", `{"ask":"none"}`, "X: x", 400, "ask"},
		{"GET /tool/view_page", "", "X: x", 405, "POST /tool/NAME"},
	} {
		if status, answer := request(t, h, c.route, c.body, c.header); status != c.status || !strings.Contains(string(answer), c.says) {
			t.Errorf("%s with %s: %d %s", c.route, c.header, status, answer)
		}
	}
	if s := h.Status(); len(s.Agents) > 0 || s.Browser != "" {
		t.Errorf("something ran: %+v", s)
	}
}

func TestOpenAPIHasEveryTool(t *testing.T) {
	t.Parallel()
	var doc struct{ Paths map[string]json.RawMessage }
	_, answer := request(t, start(t, t.TempDir(), Options{}), "GET /openapi.json", "")
	if err := json.Unmarshal(answer, &doc); err != nil || !strings.Contains(string(doc.Paths["/tool/navigate"]), `"url"`) {
		t.Fatalf("%v: %.300s", err, answer)
	}
	if want := len(core.Tools(core.Grants{})) + 3; len(doc.Paths) != want {
		t.Errorf("%d paths, want %d", len(doc.Paths), want)
	}
}

func TestSessionsHaveTheirOwnTabs(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<p>here")) }))
	defer site.Close()
	state := t.TempDir()
	h := start(t, state, Options{})
	fromGo, err := core.Connect(t.Context(), core.ConnectOptions{Home: state})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fromGo.Call(t.Context(), "navigate", map[string]string{"url": site.URL + "/go"}); err != nil {
		t.Fatal(err)
	}
	made := post(t, h, "/session/create", "", "").Session
	for _, session := range []string{made, ""} {
		post(t, h, "/tool/navigate", `{"url":"`+site.URL+"/"+session+`"}`, session)
	}
	const where = `{"expression":"location.pathname"}`
	if r := post(t, h, "/tool/evaluate", where, made); string(r.Data) != `"/`+made+`"` {
		t.Errorf("the made session got %+v", r)
	}
	if r, err := fromGo.Call(t.Context(), "evaluate", json.RawMessage(where)); string(r.Data) != `"/go"` {
		t.Errorf("the Go session got %+v, %v", r, err)
	}
	_, err = fromGo.Call(t.Context(), "navigate", map[string]string{"url": h.URL + "/health"})
	if failure, ok := errors.AsType[*core.Error](err); !ok || failure.Code != "forbidden" {
		t.Errorf("opening the workbench's own port gave %v", err)
	}
	if err := fromGo.Close(); err != nil || !post(t, h, "/session/close", "", made).OK || len(h.Status().Agents) != 1 {
		t.Errorf("closing left %v, %v", h.Status().Agents, err)
	}
	if r := post(t, h, "/tool/virtual_desk", "", ""); !r.OK || strings.Contains(r.Text, made) {
		t.Errorf("a closed session's tab is open:\n%s", r.Text)
	}
}

func TestTheLibraryLooksWhereTheCommandPublishes(t *testing.T) {
	for _, variable := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("PITWALL_HOME", "")
	dirs, err := config.FindDirs()
	if err != nil {
		t.Fatal(err)
	}
	start(t, dirs.State, Options{})
	session, err := core.Connect(t.Context(), core.ConnectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := session.Close(); err != nil {
		t.Error(err)
	}
}

func TestIdleHTTPAgentsAndSessionsEnd(t *testing.T) {
	t.Parallel()
	h := start(t, t.TempDir(), Options{Idle: 50 * time.Millisecond})
	request(t, h, "POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"clientInfo":{"name":"My Editor\u001b"}}}`)
	session := post(t, h, "/session/create", "", "").Session
	e2e.Eventually(t, "both to end", func() bool { return len(h.Status().Agents) == 0 })
	if r := post(t, h, "/tool/view_page", "", session); r.Code != "unknown_session" {
		t.Errorf("got %+v", r)
	}
	events, err := h.Workbench.Control().Events(t.Context(), 0)
	if !slices.ContainsFunc(events, func(e recordings.Event) bool { return e.Kind == recordings.KindJoin && e.Agent == "My-Editor" }) {
		t.Errorf("no agent was named after the client: %v, %v", events, err)
	}
}

func TestATakenPortGivesWayToTheNext(t *testing.T) {
	first := start(t, t.TempDir(), Options{})
	address, err := net.ResolveTCPAddr("tcp", strings.TrimPrefix(first.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	second := start(t, t.TempDir(), Options{Port: address.Port})
	if status, _ := request(t, second, "GET /health", ""); status != http.StatusOK || second.URL == first.URL {
		t.Errorf("%s answered %d", second.URL, status)
	}
}

func connect(t *testing.T, h *Host, role link.Role, id string) *link.Client {
	t.Helper()
	c, err := link.Dial(t.Context(), h.opts.Claim.Socket, link.Hello{Role: role, ID: id, Agent: core.AgentOptions{Name: id}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func steer(t *testing.T, h *Host, op recordings.Op, text string) {
	t.Helper()
	if _, err := connect(t, h, link.RoleViewer, "").Do(t.Context(), recordings.Command{Op: op, Text: text}); err != nil {
		t.Fatal(err)
	}
}

func TestTheGateOutlivesTheWorkbenchForTheSameAgents(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	h := start(t, state, Options{Core: core.Options{Ask: "actions"}})
	connect(t, h, link.RoleAgent, "first")
	connect(t, h, link.RoleAgent, "second")
	steer(t, h, recordings.OpPause, "")
	_ = h.Close()
	_ = start(t, state, Options{}).Close() // nobody came back to this one

	h = start(t, state, Options{})
	if s := connect(t, h, link.RoleAgent, "stranger").Welcome.Status; s.Ask != "none" || s.Paused {
		t.Errorf("a new agent met %+v", s)
	}
	if s := connect(t, h, link.RoleAgent, "first").Welcome.Status; s.Ask != "actions" || !s.Paused {
		t.Errorf("a returning agent met %+v", s)
	}
	steer(t, h, recordings.OpResume, "")
	steer(t, h, recordings.OpAsk, "risky")
	if s := connect(t, h, link.RoleAgent, "second").Welcome.Status; s.Ask != "risky" || s.Paused {
		t.Errorf("a late agent undid the human's choice: %+v", s)
	}
}

func TestTheHumansRulesAreKept(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	opts := Options{Core: core.Options{Rules: []string{"deny tool:evaluate", "ask tool:click"}}}
	h := start(t, state, opts)
	steer(t, h, recordings.OpAddRule, "ask method:DELETE")
	steer(t, h, recordings.OpRemoveRule, "ask tool:click")
	for range 2 {
		_ = h.Close()
		h = start(t, state, opts)
		if got := h.Workbench.Status().Rules; !slices.Equal(got, []string{"deny tool:evaluate", "ask method:DELETE"}) {
			t.Fatalf("the rules are %q", got)
		}
	}
}

func TestKeptStateIsReadOrStopsTheStart(t *testing.T) {
	t.Parallel()
	const version1 = `{"format":1,"added_rules":["deny tool:click"],"agents":{"relay:A":{"ask":"all","all_paused":true,"seen":"2999-01-01T00:00:00Z"}}}`
	for content, problem := range map[string]string{version1: "", `{"format":2}`: "upgrade", `{"form`: "gate.json", `{"format":1,"added_rules":["deny x:y"]}`: "gate.json"} {
		claim, err := discovery.Place{State: t.TempDir(), Name: "default"}.Claim()
		if err != nil || os.WriteFile(claim.Path("gate.json"), []byte(content), 0o600) != nil {
			t.Fatal("cannot set up:", err)
		}
		h, err := Start(t.Context(), Options{Claim: claim})
		if err != nil {
			if problem == "" || !strings.Contains(err.Error(), problem) || claim.Running() {
				t.Errorf("%s gave %v", content, err)
			}
			continue
		}
		if s := connect(t, h, link.RoleAgent, "A").Welcome.Status; problem != "" || s.Ask != "all" || !s.Paused || len(h.Workbench.Status().Rules) != 1 {
			t.Errorf("%s gave %+v", content, s)
		}
		_ = h.Close()
	}
}
