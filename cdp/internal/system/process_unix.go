//go:build unix

package system

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// The whole group is signalled, because a wrapper script does not pass signals on.
func terminate(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }
func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

// tether adds a shell to p's group that signals the group when its input ends,
// as it does however this process dies. Linux's parent-death signal reaches only
// a wrapper script and not the browser under it, and macOS has none.
func tether(p *os.Process) (release func()) {
	shell := exec.Command("/bin/sh", "-c", "read _; kill -TERM 0")
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: p.Pid}
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return func() {} // the browser is still of use
	}
	return func() {
		_ = input.Close()
		_ = shell.Wait() // it was killed with the group
	}
}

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
