package cortex

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
)

func files(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, e.Name())) // a folder has none
		all[e.Name()] = string(data)
	}
	return all
}

func edit(t *testing.T, dir, name string, change func([]byte) []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), change([]byte(files(t, dir)[name])), 0o600); err != nil {
		t.Fatal(err)
	}
}

// The sample is dated at the start of the fake clock.
func TestFormatOneIsReadAndWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := read(t, "testdata/v1")
		if s.Runs != 3 || s.Friction["no effect"] != 2 || s.Learned[1].After != "navigate" || s.Learned[1].Next[0].Tool != "fill_form" {
			t.Errorf("got %+v", s)
		}
		dir := t.TempDir()
		session(Options{Dir: dir}, func(w *Watcher) {
			for range 3 {
				calls(w, "navigate", "fill_form")
				w.Observe(Call{Tool: "click", PageType: "data_table"})
			}
		})
		if got := read(t, dir).Root; got != s.Root {
			t.Errorf("the same runs are now written as:\n%s", files(t, dir)["patterns.jsonl"])
		}
	})
}

func TestSeveralWorkbenchesWriteAtOnce(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 5 {
				teach(dir, 2, "type")
			}
		})
	}
	for range 20 {
		read(t, dir)
	}
	wg.Wait()
	if runs := read(t, dir).Runs; runs != 40 {
		t.Errorf("%d of 40 runs were kept", runs)
	}
}

func TestADamagedStoreIsReportedByReadAndSetAsideByOpen(t *testing.T) {
	for name, c := range map[string]struct {
		file   string
		change func([]byte) []byte
	}{
		"edited":    {"patterns.jsonl", func(b []byte) []byte { return bytes.Replace(b, []byte(`"time":"2`), []byte(`"time":"3`), 1) }},
		"torn":      {"patterns.jsonl", func(b []byte) []byte { return b[:len(b)-20] }},
		"extended":  {"patterns.jsonl", func(b []byte) []byte { return bytes.Repeat(b, 2) }},
		"emptied":   {"patterns.jsonl", func([]byte) []byte { return nil }},
		"head lost": {"tree-head.json", func([]byte) []byte { return []byte("{") }},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			teach(dir, 5, "type")
			edit(t, dir, c.file, c.change)
			damaged := files(t, dir)
			if _, err := Read(t.Context(), dir); err == nil || !cmp.Equal(damaged, files(t, dir)) {
				t.Errorf("Read should fail and change nothing: %v", err)
			}
			var warnings []string
			session(Options{Dir: dir, Warn: func(text string) { warnings = append(warnings, text) }}, func(w *Watcher) { calls(w, "navigate", "click") })
			aside, _ := filepath.Glob(filepath.Join(dir, "damaged-*"))
			if len(warnings) != 1 || len(aside) != 1 || !strings.Contains(warnings[0], aside[0]) || files(t, aside[0])[c.file] != damaged[c.file] {
				t.Fatalf("warnings %q, set aside %q", warnings, aside)
			}
			if runs := read(t, dir).Runs; runs != 1 {
				t.Errorf("the fresh store has %d runs", runs)
			}
			if err := Reset(t.Context(), dir); err != nil || !cmp.Equal(files(t, dir), map[string]string{"lock": ""}) {
				t.Errorf("Reset left %v: %v", files(t, dir), err)
			}
		})
	}
}

func TestAWriterThatDiedHalfWayLosesNothing(t *testing.T) {
	dir := t.TempDir()
	teach(dir, 1, "type")
	old := files(t, dir)["tree-head.json"]
	teach(dir, 1, "type")
	edit(t, dir, "tree-head.next", func([]byte) []byte { return []byte(files(t, dir)["tree-head.json"]) })
	edit(t, dir, "tree-head.json", func([]byte) []byte { return []byte(old) })
	teach(dir, 1, "type")
	if runs := read(t, dir).Runs; runs != 3 {
		t.Errorf("%d of 3 runs were kept", runs)
	}
}

func TestAStoreThatCannotBeUsedIsLeftAloneAndLearningGoesOn(t *testing.T) {
	newer := t.TempDir()
	teach(newer, 1, "click")
	edit(t, newer, "tree-head.json", func(b []byte) []byte { return bytes.Replace(b, []byte(`"v":1`), []byte(`"v":2`), 1) })
	before := files(t, newer)
	for _, dir := range []string{newer, filepath.Join(newer, "lock", "under-a-file")} {
		warned := false
		session(Options{Dir: dir, Warn: func(string) { warned = true }}, func(w *Watcher) {
			for range 5 {
				calls(w, "navigate", "type")
			}
			if got := calls(w, "navigate").Predictions[0].Tool; got != "type" {
				t.Errorf("it predicts %s", got)
			}
		})
		if !warned || !cmp.Equal(before, files(t, newer)) {
			t.Errorf("%s: warned %v, files %v", dir, warned, files(t, newer))
		}
	}
}
