//go:build full

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/recordings"
)

// viteApp is a copy of one of the apps in testdata/vite, which is being served.
type viteApp struct {
	Development string `json:"development"`
	Built       string `json:"built"`
	folder      string
}

func serveVite(t *testing.T, name string) viteApp {
	t.Helper()
	app := viteApp{folder: filepath.Join(t.TempDir(), name)}
	cmd := exec.CommandContext(t.Context(), "node", "serve.js", name, app.folder)
	cmd.Dir = filepath.Join("testdata", "vite")
	cmd.Stderr = t.Output()
	addresses, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	if err := json.NewDecoder(addresses).Decode(&app); err != nil {
		t.Fatalf("Vite did not start (%v): run `make test-packages`", err)
	}
	return app
}

// isTold repeats a call until its reply has all of texts. On a busy machine a map
// can take longer than a reply waits for it.
func isTold(t *testing.T, agent *Agent, tool string, args Args, texts ...string) Reply {
	t.Helper()
	var reply Reply
	for range 10 {
		reply = agent.Calls(tool, args)
		if strings.Contains(reply.Text, texts[0]) {
			break
		}
	}
	return reply.Has(texts...)
}

// steerer gives the human's commands without a screen.
func (h *Home) steerer() func(recordings.Command) {
	h.Status()
	info, err := discovery.Place{State: h.Dir, Name: "default"}.Read()
	if err != nil {
		h.t.Fatal(err)
	}
	client, err := link.Dial(h.t.Context(), info.Socket, link.Hello{Role: link.RoleViewer})
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(client.Close)
	return func(c recordings.Command) {
		if _, err := client.Do(h.t.Context(), c); err != nil {
			h.t.Errorf("%s: %v", c.Op, err)
		}
	}
}

func TestANoteFollowsAHotUpdate(t *testing.T) {
	t.Parallel()
	app := serveVite(t, "react")
	h := NewHome(t)
	h.Must("open", app.Development)
	human := h.steerer()
	watcher := h.Human()
	watcher.Presses("p")
	watcher.Sees("Apply coupon")
	human(recordings.Command{Op: recordings.OpPick, Target: "#total", Text: "make it bold"})

	edited := "export function Total() {\n  return <h2><span id=\"total\">1600 NOK</span></h2>;\n}\n"
	if err := os.WriteFile(filepath.Join(app.folder, "src", "Total.jsx"), []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	watcher.Presses("7")
	watcher.Sees("1600 NOK")
	h.Agent().Calls("notes", nil).Has("make it bold", `"1600 NOK"`, "found again", "source: src/Total.jsx:2:14")
}

func TestViteAppsNameTheirSources(t *testing.T) {
	t.Parallel()
	const components = "components: Total < Cart < App\n"
	const props = `props: <Total amount=1500 currency="NOK"> <Cart owner="Ada"`
	react := []string{"source: src/Total.jsx:6:7\n", components, props, "(src/Total.module.css:5)"}
	reactBuilt := []string{"source: src/Total.jsx:6:7\n", components, props}
	vueBuilt := []string{"source: src/Total.vue:7:5\n", components, props}
	h := NewHome(t)
	agent := h.Agent()
	agent.Calls("virtual_desk", nil)
	human := h.steerer()
	for name, want := range map[string]struct{ development, built []string }{
		"react":   {development: react, built: reactBuilt},
		"react18": {development: react, built: reactBuilt},
		"vue":     {development: append(vueBuilt, "(src/Total.vue:12)"), built: vueBuilt},
		"svelte": {
			development: []string{"source: src/Total.svelte:6:3\n", components, "(src/Total.svelte:10)"},
			built:       []string{"source: src/Total.svelte:6:3\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			app := serveVite(t, name)
			for url, texts := range map[string][]string{app.Development: want.development, app.Built: want.built} {
				agent.Calls("navigate", Args{"url": url})
				agent.Calls("wait_for", Args{"text": "1500", "timeout": 45_000}) // Vite compiles on the first request
				isTold(t, agent, "click", Args{"target": "button"}, "(src/coupon.js:3", "TypeError")
				isTold(t, agent, "inspect_element", Args{"target": "#total"}, texts...).Lacks("tok-4f9a1c7e2b")
				human(recordings.Command{Op: recordings.OpPick, Quote: "1500 NOK"})
				agent.Calls("notes", nil).Has(texts...).Lacks("tok-4f9a1c7e2b")
			}
		})
	}
}
