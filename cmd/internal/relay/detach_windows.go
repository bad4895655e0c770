package relay

import "syscall"

const detachedProcess = 0x00000008

// detached keeps an editor's console events from reaching the workbench.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | detachedProcess}
}
