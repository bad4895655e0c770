package system

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Display reports whether a window can be shown, and the variables to add to env
// for it. MCP clients often start servers without DISPLAY, so the user's own
// display sockets are looked for as well.
func Display(env []string) (add []string, ok bool) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return nil, true
	}
	runDir := cmp.Or(lookup(env, "XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
	return findDisplay(env, "/tmp/.X11-unix", runDir)
}

// OnlyWayland reports whether env names a Wayland display and no X server.
func OnlyWayland(env []string) bool {
	return lookup(env, "DISPLAY") == "" && lookup(env, "WAYLAND_DISPLAY") != ""
}

func findDisplay(env []string, x11Dir, runDir string) ([]string, bool) {
	if lookup(env, "DISPLAY") != "" || lookup(env, "WAYLAND_DISPLAY") != "" {
		return nil, true
	}
	var add []string
	if bus := filepath.Join(runDir, "bus"); lookup(env, "DBUS_SESSION_BUS_ADDRESS") == "" && ownedByUser(bus) {
		add = append(add, "DBUS_SESSION_BUS_ADDRESS=unix:path="+bus)
	}
	if socket := liveSocket(filepath.Join(runDir, "wayland-*")); socket != "" {
		return append(add, "XDG_RUNTIME_DIR="+runDir, "WAYLAND_DISPLAY="+socket), true
	}
	socket := liveSocket(filepath.Join(x11Dir, "X*"))
	if socket == "" {
		return nil, false
	}
	if lookup(env, "XAUTHORITY") == "" {
		for _, pattern := range []string{"gdm/Xauthority", ".mutter-Xwaylandauth.*", "xauth_*"} {
			if files, _ := filepath.Glob(filepath.Join(runDir, pattern)); len(files) > 0 {
				add = append(add, "XAUTHORITY="+files[0])
				break
			}
		}
	}
	return append(add, "DISPLAY=:"+strings.TrimPrefix(socket, "X")), true
}

// liveSocket names the first match that is listened on and is the user's own or
// the system's: a window must never open on another person's screen.
func liveSocket(pattern string) string {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		if !ownedByUser(path) && !ownedByRoot(path) {
			continue
		}
		if conn, err := net.DialTimeout("unix", path, time.Second); err == nil {
			_ = conn.Close()
			return filepath.Base(path)
		}
	}
	return ""
}
