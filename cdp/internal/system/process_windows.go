package system

import (
	"os"
	"syscall"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows has no SIGTERM, and Chrome's children end with it.
func terminate(p *os.Process) { _ = p.Kill() }
func killGroup(p *os.Process) { _ = p.Kill() }

func tether(*os.Process) (release func()) { return func() {} }

// Alive reports whether a process exists.
func Alive(pid int) bool {
	p, err := os.FindProcess(pid)
	return err == nil && p.Release() == nil
}

func ownedByUser(string) bool { return false }
func ownedByRoot(string) bool { return false }
