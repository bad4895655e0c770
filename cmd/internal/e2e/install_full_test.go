//go:build full

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnInstalledPitwallNeedsNothingFromItsSource(t *testing.T) {
	t.Parallel()
	clone, installed := filepath.Join(t.TempDir(), "clone"), t.TempDir()
	run := func(dir string, words ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+installed, "CGO_ENABLED=0")
		prints(t, cmd)
	}
	run(Root(), "sh", "-c", `mkdir "$0" && tar -cf - --exclude node_modules --exclude .git --exclude .build . | tar -xf - -C "$0"`, clone)
	run(clone, "go", "install", "./cmd/pitwall")
	// Without `make dist`'s -trimpath, which would compile every library again.
	run(clone, "go", "run", "./cmd/internal/dist", "-version", "v1.2.3", "-o", installed, runtime.GOOS+"/"+runtime.GOARCH)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	folder := fmt.Sprintf("pitwall_1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	archive, _ := os.ReadFile(filepath.Join(installed, folder+".tar.gz"))
	if sums, _ := os.ReadFile(filepath.Join(installed, "SHA256SUMS")); string(sums) != fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), folder) {
		t.Errorf("the checksums are %q", sums)
	}
	run(installed, "tar", "-xzf", folder+".tar.gz")
	if notices, _ := os.ReadFile(filepath.Join(installed, folder, "THIRD_PARTY_LICENSES")); !strings.Contains(string(notices), "== github.com/spf13/cobra") {
		t.Error("the libraries' licences are missing")
	}

	for program, version := range map[string]string{"pitwall": "pitwall ", folder + "/pitwall": "pitwall 1.2.3 "} {
		h := newUser(t)
		h.Env = append(h.Env, "PITWALL_HOME=")
		program = filepath.Join(installed, program)
		prints(t, h.program(program, "version"), version)
		prints(t, h.program(program, "demo"), "/api/items 500", "pitwall replay")
		prints(t, h.program(program, "list"), "127.0.0.1")
	}
}
