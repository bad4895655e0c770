package core_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestCortexHintsLearnsAndStoresNothingFromThePage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	url := testkit.Serve(t).Page("/zebra", `<title>Zebra</title><h1>Zebra bank</h1>
		<label>Zebra name <input id=zebra></label><label>Key <input type=password></label><button>Enter</button>`)
	w := testkit.Open(t, core.Options{CortexDir: dir, FrictionLog: true, PauseOnFriction: true, Hold: time.Millisecond, Rules: []string{"deny tool=hover"}})
	typing := testkit.Args{"target": "#zebra", "text": "zebra"}

	replay := testkit.Connect(t, w, core.AgentOptions{Name: "replay", Via: "replay"})
	replay.Navigate(url).Lacks("Cortex")
	replay.Must("type", typing)

	agent := testkit.Connect(t, w, core.AgentOptions{})
	agent.Navigate(url).Has("\nCortex (login): next → fill_form (P=0.92), click (P=0.08)")
	agent.View().Lacks("Cortex")
	agent.Must("run_plan", testkit.Args{"steps": []testkit.Args{{"tool": "type", "args": typing}}})
	agent.Fails("denied", "hover", `{"target":"#zebra"}`)

	agent.Fails("ambiguous", "click", `{"target":"input"}`).Lacks("Cortex")
	agent.Fails("ambiguous", "click", `{"selector":"input","why":"again"}`).Has("Cortex (repeated failure): ")
	agent.Fails("held", "view_page", nil).Has("paused")

	events, err := w.Control().Events(t.Context(), 0)
	if err != nil || !slices.ContainsFunc(events, func(e recordings.Event) bool {
		return e.Cortex != nil && e.Cortex.PageType == "login" && len(e.Cortex.Signals) > 0 && e.Cortex.Friction == "repeated failure"
	}) {
		t.Errorf("no event marks the friction: %v", err)
	}

	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	var stored []string
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, name := range names {
		data, _ := os.ReadFile(name)
		stored = append(stored, filepath.Base(name)+" "+strings.TrimSpace(string(data)))
	}
	got := regexp.MustCompile(`[0-9a-f]{64}|\d{4}-[-\dT:]+Z`).ReplaceAllString(strings.Join(stored, "\n"), "…")
	want := `friction.json {"v":1,"counts":{"repeated failure":1}}` + "\nlock \n" +
		`patterns.jsonl {"v":1,"time":"…","pages":["login","login","login"],"tools":["navigate","view_page","type"],"hash":"…"}` + "\n" +
		`tree-head.json {"v":1,"size":1,"root":"…"}`
	if got != want {
		t.Errorf("the whole store is:\n%s\nwant:\n%s", got, want)
	}
}
