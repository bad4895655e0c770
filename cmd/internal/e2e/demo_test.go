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

func TestTheDemoWithoutChromeSaysHowToGetIt(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "chrome")
	if out := NewHome(t).Run("demo", "--chrome", missing); out.Exit == 0 || !strings.Contains(out.Stderr, missing) {
		t.Errorf("got %+v", out)
	}
}
