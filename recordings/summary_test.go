package recordings

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

func mustWrite(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// hideReplies spoils a log's replies, up to its last line, so that only a summary knows of them.
func hideReplies(t *testing.T, folder string) {
	t.Helper()
	path := filepath.Join(folder, eventsFile)
	log := must(os.ReadFile(path))
	start := len(log) - 2*checkedBytes
	copy(log, bytes.ReplaceAll(log[:start], []byte(`"kind":"reply"`), []byte(`"kind":"other"`)))
	mustWrite(t, path, log)
}

func TestAnOlderRecordingIsReadOnceAndListsTheSameFromItsSummary(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	folder := filepath.Join(dir, "tour")
	if err := os.CopyFS(folder, os.DirFS("testdata/tour")); err != nil {
		t.Fatal(err)
	}
	whole := must(os.ReadFile(filepath.Join(folder, eventsFile)))
	want := must(List(dir))[0]
	if want.Calls != total(open(t, folder).Steps()).Calls {
		t.Fatalf("%+v", want)
	}
	check := func(when string) {
		t.Helper()
		if got := must(List(dir))[0]; got != want {
			t.Errorf("%s: got %+v, want %+v", when, got, want)
		}
	}
	for _, unusable := range []string{`{"v":1,"log_si`, `{"v":2,"calls":1}`, `{"v":1,"log_size":70000,"log_end":7,"calls":1}`} {
		mustWrite(t, filepath.Join(folder, disk.SummaryFile), []byte(unusable))
		check(unusable)
	}
	hideReplies(t, folder)
	check("from its own summary")
	mustWrite(t, filepath.Join(folder, disk.SummaryFile), must(os.ReadFile("testdata/tour-summary1.json")))
	check("from a summary of version 1")

	mustWrite(t, filepath.Join(folder, eventsFile), whole[:len(whole)/2])
	if got := must(List(dir))[0]; !got.CutShort || got.Calls == 0 || got.Calls >= want.Calls {
		t.Errorf("cut in half, it is %+v", got)
	}
}

func TestAWriterKeepsItsSummaryCurrentAndFreeOfSecrets(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := newRun(dir, "http://a.test", Run{})
	for range 100 {
		r.call("view_page", `{}`, Reply{URL: "/" + token, Text: strings.Repeat("word ", 200)})
		r.Flush("")
	}
	saved := savedSummary(r.folder)
	if live := must(List(dir))[0]; live.Calls != 100 || saved.Calls == 0 || !strings.Contains(saved.URL, token) {
		t.Fatalf("listed %+v from %+v", live, saved)
	}
	r.Redactor().Text("token=" + token)
	r.Close()
	hideReplies(t, r.folder)
	if got := must(List(dir))[0]; got.Calls != 100 || got.CutShort || got.URL != "http://a.test/{{secret:TOKEN}}" {
		t.Errorf("%+v", got)
	}
	if err := Remove(r.folder); err != nil {
		t.Error(err)
	}
}

func TestOnlyAReplaysOwnErrorListsItAsDiverged(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		replayOf, agent, level string
		want                   bool
	}{
		{"earlier", "agent", "error", true},
		{"earlier", "agent", "warning", false},
		{"earlier", "", "error", false},
		{"", "agent", "error", false},
	} {
		dir := t.TempDir()
		r := newRun(dir, "http://a.test", Run{ReplayOf: c.replayOf})
		r.call("click", `{}`, Reply{})
		r.Append(Event{Kind: KindNotice, Agent: c.agent, Notice: &Notice{Level: c.level, Text: "It went otherwise"}})
		r.Close()
		if got := must(List(dir))[0]; got.Diverged != c.want {
			t.Errorf("%+v is listed as %+v", c, got)
		}
	}
}
