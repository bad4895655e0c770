//go:build full || interop

package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// newUser is NewHome for other people's programs: with an empty home folder, none
// of the developer's settings or keys, and a proxy that keeps them on loopback.
func newUser(t *testing.T) *Home {
	t.Helper()
	deadEnd := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Logf("kept a request from reaching %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(deadEnd.Close)
	home, h := t.TempDir(), NewHome(t)
	h.Env = slices.DeleteFunc(h.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "PITWALL_") && !slices.Contains([]string{"PATH", "TMPDIR", "CHROME_PATH", "TERM"}, name)
	})
	h.Env = append(h.Env, "HOME="+home, "HTTP_PROXY="+deadEnd.URL, "HTTPS_PROXY="+deadEnd.URL, "NO_PROXY=127.0.0.1,localhost", "DO_NOT_TRACK=1")
	return h
}

func (h *Home) getenv(name string) string {
	for _, entry := range slices.Backward(h.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// writes makes a file in the user's home folder.
func (h *Home) writes(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.getenv("HOME"), name)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		h.t.Fatal(err)
	}
}

// program prepares something other than the pitwall under test.
func (h *Home) program(path string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.t.Context(), 4*Patience)
	h.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = h.Env, h.WorkDir, 5*time.Second
	return cmd
}

// prints runs cmd, which must succeed and print every one of texts.
func prints(t *testing.T, cmd *exec.Cmd, texts ...string) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if missing := absent(string(out), texts); err != nil || len(missing) > 0 {
		t.Fatalf("%v: want %q, got %v:\n%s", cmd.Args, missing, err, out)
	}
}
