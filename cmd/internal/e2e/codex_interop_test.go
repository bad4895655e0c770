//go:build interop

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// codexModel stands in for OpenAI's Responses API. It makes the calls that it is given, one a turn.
type codexModel struct {
	mu    sync.Mutex
	calls []Args
	// request is the latest, which holds the whole conversation.
	request string
}

func codexCall(tool string, args Args) Args {
	encoded, _ := json.Marshal(args)
	return Args{"type": "function_call", "call_id": "call_" + tool, "namespace": "mcp__pitwall", "name": tool, "arguments": string(encoded)}
}

func (m *codexModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/responses" {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.request = string(body)
	item := Args{"type": "message", "role": "assistant", "content": []Args{{"type": "output_text", "text": "All done."}}}
	if len(m.calls) > 0 {
		item = m.calls[0]
		m.calls = m.calls[1:]
	}
	response := Args{"id": fmt.Sprint("response_", len(body))}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []Args{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	} {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

// runs has `codex exec` make the calls, and returns all that the model was sent.
func (m *codexModel) runs(t *testing.T, h *Home, calls ...Args) string {
	t.Helper()
	m.mu.Lock()
	m.calls = calls
	m.mu.Unlock()
	prints(t, h.client("codex", "exec", "--skip-git-repo-check", "Sign in."), "All done.")
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.request
}

func TestInteropCodex(t *testing.T) {
	h := newUser(t)
	site := OpenShop(t)
	model := &codexModel{}
	provider := httptest.NewServer(model)
	defer provider.Close()
	h.Env = append(h.Env, "PITWALL_SECRET_PASSWORD="+shop.Password)
	h.writes(".codex/config.toml", `check_for_update_on_startup = false # mine
analytics.enabled = false
features = { plugins = false, apps = false }
model = "mock"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "`+provider.URL+`"`)
	navigate := codexCall("navigate", Args{"url": site.URL + "/login", "why": "To sign in"})

	prints(t, h.Command("setup", "codex", "--headless", "--port", "0"), "--approve", "PITWALL_SECRET_PASSWORD")
	told := model.runs(t, h, navigate, codexCall("virtual_desk", Args{}))
	site.ReceivedNo("GET /login")
	prints(t, h.Command("show", "last"), "codex", "1 virtual_desk")
	if missing := absent(told, []string{`"until"`, `"why"`}); len(missing) > 0 {
		t.Errorf("the model was not told of %s", missing)
	}

	h.Must("setup", "codex", "--approve")
	told = model.runs(t, h, navigate,
		codexCall("fill_form", Args{"fields": []Args{
			{"target": `textbox "Email"`, "value": shop.Email},
			{"target": `textbox "Password"`, "value": "{{secret:PASSWORD}}"},
		}}),
		codexCall("click", Args{"target": `button "Sign in"`, "until": "Orders"}))
	site.ReceivedOne("GET /login")
	if !strings.Contains(told, "Clicked") || !strings.Contains(told, "/orders") || strings.Contains(told, shop.Password) {
		t.Errorf("the model should hear of the orders and not of the password:\n%s", h.Must("show", "last"))
	}
}
