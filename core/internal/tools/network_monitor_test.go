package tools_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestRequestDetailIsRedactedAndBounded(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/api/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "crumb=fresh-crumb")
		http.Error(w, `{"error":"locked","token":"i55u3d7Qz4Xw9V"}`, http.StatusForbidden)
	})
	site.Page("/big.txt", strings.Repeat("x", 100_000))
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<script>document.cookie = "crumb=old-crumb"</script>`))
	agent.Eval(`fetch("/api/login?page=2&api_key=qu3ry7Qz4Xw9Vk", {method: "POST", headers: {Authorization: "Bearer header-token"},
		body: '{"user":"ada","password":"body-password"}'}).then(r => r.text()).then(() => fetch("/big.txt")).then(r => r.text()).then(() => 0)`)
	secrets := []string{"qu3ry7Qz4Xw9Vk", "header-token", "body-password", "old-crumb", "fresh-crumb", "i55u3d7Qz4Xw9V"}

	id := agent.Must("network_monitor", `{"failed":true}`).Has("1 failure").Lacks("big.txt").Lacks(secrets...).
		Match(`(r\d+) POST /api/login\?page=2&api_key=\{\{secret:API_KEY\w*\}\} 403 fetch .* \{"error":"locked"`)[1]
	detail := agent.Must("network_monitor", testkit.Args{"action": "detail", "id": id}).Lacks(secrets...).
		Has(`"user":"ada"`, `"error":"locked"`, "authorization: [redacted]", "  cookie: [redacted]", "set-cookie: [redacted]")
	for _, secret := range secrets {
		if strings.Contains(string(detail.Data), secret) {
			t.Errorf("%s is in the data: %s", secret, detail.Data)
		}
	}

	id = agent.Must("network_monitor", `{"pattern":"*.txt"}`).Match(`(r\d+) GET /big.txt 200`)[1]
	agent.Must("network_monitor", testkit.Args{"id": id}).Has("the first 32768 of 100000 bytes", "cursor=")
	agent.Must("network_monitor", testkit.Args{"id": id, "max_chars": 40_000}).Has(strings.Repeat("x", 32768) + "\n")
	agent.Fails("not_found", "network_monitor", `{"action":"detail","id":"r0"}`)
}

func TestWaitingForEachPhaseOfARequest(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	step := make(chan struct{})
	site.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for _, part := range []string{"[1", "]"} {
			select {
			case <-step:
			case <-r.Context().Done():
				return
			}
			_, _ = io.WriteString(w, part)
			_ = http.NewResponseController(w).Flush()
		}
	})
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<button onclick="fetch('/slow').then(r => r.text())">Load</button>`))
	id := agent.Must("network_monitor", `{"action":"start"}`).Match(`capture_id=(\w+)`)[1]
	phase := func(name string, timeout int) testkit.Args {
		return testkit.Args{"action": "wait", "pattern": "GET /slow", "phase": name, "capture_id": id, "timeout": timeout}
	}
	agent.Click("text=Load").Has("still pending: GET /slow")
	agent.Must("network_monitor", phase("request", 50_000)).Has("GET /slow pending")
	agent.Fails("timeout", "network_monitor", phase("response", 50))
	step <- struct{}{}
	agent.Must("network_monitor", phase("response", 50_000)).Has("GET /slow 200", "open")
	agent.Fails("timeout", "network_monitor", phase("finished", 50))
	step <- struct{}{}
	agent.Must("network_monitor", phase("finished", 50_000)).Has("GET /slow 200 fetch 3B")
	agent.Must("network_monitor", testkit.Args{"action": "finish", "capture_id": id}).Has("/slow").Lacks("document")
}

