package system

import "syscall"

// attributes makes Chrome die with its owner even when it is not on the pipe.
func attributes() *syscall.SysProcAttr {
	deepenStack()
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

// deepenStack raises the stack limit that Chrome inherits. Its layout recurses,
// and with the usual 8 MiB a page nested a few thousand deep crashes its tab.
func deepenStack() {
	const wanted = 64 << 20
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) == nil && limit.Cur < wanted {
		limit.Cur = min(limit.Max, wanted)
		_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &limit) // such a page then crashes, and is reported so
	}
}
