//go:build full

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

// interruptedCalls are wrapped calls that must not be run again, or at all.
func interruptedCalls(t *testing.T, human *watcher) {
	const name = "interrupted"
	h := *human.home
	h.t = t
	var wiped atomic.Bool
	move := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/wiped":
			wiped.Store(true)
		case "/move":
			w.Header().Set("Cache-Control", "no-store")
			select {
			case <-move:
			case <-r.Context().Done():
			}
		}
		http.ServeFile(w, r, "testdata/foreign/interrupted.html")
	}))
	t.Cleanup(site.Close)
	human.does(t, recordings.Command{Op: recordings.OpAddRule, Text: "ask name:Wipe"})
	defer human.does(t, recordings.Command{Op: recordings.OpRemoveRule, Text: "ask name:Wipe"})
	agent := h.agentOf([]string{"wrap", "--agent", name, "--", "node", NPM(t, "@playwright/mcp/cli.js"), "--timeout-settle", "0"})
	logs := func(step string) {
		t.Helper()
		Eventually(t, step, func() bool { return slices.Contains(inferred(recordings.Steps(human.eventsOf(name))), step) })
	}
	agent.Calls("browser_navigate", Args{"url": site.URL})

	outside := filepath.Join(t.TempDir(), "outside.txt")
	if err := os.WriteFile(outside, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	agent.Calls("browser_click", Args{"target": "#photo"})
	agent.Begins("browser_file_upload", Args{"paths": []string{outside}}).FailsWith("forbidden", "outside the upload folders")
	agent.Calls("browser_file_upload", Args{"paths": []string{filepath.Join(h.WorkDir, "widgets.html")}})
	logs(`file_upload button "Photo"`)

	call := agent.Begins("browser_click", Args{"target": "#wipe"})
	human.card(t, name, "Wipe")
	call.Abandon()
	logs(`click button "Wipe" cancelled`)

	call = agent.Begins("browser_click", Args{"target": "#wipe"})
	logs(`click button "Wipe" held`)
	move <- struct{}{}
	call.FailsWith("not_confirmed", "The page changed")

	// The card lapses as the next page begins, and Playwright MCP does not wait for a target.
	agent.Calls("browser_wait_for", Args{"text": "Note"})
	call = agent.Begins("browser_type", Args{"target": "#note", "text": "gone", "submit": true})
	logs(`press_key textbox "Note" held`)
	human.does(t, recordings.Command{Op: recordings.OpApprove, Hold: human.card(t, name, "Wipe").ID})
	call.FailsWith("held", "has already run", `Typed into textbox "Note"`)
	if wiped.Load() {
		t.Error("the form was sent")
	}
}
