package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

// holder describes the running Chrome that has locked dir, if any.
func holder(dir string) string {
	if runtime.GOOS == "windows" {
		f, err := os.OpenFile(filepath.Join(dir, "lockfile"), os.O_WRONLY, 0)
		if err == nil {
			_ = f.Close()
		}
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return ""
		}
		return "a running browser"
	}
	// The lock is a link to HOST-PID.
	link, _ := os.Readlink(filepath.Join(dir, "SingletonLock"))
	cut := strings.LastIndexByte(link, '-')
	pid, err := strconv.Atoi(link[cut+1:])
	if cut < 0 || err != nil || pid <= 0 {
		return ""
	}
	if host, _ := os.Hostname(); host != link[:cut] {
		return fmt.Sprintf("process %d on %s (if that has ended, delete SingletonLock in the folder)", pid, link[:cut])
	}
	if !system.Alive(pid) || socketIsDead(dir) {
		return ""
	}
	if name, err := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); err == nil {
		return fmt.Sprintf("process %d (%s)", pid, strings.TrimSpace(string(name)))
	}
	return fmt.Sprintf("process %d", pid)
}

// socketIsDead tells a crashed Chrome from a live one when its id has been given
// to another process.
func socketIsDead(dir string) bool {
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil {
		return false
	}
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, fs.ErrNotExist)
}
