package relay

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detachments keep an editor's console events from reaching the workbench. The first
// also leaves the editor's job, which not every job allows.
func detachments() []*syscall.SysProcAttr {
	const detached = windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS
	return []*syscall.SysProcAttr{
		{CreationFlags: detached | windows.CREATE_BREAKAWAY_FROM_JOB},
		{CreationFlags: detached},
	}
}
