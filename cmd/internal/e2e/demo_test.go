package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestTheDemoWithoutATerminalPrintsItsTimeline(t *testing.T) {
	home := NewHome(t)
	out := home.Must("demo")
	if missing := absent(out, []string{
		"scripted", `click button "Sign in"`, `alert "Could not save"`, "/api/items 500", "TypeError",
		`button "Delete" in row "Beta 12.00"`, "approved", "/api/orders/2 200", "picked", "inspect_element", "pitwall replay",
	}); len(missing) > 0 || strings.Contains(out, shop.Password) {
		t.Errorf("want %q and no password in:\n%s", missing, out)
	}

	kept, err := recordings.List(filepath.Join(home.Dir, "recordings"))
	if err != nil || len(kept) != 1 {
		t.Fatalf("want one recording, got %v, %v", kept, err)
	}
	log, err := os.ReadFile(filepath.Join(kept[0].Path, "events.jsonl"))
	if missing := absent(string(log), []string{`"scripted":true`, `"shop":"http://127.0.0.1:`}); err != nil || len(missing) > 0 {
		t.Errorf("the recording lacks %q (%v)", missing, err)
	}
	if _, err := os.Stat(filepath.Join(home.Dir, "cortex")); err == nil {
		t.Error("the demo taught the user's own Cortex")
	}
}

func TestTheDemoStopsAtItsDeleteAndAsksForAPick(t *testing.T) {
	// So short a hold makes the agent ask again and again, as it does for a slow reader.
	human := NewHome(t).Human("demo", "--pace", "0", "--hold", "2s")
	human.Sees("scripted", "POST /api/items 500", `click button "Delete" in row "Beta 12.00"`, "Beta looks like a test order")
	human.Denies("keep it")

	human.Sees("What should I look at next?")
	human.Decides("/", "Sign out", Enter, Enter)
	human.Sees(`inspect_element link "Sign out"`, "Done.")
	if strings.Contains(human.Raw(), "/api/orders/2") {
		t.Error("the denied Delete was sent")
	}

	human.Presses("q", "y")
	if code := human.SeesExit(); code != 0 {
		t.Errorf("the demo exited %d", code)
	}
	human.Sees("pitwall view")
}

func TestTheDemoWithoutChromeSaysHowToGetIt(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "chrome")
	if out := NewHome(t).Run("demo", "--chrome", missing); out.Exit == 0 || !strings.Contains(out.Stderr, missing) {
		t.Errorf("got %+v", out)
	}
}
