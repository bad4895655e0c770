package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

// record writes a real recording into dir, and returns its folder.
func record(t *testing.T, dir string, hour int, story func(*script)) string {
	log := rec.NewLog(dir)
	s := &script{emit: log.Append}
	s.put = func(data []byte) rec.BlobID { return log.Put(s.agent, data) }
	story(s)
	folder := log.Recordings()[0]
	s.event(rec.Event{Kind: rec.KindEnd})
	if err := log.Close(); err != nil {
		t.Fatal(err)
	}
	// The log stamps events with the real time, which a golden screen cannot have.
	path := filepath.Join(folder, "events.jsonl")
	events, err := os.ReadFile(path)
	if err == nil {
		stamp := fmt.Appendf(nil, `"time":"2026-03-08T%02d:00:00Z"`, hour)
		err = os.WriteFile(path, regexp.MustCompile(`"time":"[^"]*"`).ReplaceAll(events, stamp), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func failing(s *script) { s.shop(500) }

func viewing(t *testing.T, width, height int, folder string, options ...func(*Config)) *user {
	r, err := rec.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return start(t, width, height, append(options, func(c *Config) {
		c.Feed, c.Steerer, c.Name, c.RecordingsDir = r, nil, "yesterday", filepath.Dir(folder)
	})...)
}

func TestOpenARecordingAndComeBackToAWaitingCall(t *testing.T) {
	dir := t.TempDir()
	record(t, dir, 9, failing)
	u := start(t, 80, 24, func(c *Config) { c.RecordingsDir = dir })
	u.sees("opens the last run: claude-code")
	u.presses("o")
	u.types("nothing like it")
	u.presses("enter")
	u.sees("no recording matches")
	u.presses("ctrl+u enter 2")
	u.sees("VIEWING", "▸ 1 ✓ navigate", `textbox "Email"`)

	u.shop(200)
	u.deleteBeta()
	u.waits(time.Second)
	u.sees("A live call is waiting")
	u.presses("a esc esc a")
	u.sent()
	u.sees("claude-code wants to")
}

func TestPlay(t *testing.T) {
	u := start(t, 80, 24, func(c *Config) { c.Steerer = nil })
	u.join(agent)
	for range 4 {
		u.begin("view_page", `{}`, "")
		u.reply(rec.Reply{})
		u.now = u.now.Add(4 * time.Second)
	}
	u.presses("space")
	u.waits(4 * time.Second)
	u.sees("PLAYING 1×", "▸ 1 ")
	u.waits(time.Second)
	u.sees("▸ 2 ")
	u.presses("+ +")
	u.waits(1200 * time.Millisecond)
	u.sees("PLAYING 4×", "▸ 3 ")
	u.waits(time.Minute)
	u.sees("VIEWING", "▸ 4 ")
}

func TestCompareOpensAtTheFirstDifference(t *testing.T) {
	dir := t.TempDir()
	record(t, dir, 9, func(s *script) { s.shop(200) })
	folder := record(t, dir, 11, func(s *script) { s.shop(500); s.deleteBeta() })
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		u := viewing(t, size[0], size[1], folder)
		u.presses("c enter")
		u.sees("step 6: POST /api/items 200 → 500", "▸  6 ✓")
		u.golden("compare")
		u.presses("]")
		u.sees("▸    –")
	}
}

func TestExportWritesOnceAndSaysWhatItCannotVouchFor(t *testing.T) {
	u := viewing(t, 100, 30, record(t, t.TempDir(), 9, failing))
	t.Chdir(t.TempDir())
	export := func(keys string) {
		u.presses("x 1 ctrl+u")
		u.types("run.html")
		u.presses(keys)
	}
	export("enter")
	u.sees("Wrote ", "Redacted: {{secret:PASSWORD}}", "Cannot vouch for: pictures")
	first, err := os.ReadFile("run.html")
	if err != nil || !strings.Contains(string(first), "Could not save") {
		t.Fatalf("the report: %v, %.200s", err, first)
	}
	u.presses("esc")
	export("down enter")
	u.sees("there is already a file")
	if second, _ := os.ReadFile("run.html"); string(second) != string(first) {
		t.Error("the file was replaced")
	}
	if err := os.Remove("run.html"); err != nil {
		t.Fatal(err)
	}
	export("down enter")
	u.sees("Left out: pictures")
}

func TestRerunNamesRiskyStepsFirst(t *testing.T) {
	folder := record(t, t.TempDir(), 9, func(s *script) {
		s.shop(500)
		s.deleteBeta()
		s.decide(1, "approved", "")
		s.reply(rec.Reply{Text: "Clicked"})
	})
	var ranTo int
	var outcome error
	u := viewing(t, 80, 24, folder, func(c *Config) {
		c.Rerun = func(_ context.Context, path string, step int) error {
			if ranTo = step; path != folder {
				t.Errorf("rerun of %s, want %s", path, folder)
			}
			return outcome
		}
	})
	u.presses("G R")
	u.sees("Rerun 7 steps?", `step 7: click button "Delete"`, "127.0.0.1:8000")
	if u.presses("n"); ranTo != 0 {
		t.Fatal("it ran without a yes")
	}
	u.presses("g l l R y")
	u.sees("The browser is at step 4.")
	outcome = errors.New("step 3: the element is gone")
	u.presses("R y")
	u.sees("The rerun stopped", outcome.Error())
}

func TestMarkedCallsAndLinesAreSavedAsAFlow(t *testing.T) {
	u := viewing(t, 140, 40, record(t, t.TempDir(), 9, failing))
	t.Chdir(t.TempDir())
	u.presses("g j j j X")
	u.sees("left out fill_form")
	u.presses("G 3 j j j E")
	u.sees(`◆ - [e5] link "Draft"`)
	u.presses("2 /")
	u.types("beta")
	u.presses("enter g j E")
	u.sees("will expect this line")
	u.presses("F")
	u.sees("1 call left out, 2 lines added")
	u.types("save")
	u.presses("enter")
	u.sees("Wrote ")
	saved, err := os.ReadFile(".pitwall/flows/save.flow.yaml")
	if err != nil || strings.Contains(string(saved), "fill_form") {
		t.Fatalf("%v\n%s", err, saved)
	}
	for _, want := range []string{"name: save", `click: button "Sign in"`, `no_element: link "Draft"`, `element: button "Delete"`} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("the flow lacks %s:\n%s", want, saved)
		}
	}
}
