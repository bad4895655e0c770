//go:build full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestTheDemoIsATourFromTheFirstCallToAReplay(t *testing.T) {
	t.Parallel()
	// So short a hold makes the agent ask again and again, as it does for a slow reader.
	human := NewHome(t).Human("demo", "--pace", "0", "--hold", "2s")
	human.Sees("scripted", "POST /api/items 500", "Tour 2/5", "Press  ]  to jump")
	human.Presses("]")
	human.Sees("Press  4  to see")
	human.Presses("4")
	human.Sees("Press  enter  to open")
	human.Presses(Enter)
	human.Sees("Found it", `{"name":"Soft tyres"}`, "Press  esc ")
	human.Presses(Escape)

	human.Sees("Tour 3/5", "Press  d  to deny", `click button "Delete" in row "Beta 12.00"`, "Beta looks like a test order")
	human.Denies("keep it")

	human.Sees("Tour 4/5", "Denied, so Beta stays", "Press  p ")
	human.Presses("p")
	human.Sees("Choose any line")
	human.Presses("/", "Sign out", Enter, "m")
	human.Sees("Type  make it yellow")
	human.Presses("make it yellow", Enter)
	human.Sees("resolve n1: Made it yellow", "Tour 5/5", "press  F ")
	human.Presses("F")
	human.Sees("Type a name")
	human.Presses("orders", Enter)
	human.Sees("Exported")
	human.Presses(Escape)
	human.Sees("Tour ✓", "Your flow passed. Now connect", "pitwall setup claude-code")
	if strings.Contains(human.Raw(), "/api/orders/2") {
		t.Error("the denied Delete was sent")
	}

	human.Presses("q")
	if code := human.SeesExit(); code != 0 {
		t.Errorf("the demo exited %d", code)
	}
	human.Sees("pitwall view", "pitwall setup claude-code")
}

func TestTheDemoReplays(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	home.Must("demo")
	home.exits(t, 0, "replay last --yes", "Same")
	home.exits(t, 0, "replay last last last last --yes --parallel 4", "4 same")
	home.exits(t, 1, "replay last --yes --from 4", "may need a sign-in")
	other := OpenShop(t)
	other.Reset(shop.Variation{Restyled: true})
	home.exits(t, 0, "replay last --yes --base-url "+other.URL, "Same")
	other.Reset(shop.Variation{Fail: "DELETE /api/orders"})
	home.exits(t, 1, "replay last --yes --base-url "+other.URL, "DELETE /api/orders/2 200 500")
}

func TestTheDemoWithoutATerminalPrintsItsTimeline(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	out := home.Must("demo")
	if missing := absent(out, []string{
		"scripted", `click button "Sign in"`, `alert "Could not save"`, "/api/items 500", "TypeError",
		`button "Delete" in row "Beta 12.00"`, "approved", "/api/orders/2 200", "resolve n1: Made it yellow",
		"request: DELETE /api/orders/* 200", "pitwall replay",
	}); len(missing) > 0 || strings.Contains(out, shop.Password) {
		t.Errorf("want %q and no password in:\n%s", missing, out)
	}

	kept, err := recordings.List(filepath.Join(home.Dir, "recordings"))
	if err != nil || len(kept) != 2 {
		t.Fatalf("want the run and its replay, got %v, %v", kept, err)
	}
	log, err := os.ReadFile(filepath.Join(kept[1].Path, "events.jsonl"))
	if missing := absent(string(log), []string{`"scripted":true`, `"shop":"http://127.0.0.1:`}); err != nil || len(missing) > 0 {
		t.Errorf("the recording lacks %q (%v)", missing, err)
	}
	if _, err := os.Stat(filepath.Join(home.Dir, "cortex")); err == nil {
		t.Error("the demo taught the user's own Cortex")
	}
}
