package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
)

// fake answers with who called what. "hold" reports progress and waits.
type fake struct {
	client  string
	started *[]string
}

func (f fake) Start(ctx context.Context, tool string, args any, progress func(string)) func() (core.Result, error) {
	*f.started = append(*f.started, fmt.Sprintf("%s", args))
	return func() (core.Result, error) {
		if tool == "hold" {
			if progress != nil {
				progress("waiting for you")
			}
			<-ctx.Done()
			return core.Result{}, ctx.Err()
		}
		if tool == "roots" {
			return core.Result{Text: fmt.Sprint("roots ", Roots(ctx))}, nil
		}
		return core.Result{Text: f.client + " called " + tool, Data: json.RawMessage(`{}`)}, nil
	}
}

func newServer(started *[]string) *Server {
	tools := []core.Tool{{Name: "navigate", Schema: json.RawMessage(`{"type":"object"}`)}, {Name: "hold", Schema: json.RawMessage(`{"type":"object"}`)}}
	return New("1.0", tools, func(_ context.Context, client string) (link.Caller, func(), error) {
		return fake{client, started}, func() {}, nil
	})
}

// stdio returns functions that send a line and that wait for a line with a text.
func stdio(t testing.TB, s *Server) (send func(string, ...any), await func(string) string) {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = s.ServeStdio(context.Background(), in, out) })
	t.Cleanup(func() {
		toServer.Close()
		fromServer.Close()
		serving.Wait()
	})
	lines := bufio.NewScanner(fromServer)
	send = func(format string, args ...any) { fmt.Fprintf(toServer, `{"jsonrpc":"2.0",`+format+"}\r\n", args...) }
	await = func(text string) string {
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		t.Fatalf("no line had %s", text)
		return ""
	}
	send(`"id":0,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{"roots":{}},"clientInfo":{"name":"editor","version":"1"}}`)
	await(`"protocolVersion":"2024-11-05"`)
	return send, await
}

func TestHeldCallsKeepTheirOrderAndStarveNobody(t *testing.T) {
	t.Parallel()
	var started, want []string
	send, await := stdio(t, newServer(&started))
	for id := 1; id <= 20; id++ {
		send(`"id":%d,"method":"tools/call","params":{"name":"hold","arguments":{"n":%[1]d}}`, id)
		want = append(want, fmt.Sprintf(`{"n":%d}`, id))
	}
	send(`"id":21,"method":"tools/call","params":{"name":"no_such_tool","arguments":{}}`)
	if line := await(`"id":21`); !strings.Contains(line, "called no_such_tool") || strings.Contains(line, "structuredContent") {
		t.Errorf("got %s", line)
	}
	if !slices.Equal(started[:20], want) {
		t.Errorf("calls started as %v", started)
	}
	send(`"id":22,"method":"tools/call","params":{"name":"hold","_meta":{"progressToken":"p"}}`)
	await(`"message":"waiting for you"`)
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	t.Parallel()
	s := newServer(new([]string))
	ctx := s.mcp.WithContext(t.Context(), &stdioSession{})
	placed := make(chan struct{})
	answered := make(chan mcp.JSONRPCMessage)
	go func() {
		state := &request{place: func() { close(placed) }}
		answered <- s.answer(ctx, state, []byte(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"hold"}}`))
	}()
	<-placed
	s.answer(ctx, &request{}, []byte(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`))
	if answer := <-answered; answer != nil {
		t.Errorf("got %+v", answer)
	}
}

// holder is closed when its one call starts, which waits to be cancelled.
type holder chan struct{}

func (h holder) Start(ctx context.Context, _ string, _ any, _ func(string)) func() (core.Result, error) {
	close(h)
	return fake{started: new([]string)}.Start(ctx, "hold", nil, nil)
}

func TestACancelledCallIsNotAnsweredOverHTTP(t *testing.T) {
	t.Parallel()
	reached := make(chan struct{})
	tools := []core.Tool{{Name: "hold", Schema: json.RawMessage(`{"type":"object"}`)}}
	s := New("1.0", tools, func(context.Context, string) (link.Caller, func(), error) {
		return holder(reached), func() {}, nil
	})
	endpoint, stop := s.HTTP(slog.New(slog.DiscardHandler))
	defer stop()
	post := func(session, message string) *httptest.ResponseRecorder {
		r := httptest.NewRequestWithContext(t.Context(), "POST", "/mcp", strings.NewReader(`{"jsonrpc":"2.0",`+message+"}"))
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Mcp-Session-Id", session)
		w := httptest.NewRecorder()
		endpoint.ServeHTTP(w, r)
		return w
	}
	session := post("", `"id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}`).Header().Get("Mcp-Session-Id")
	answered := make(chan *httptest.ResponseRecorder)
	go func() { answered <- post(session, `"id":7,"method":"tools/call","params":{"name":"hold"}`) }()
	<-reached
	post(session, `"method":"notifications/cancelled","params":{"requestId":7}`)
	if w := <-answered; w.Body.Len() > 0 || w.Header().Get("Content-Type") != "text/event-stream" {
		t.Errorf("got %v %s", w.Header(), w.Body)
	}
}

