package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/cmd/internal/e2e"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// With -v, this prints the figures in docs/plans.md.
func TestSignInAndSaveTakeOnePlan(t *testing.T) {
	t.Parallel()
	home, site := e2e.NewHome(t), e2e.OpenShop(t)
	home.Serve()
	steps := []e2e.Args{
		{"tool": "navigate", "args": e2e.Args{"url": site.URL + "/login"}},
		{"tool": "fill_form", "args": e2e.Args{"fields": []e2e.Args{
			{"target": `textbox "Email"`, "value": shop.Email}, {"target": `textbox "Password"`, "value": shop.Password},
		}}},
		{"tool": "click", "args": e2e.Args{"target": `button "Sign in"`}},
		{"tool": "type", "args": e2e.Args{"target": `textbox "Title"`, "text": "Wet tyres"}},
		{"tool": "click", "args": e2e.Args{"target": `button "Save"`}},
	}
	agent, apart := home.HTTPAgent("steps"), 0
	for _, step := range steps {
		apart += utf8.RuneCountInString(agent.Calls(step["tool"].(string), step["args"]).Text)
	}
	agent.Calls("navigate", e2e.Args{"url": site.URL + "/logout"})
	site.Reset(shop.Variation{})

	reply := home.HTTPAgent("plan").Calls("run_plan", e2e.Args{"steps": steps})
	reply.Has("POST /api/items 500", `alert "Could not save"`, "console error", `heading "Orders"`).Lacks(shop.Password)
	site.ReceivedOne("POST /api/items")
	together := utf8.RuneCountInString(reply.Text)
	t.Logf("%d calls and %d characters, or 1 call and %d:\n%s", len(steps), apart, together, reply.Text)
	if together >= apart {
		t.Errorf("the plan's reply has %d characters, and the steps' %d", together, apart)
	}
}

func TestAPlanFromTheShellTeachesCortex(t *testing.T) {
	t.Parallel()
	home, site := e2e.NewHome(t), e2e.OpenShop(t)
	says := func(want string, args ...string) {
		t.Helper()
		if got := home.Must(args...); !strings.Contains(got, want) {
			t.Errorf("pitwall %v should print %q:\n%s", args, want, got)
		}
	}
	says("OK", "cortex", "verify")
	home.Serve()
	plan, _ := json.Marshal(e2e.Args{"steps": []e2e.Args{
		{"tool": "navigate", "args": e2e.Args{"url": site.URL + "/login"}},
		{"tool": "hover", "args": e2e.Args{"target": `button "Sign in"`}},
	}})
	for range 3 {
		says("2 Hovering", "call", "run_plan", string(plan))
	}
	home.Must("stop")
	says("hover 0.86", "cortex", "show")
	says("entries (3)", "cortex", "verify")

	if err := os.WriteFile(filepath.Join(home.Dir, "cortex", "patterns.jsonl"), []byte("{}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if out := home.Run("cortex", "verify"); out.Exit != 1 || !strings.Contains(out.Stderr, "damaged") {
			t.Errorf("verify took a damaged store: %+v", out)
		}
	}
	home.Must("cortex", "reset")
	says("Runs learned: 0", "cortex", "show")
}
