package system

import "syscall"

// attributes makes Chrome die with its owner even when it is not on the pipe.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