func TestWebSocketFrames(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/live", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		_, _, _ = conn.Read(t.Context())
		_ = conn.Write(t.Context(), websocket.MessageBinary, []byte{1, 2, 3, 4})
		_ = conn.Write(t.Context(), websocket.MessageText, []byte("welcome"))
		_, _, _ = conn.Read(t.Context())
	})
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", "Live"))
	agent.Eval(`new Promise(done => {
		const socket = window.socket = new WebSocket("/live")
		socket.onopen = () => socket.send('{"join":"orders","token":"fr4m37Qz4Xw9Vk"}')
		socket.onmessage = e => e.data == "welcome" && done()
	})`)
	id := agent.Must("network_monitor", nil).Match(`(r\d+) GET ws://\S+/live 101 websocket 3 frames open`)[1]
	agent.Must("network_monitor", testkit.Args{"id": id}).
		Has(`sent {"join":"orders","token":"{{secret:TOKEN`, "received (binary, 4 bytes)", "received welcome")
	agent.Must("wait_for", `{"network_idle":true}`)
}

func TestRoutesMockAndBlock(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/api/items", "real")
	site.Page("/frame", `<script>fetch("/api/items").then(r => r.text()).then(text => document.body.append("frame got " + text))</script><body>`)
	agent := testkit.NewAgent(t)
	agent.Must("network_monitor", `{"action":"route","pattern":"**/api/*","status":201,"body":{"items":[]}}`)
	agent.Must("navigate", testkit.Args{"url": site.Page("/", `<iframe src="{{other}}/frame"></iframe>`), "until": `frame got {"items":[]}`})
	agent.Expect(`fetch("`+site.Other+`/api/items", {method: "PUT", headers: {"X-Mode": "1"}}).then(async r => [r.status, await r.json()])`,
		[]any{201, map[string]any{"items": []any{}}})
	agent.Must("network_monitor", `{"pattern":"PUT"}`).Has("201", "mocked", "answers 201 (2 hits)")

	agent.Must("network_monitor", `{"action":"route","pattern":"DELETE /api/items","abort":true}`)
	agent.Must("evaluate", testkit.Args{"expression": `fetch("/api/items", {method: "DELETE"}).catch(() => "refused")`}).
		Has("refused", "DELETE /api/items blocked by route")
	if slices.ContainsFunc(site.Received(), func(r string) bool { return strings.Contains(r, "/api/") }) {
		t.Errorf("the site received %q", site.Received())
	}
	agent.Fails("not_found", "network_monitor", `{"action":"unroute","pattern":"other"}`).Has("**/api/*")
	agent.Fails("invalid_args", "network_monitor", `{"action":"route","pattern":"x"}`)
	agent.Must("network_monitor", `{"action":"unroute"}`)
	agent.Expect(`fetch("/api/items").then(r => r.text())`, "<!doctype html>real")
}

func TestARedirectIsARequestForEachHop(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Handle("/order", http.RedirectHandler("/thanks", http.StatusSeeOther))
	site.Page("/thanks", "Thanks")
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<form method=post action=/order><input name=item value=pear><button>Go</button></form>`))
	agent.Click("text=Go")
	id := agent.Must("network_monitor", nil).Has("GET /thanks 200").Match(`(r\d+) POST /order 303`)[1]
	agent.Must("network_monitor", testkit.Args{"id": id}).Has("item=pear", "location: /thanks")
}

func TestTheLogHasAPageWithItsAssetsUnderItsCall(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	bodies := map[string]string{"/app.js": "console.log('up')", "/app.css": "p { color: red }", "/logo.svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`}
	for at, body := range bodies {
		site.Page(at, body)
	}
	bodies["/"] = `<!doctype html><link rel=stylesheet href=/app.css><script src=/app.js></script><img src=/logo.svg>`
	testkit.NewAgent(t).Navigate(site.Page("/", bodies["/"]))

	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	log := testkit.Shared(t).Control()
	for seq := uint64(0); len(bodies) > 0; {
		events, err := log.Events(ctx, seq)
		if err != nil {
			t.Fatalf("still missing %v: %v", bodies, err)
		}
		for _, e := range events {
			if seq = e.Seq; e.Request == nil || e.Request.ResponseBody == "" {
				continue
			}
			at := strings.TrimPrefix(e.Request.URL, site.URL)
			if want, ok := bodies[at]; ok {
				if got, err := log.Blob(ctx, e.Request.ResponseBody); string(got) != want || e.Call == 0 || e.Tab == "" {
					t.Errorf("%s was logged under call %d of %q as %q (%v)", at, e.Call, e.Tab, got, err)
				}
				delete(bodies, at)
			}
		}
	}
}
