//go:build unix

package system

import (
	"errors"
	"os"
	"syscall"
)

// The whole group is signalled, because a wrapper script does not pass signals on.
func terminate(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }
func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

// Alive reports whether a process exists.
func Alive(pid int) bool {
	err := syscall.Kill(pid, 0)
	return err == nil || errors.Is(err, syscall.EPERM)
}

func ownedBy(path string, uid int) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == uid
}

func ownedByUser(path string) bool { return ownedBy(path, os.Getuid()) }
func ownedByRoot(path string) bool { return ownedBy(path, 0) }
