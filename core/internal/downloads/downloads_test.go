package downloads

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestSafeName(t *testing.T) {
	for suggested, want := range map[string]string{
		"report.csv":                      "report.csv",
		"Übersicht 2.pdf":                 "Übersicht 2.pdf",
		"../../notes.txt":                 "_.._notes.txt",
		`C:\notes.txt`:                    "C__notes.txt",
		".profile":                        "profile",
		"-rf":                             "rf",
		"a\nb\x1b[2J.txt":                 "a_b_[2J.txt",
		"photo\u202egpj.exe":              "photo_gpj.exe",
		"NUL.txt":                         "_NUL.txt",
		"..":                              "download",
		"":                                "download",
		"end. ":                           "end",
		strings.Repeat("é", 300) + ".zip": strings.Repeat("é", 90) + ".zip",
	} {
		if got := safeName(suggested); got != want {
			t.Errorf("safeName(%q) = %q, want %q", suggested, got, want)
		}
	}
}

// save plays Chrome's part in a whole download.
func save(t *testing.T, m *Manager, tab, guid, name, content string) {
	t.Helper()
	send := func(method string, params map[string]any) {
		params["guid"] = guid
		data, _ := json.Marshal(params)
		m.Handle(cdp.Event{Method: method, Params: data}, func(string) (string, func(recordings.Event)) { return tab, nil })
	}
	send("Browser.downloadWillBegin", map[string]any{"suggestedFilename": name})
	if err := os.MkdirAll(cmp.Or(m.staging, m.Dir()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(cmp.Or(m.staging, m.Dir()), guid), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	send("Browser.downloadProgress", map[string]any{"state": "completed"})
	if err := m.Await(t.Context(), func(all []Download) bool { return all[len(all)-1].State == Completed }); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, opts Options) *Manager {
	t.Helper()
	m, err := New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAGivenFolderKeepsEveryFile(t *testing.T) {
	dir := t.TempDir()
	m := open(t, Options{Dir: dir, Hash: true})
	save(t, m, "t1", "g1", "data.tar.gz", "abc")
	save(t, m, "t2", "g2", "data.tar.gz", "other")

	lines := m.Report(t.Context(), "t1")
	want := `download d1 "data.tar.gz" completed, 3 bytes: ` + filepath.Join(dir, "data.tar.gz") +
		" sha256=ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if len(lines) != 1 || lines[0] != want {
		t.Errorf("report = %q, want %q", lines, want)
	}
	if again := m.Report(t.Context(), "t1"); again != nil {
		t.Errorf("reported twice: %q", again)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"data.tar.gz": "abc", "data (1).tar.gz": "other"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestATemporaryFolderIsRemoved(t *testing.T) {
	m := open(t, Options{Naming: "guid"})
	save(t, m, "t1", "g1", "a.txt", "a")
	if got := m.List(func(Download) bool { return true })[0].Path; got != filepath.Join(m.Dir(), "g1") {
		t.Errorf("path = %s, want the guid", got)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(m.Dir()); !os.IsNotExist(err) {
		t.Errorf("the folder is still there: %v", err)
	}
}

func TestUnknownNamingIsRefused(t *testing.T) {
	if _, err := New(Options{Naming: "uuid"}); err == nil || !strings.Contains(err.Error(), "suggested or guid") {
		t.Errorf("err = %v", err)
	}
}

func TestAStagedFileIsMovedToTheDownloadFolder(t *testing.T) {
	m := open(t, Options{})
	defer m.Close()
	m.Stage(t.TempDir())
	save(t, m, "t1", "g1", "a.txt", "abc")
	if got, err := os.ReadFile(filepath.Join(m.Dir(), "a.txt")); string(got) != "abc" {
		t.Errorf("got %q, %v", got, err)
	}
}
