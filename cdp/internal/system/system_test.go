package system

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEnvironmentIsMinimalUnlessWidened(t *testing.T) {
	got := Environment(
		[]string{"PATH=/bin", "API_KEY=k", "LC_ALL=C", "https_proxy=p", "MESA_A=1", "ONE=1", "ONE_MORE=2"},
		[]string{"MESA_*", "ONE", "TZ=UTC"})
	if want := []string{"PATH=/bin", "LC_ALL=C", "https_proxy=p", "MESA_A=1", "ONE=1", "TZ=UTC"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDisplayIsFoundWithoutItsVariable(t *testing.T) {
	dir, err := os.MkdirTemp("", "d") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	_ = os.WriteFile(filepath.Join(dir, "X0"), nil, 0o600)
	if add, ok := findDisplay(nil, dir, dir); ok {
		t.Errorf("a dead socket gave %v", add)
	}
	for _, c := range [][2]string{{"X7", "DISPLAY=:7"}, {"wayland-1", "WAYLAND_DISPLAY=wayland-1"}} {
		listener, err := net.Listen("unix", filepath.Join(dir, c[0]))
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		if add, _ := findDisplay(nil, dir, dir); !slices.Contains(add, c[1]) {
			t.Errorf("got %v, want %s", add, c[1])
		}
	}
}

func TestEachSystemKnowsItsBrowsers(t *testing.T) {
	env := map[string]string{"HOME": "/h", "ProgramFiles": "/pf", "LOCALAPPDATA": "/l"}
	for goos, want := range map[string][2]string{
		"linux":   {"microsoft-edge", "/h/.config/microsoft-edge"},
		"darwin":  {"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge", "/h/Library/Application Support/Microsoft Edge"},
		"windows": {"/pf/Microsoft/Edge/Application/msedge.exe", "/l/Microsoft/Edge/User Data"},
	} {
		edge := Products(goos, func(name string) string { return env[name] })[2]
		if !slices.Contains(edge.Executables, want[0]) || edge.DataDirs[0] != want[1] {
			t.Errorf("%s: %+v", goos, edge)
		}
	}
}

func TestDebuggableReadsCommandLines(t *testing.T) {
	proc := t.TempDir()
	for pid, line := range map[string]string{
		"1": "chrome\x00--remote-debugging-port=9333\x00--user-data-dir=/a\x00",
		"2": "chrome --user-data-dir=/my data --remote-debugging-port=0",
		"3": "chrome --type=renderer --remote-debugging-port=9333 --user-data-dir=/a",
		"4": "chrome --remote-debugging-port=0 --user-data-dir=/b about:blank",
		"5": "chrome --user-data-dir=/c",
	} {
		_ = os.Mkdir(filepath.Join(proc, pid), 0o700)
		_ = os.WriteFile(filepath.Join(proc, pid, "cmdline"), []byte(line), 0o600)
	}
	if got, want := Debuggable(proc), []Running{{"9333", "/a"}, {"0", "/my data"}, {"0", "/b"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
