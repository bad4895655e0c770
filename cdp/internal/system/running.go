package system

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Running is a browser that was started with --remote-debugging-port.
type Running struct{ Port, DataDir string }

var (
	portSwitch = regexp.MustCompile(` --remote-debugging-port=(\d+)`)
	// Chrome rewrites its command line as one string, so a value has no sure end.
	dirSwitch = regexp.MustCompile(` --user-data-dir=(.+?)(?: --| [a-z-]+:| *$)`)
)

// Debuggable lists the user's own such browsers, where the system has a /proc.
func Debuggable(proc string) (found []Running) {
	files, _ := filepath.Glob(filepath.Join(proc, "[0-9]*", "cmdline"))
	for _, file := range files {
		if !ownedByUser(filepath.Dir(file)) {
			continue
		}
		data, _ := os.ReadFile(file) // the process may have ended
		line := strings.ReplaceAll(string(data), "\x00", " ")
		port := portSwitch.FindStringSubmatch(line)
		dir := dirSwitch.FindStringSubmatch(line)
		if port != nil && dir != nil && !strings.Contains(line, " --type=") {
			found = append(found, Running{Port: port[1], DataDir: dir[1]})
		}
	}
	return found
}