func TestBadMessagesAreAnsweredAndTheNextWorks(t *testing.T) {
	t.Parallel()
	var started []string
	send, await := stdio(t, newServer(&started))
	send(`not JSON`)
	await(`-32700`)
	send(`"id":1,"method":"tools/call","params":{"name":"navigate","arguments":{"url":"%s"}}`, strings.Repeat("x", MaxRequest))
	await(`"id":1,"result"`) // the pipeline refuses it, where the human sees that
	send(`"id":2,"method":"ping"`)
	await(`"id":2,"result"`)
}

func TestAnUnknownToolReachesThePipelineAsItWasCalled(t *testing.T) {
	t.Parallel()
	var started []string
	send, await := stdio(t, newServer(&started))
	send(`"id":1,"method":"tools/call","params":{"name":"navigat","arguments":{"n":9007199254740993}}`)
	await(`called navigat"`)
	send(`"id":2,"method":"tools/call","params":{"name":"hlod"}`)
	await(`called hlod"`)
	if started[0] != `{"n":9007199254740993}` || started[1] != "%!s(<nil>)" {
		t.Errorf("the arguments were %q", started)
	}
}

func TestHTTPKnowsTheClientInEveryProtocolVersion(t *testing.T) {
	t.Parallel()
	endpoint, stop := newServer(new([]string)).HTTP(slog.New(slog.DiscardHandler))
	defer stop()
	web := httptest.NewServer(endpoint)
	defer web.Close()
	for _, version := range mcp.ValidProtocolVersions {
		c, err := client.NewStreamableHttpClient(web.URL)
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		hello, err := c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: version, ClientInfo: mcp.Implementation{Name: "editor-" + version, Version: "1"},
		}})
		if err != nil || hello.ProtocolVersion != version {
			t.Fatalf("%s: got %+v, %v", version, hello, err)
		}
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "navigate"}})
		if err != nil || mcp.GetTextFromContent(result.Content[0]) != "editor-"+version+" called navigate" {
			t.Errorf("%s: got %+v, %v", version, result, err)
		}
	}
}

func BenchmarkStdioCall(b *testing.B) {
	send, await := stdio(b, newServer(new([]string)))
	for b.Loop() {
		send(`"id":1,"method":"tools/call","params":{"name":"navigate","arguments":{"url":"/"}}`)
		await("called")
	}
}

// toolList is the answer to tools/list for an agent with these grants.
func toolList(t *testing.T, grants core.Grants) string {
	s := newServer(new([]string))
	s.SetTools(core.Tools(grants))
	send, await := stdio(t, s)
	send(`"id":1,"method":"tools/list"`)
	return await(`"id":1`)
}

func TestTheToolListIsSmall(t *testing.T) {
	t.Parallel()
	all := len(toolList(t, core.Grants{AllowCDP: true}))
	short := len(toolList(t, core.Grants{Tools: "core"}))
	t.Logf("all: %d bytes, core: %d", all, short)
	if all > 18_000 || short > 8_000 {
		t.Errorf("the lists have %d and %d bytes; the limits are 18,000 and 8,000", all, short)
	}
}

func TestEveryToolHasAHint(t *testing.T) {
	t.Parallel()
	var answer struct {
		Result struct {
			Tools []struct {
				Name        string
				Annotations json.RawMessage
			}
		}
	}
	if err := json.Unmarshal([]byte(toolList(t, core.Grants{})), &answer); err != nil {
		t.Fatal(err)
	}
	hints := map[string]string{}
	for _, tool := range answer.Result.Tools {
		hints[tool.Name] = string(tool.Annotations)
		if tool.Annotations == nil {
			t.Errorf("%s has no hint", tool.Name)
		}
	}
	for name, want := range map[string]string{
		"view_page": `{"readOnlyHint":true}`,
		"scroll":    `{"destructiveHint":false}`,
		"click":     `{"destructiveHint":true}`,
	} {
		if hints[name] != want {
			t.Errorf("%s has %s, want %s", name, hints[name], want)
		}
	}
}
