//go:build unix

package realapps

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody runs the applications when the tests run as root, which Gitea refuses to be.
const nobody = 65534

func dropRoot(cmd *exec.Cmd) {
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}

// handOver gives a file to the user that runs the applications.
func handOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
