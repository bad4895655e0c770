package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProfilesAreListedKeptAndForgotten(t *testing.T) {
	t.Parallel()
	home, data := NewHome(t), t.TempDir()
	home.Env = append(home.Env, "PITWALL_USER_DATA_DIR="+data)
	expect := func(exit int, want string, args ...string) {
		t.Helper()
		if out := home.Run(append([]string{"profiles"}, args...)...); out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, want) {
			t.Errorf("profiles %v: got %+v, want exit %d and %q", args, out, exit, want)
		}
	}
	expect(0, "No browser profiles")
	expect(0, "[]", "--json")

	_ = os.Mkdir(filepath.Join(data, "Profile 1"), 0o700)
	_ = os.WriteFile(filepath.Join(data, "Local State"), []byte(`{"profile":{"info_cache":{"Profile 1":{"name":"Work"}}}}`), 0o600)
	expect(0, "Work")
	expect(1, `no profile "Play"`, "keep", "Play")
	expect(0, "Kept a copy", "keep", "Work")
	expect(1, "already kept", "keep", "Work")
	expect(0, "fresh copy", "refresh", "Work")
	expect(0, `"kept"`, "--json")
	expect(0, "Removed", "forget", "Work")
	expect(1, "no copy", "forget", "Work")
}

func TestExtensionIsWrittenOutAndStaysPaired(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	dir := strings.TrimSpace(home.Must("extension", "--path"))
	token := func(args ...string) string {
		if guide := home.Must(args...); !strings.Contains(guide, dir) || !strings.Contains(guide, "Load unpacked") {
			t.Errorf("the guide is:\n%s", guide)
		}
		var pairing struct{ Token string }
		data, _ := os.ReadFile(filepath.Join(dir, "pairing.json"))
		_ = json.Unmarshal(data, &pairing)
		return pairing.Token
	}
	if first, second, renewed := token("extension"), token("extension"), token("extension", "--renew"); first == "" || first != second || first == renewed {
		t.Errorf("the tokens are %q, %q and, renewed, %q", first, second, renewed)
	}
}
