package profile

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"
)

func TestAProtectedFolderIsNamedWithItsCure(t *testing.T) {
	denied := &fs.PathError{Op: "open", Path: "/Chrome", Err: syscall.EPERM}
	if got := withCure("darwin", denied).Error(); !strings.Contains(got, "/Chrome") || !strings.Contains(got, "Full Disk Access") {
		t.Errorf("got %s", got)
	}
	if got := withCure("darwin", syscall.ENOSPC).Error(); strings.Contains(got, "Full Disk Access") {
		t.Errorf("a full disk got %s", got)
	}
	if err := Denied(t.TempDir() + "/missing"); err != nil {
		t.Errorf("a browser that is not installed got %v", err)
	}
}
