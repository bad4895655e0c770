package profile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func files(root string) (names []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			names = append(names, path)
		}
		return nil
	})
	return names
}

func TestCopyTakesSignInsOnly(t *testing.T) {
	source, target := filepath.Join(t.TempDir(), "Profile 1"), t.TempDir()
	want := []string{"Cookies", "Cookies-journal", "Local Storage/leveldb/000003.log", "Network/Cookies", "Preferences", "WebStorage/1/IndexedDB/db"}
	for _, name := range append([]string{"Cache/x", "History", "Login Data", "Local Storage/leveldb/LOCK", "WebStorage/1/CacheStorage/x"}, want...) {
		write(t, filepath.Join(source, name), "x")
	}
	write(t, filepath.Join(source, "../Local State"), `{"os_crypt":{"encrypted_key":"k"},"other":1}`)
	if err := Copy(source, target); err != nil {
		t.Fatal(err)
	}
	if got := files(filepath.Join(target, "Default")); !slices.Equal(got, want) {
		t.Errorf("copied %q, want %q", got, want)
	}
	if state, _ := os.ReadFile(filepath.Join(target, "Local State")); string(state) != `{"os_crypt":{"encrypted_key":"k"}}` {
		t.Errorf("Local State is %s", state)
	}
}

func TestSnapshotStartsOverWhenAWriteFallsBetweenTwoFiles(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	commit := func(text string) {
		write(t, filepath.Join(from, "db"), text)
		write(t, filepath.Join(from, "db-wal"), text)
	}
	commit("old")
	err := snapshot(from, to, func(name string) bool {
		if name == "db-wal" {
			commit("new")
		}
		return true
	})
	db, _ := os.ReadFile(filepath.Join(to, "db"))
	wal, _ := os.ReadFile(filepath.Join(to, "db-wal"))
	if err != nil || string(db) != "new" || string(wal) != "new" {
		t.Errorf("got %q and %q, %v", db, wal, err)
	}
}

func TestOnlyLeftoversOfACrashAreSwept(t *testing.T) {
	parent := t.TempDir()
	start := func() *Dir {
		d, err := Temporary(parent)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = d.Release() })
		return d
	}
	live, crashed := start(), start()
	_ = crashed.lock.Close()
	foreign := filepath.Join(parent, tempPrefix+"notes")
	write(t, filepath.Join(foreign, "file"), "mine")
	start()
	for path, want := range map[string]bool{live.Path: true, foreign: true, crashed.Path: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestLockOfACrashedChromeDoesNotCount(t *testing.T) {
	dir := t.TempDir()
	host, _ := os.Hostname()
	_ = os.Symlink(fmt.Sprintf("%s-%d", host, os.Getpid()), filepath.Join(dir, "SingletonLock"))
	if got := holder(dir); !strings.HasPrefix(got, fmt.Sprint("process ", os.Getpid())) {
		t.Errorf("the holder is %q", got)
	}
	_ = os.Symlink(filepath.Join(dir, "gone"), filepath.Join(dir, "SingletonSocket"))
	if got := holder(dir); got != "" {
		t.Errorf("with its socket gone the holder is %q", got)
	}
}

func TestVersion1MarkerIsRead(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, keptMarker), `{"version":1,"source":"/data/Default","made":"2026-01-02T03:04:05Z"}`)
	if got := KeptAt(dir); got.Unix() != 1767323045 {
		t.Errorf("made at %v", got)
	}
	write(t, filepath.Join(dir, keptMarker), `{"version":2,"made":"2026-01-02T03:04:05Z"}`)
	if !KeptAt(dir).IsZero() {
		t.Error("a copy in a later format would be used")
	}
}
