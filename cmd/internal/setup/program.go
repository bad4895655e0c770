package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Program returns the full path of this program, since an editor that was
// started from the desktop lacks the shell's PATH. The path that PATH leads to
// is preferred: a package manager's link outlives an upgrade.
func Program() (path string, onPath bool) {
	self, err := os.Executable()
	if err != nil {
		return serverName, true
	}
	if found, err := exec.LookPath(serverName); err == nil && filepath.IsAbs(found) {
		a, errA := os.Stat(found)
		b, errB := os.Stat(self)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return found, true
		}
	}
	return self, false
}

// Environment returns the variables that are set here and decide Pitwall's
// folders and browser. Clients drop them, and their agent would then work in a
// workbench that this terminal cannot find.
func Environment() map[string]string {
	names := []string{"PITWALL_HOME", "CHROME_PATH"}
	if os.Getenv("PITWALL_HOME") == "" {
		names = append(names, "XDG_CONFIG_HOME", "XDG_DATA_HOME")
	}
	env := map[string]string{}
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}

// Passed names the variables that are set here and whose values must not be written
// down: the secrets, and the desktop, by which Chrome finds the keyring.
func Passed() (names []any) {
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "PITWALL_SECRET_") || name == "XDG_CURRENT_DESKTOP" {
			names = append(names, name)
		}
	}
	return names
}
