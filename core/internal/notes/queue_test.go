package notes

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

var (
	claude = Reader{Name: "claude", Kind: Model}
	codex  = Reader{Name: "codex", Kind: Model}
	shell  = Reader{Name: "shell", Kind: Script}
)

func open(t *testing.T, dir string) *Queue {
	return Open(Config{Dir: dir, Changed: func() {}, Warn: func(err error) { t.Error(err) }})
}

func add(t *testing.T, q *Queue, n Note) {
	t.Helper()
	if _, err := q.Add(n, []byte("picture")); err != nil {
		t.Fatal(err)
	}
}

func are(t *testing.T, notes []Note, want string) {
	t.Helper()
	var got []string
	for _, n := range notes {
		got = append(got, n.ID+" "+string(n.State))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANoteGoesToOneAgentAtATime(t *testing.T) {
	t.Parallel()
	q := open(t, "")
	add(t, q, Note{})
	add(t, q, Note{Near: "codex"})
	add(t, q, Note{Note: recordings.Note{To: "codex"}})

	are(t, q.TakeUnasked(shell, 9), "")
	are(t, q.TakeUnasked(Reader{Name: "test", Kind: Program}, 9), "")
	are(t, q.TakeUnasked(claude, 9), "n1 delivered")
	are(t, q.Take(t.Context(), shell, 9), "n2 delivered")
	are(t, q.TakeUnasked(codex, 9), "n3 delivered")
	if _, err := q.Resolve("n1", codex, ""); err == nil {
		t.Error("codex resolved claude's note")
	}
	q.Leave("codex")
	are(t, q.TakeUnasked(claude, 9), "n3 delivered")
}

func TestAnEditIsNotResolvedUnseen(t *testing.T) {
	t.Parallel()
	q := open(t, "")
	add(t, q, Note{})
	q.TakeUnasked(claude, 9)
	if _, err := q.Edit("n1", "red, not bold"); err != nil {
		t.Fatal(err)
	}
	if _, err := q.Resolve("n1", claude, "It is bold"); err == nil || !strings.Contains(err.Error(), "red, not bold") {
		t.Errorf("resolving gave %v", err)
	}
	are(t, q.All(), "n1 waiting")
	if _, err := q.Resolve("n1", claude, "It is red"); err != nil {
		t.Error(err)
	}
}

func TestANoteIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	q := open(t, "")
	add(t, q, Note{Note: recordings.Note{To: "codex"}})
	add(t, q, Note{})
	if count := q.Announce(t.Context(), "claude"); count != 1 {
		t.Errorf("%d notes were announced", count)
	}
	add(t, q, Note{Near: "claude-2"})
	if count := q.Announce(t.Context(), "claude"); count != 1 {
		t.Errorf("%d notes were announced after one more", count)
	}
}

func TestTheQueueOutlastsARestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	q := open(t, dir)
	for range 3 {
		add(t, q, Note{})
	}
	q.Take(t.Context(), claude, 2)
	if _, err := q.Resolve("#1", claude, "done"); err != nil {
		t.Fatal(err)
	}
	if _, err := q.Withdraw("3"); err != nil {
		t.Fatal(err)
	}

	q = open(t, dir)
	add(t, q, Note{})
	are(t, q.All(), "n1 resolved, n2 waiting, n4 waiting")
	if picture := q.Picture(q.All()[1]); string(picture) != "picture" {
		t.Errorf("the picture is %q", picture)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	are(t, q.Take(cancelled, claude, 9), "")
}

func TestFormat1Opens(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "format1"))); err != nil {
		t.Fatal(err)
	}
	all := open(t, dir).All()
	are(t, all, "n7 waiting")
	for _, want := range []string{"Note n7 from the human: make it bold", `The human picked text "1500 NOK"`, "source: src/Total.jsx:6:7", "components: Total"} {
		if !strings.Contains(all[0].Words(), want) {
			t.Errorf("%q is not in:\n%s", want, all[0].Words())
		}
	}
}

func TestAFileThatCannotBeReadIsKept(t *testing.T) {
	t.Parallel()
	for _, content := range []string{`{"version":1,"notes":[{"id"`, `{"version":2,"notes":[]}`} {
		dir := t.TempDir()
		if err := os.WriteFile(store(dir).file(), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		var warning error
		add(t, Open(Config{Dir: dir, Changed: func() {}, Warn: func(err error) { warning = err }}), Note{})
		aside, _ := filepath.Glob(store(dir).file() + ".*")
		if len(aside) != 1 || warning == nil || !strings.Contains(warning.Error(), aside[0]) {
			t.Errorf("%s went to %v, with the warning %v", content, aside, warning)
		}
	}
}
