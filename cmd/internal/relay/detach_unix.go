//go:build unix

package relay

import "syscall"

// detached keeps an editor's signals and hang-up from reaching the workbench.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
