//go:build unix

package relay

import "syscall"

// detachments keep an editor's signals and hang-up from reaching the workbench.
func detachments() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
