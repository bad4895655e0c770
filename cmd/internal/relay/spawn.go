package relay

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
)

// spawn starts a workbench that outlives this process. The channel tells why it
// ended, which comes through a pipe because the disk may be the cause.
//
// Some clients end all of their server's descendants when they quit. So the workbench
// is started by a process in between, which calls HandOff and exits.
func (t Target) spawn() (<-chan error, error) {
	var stderr bytes.Buffer
	cmd, err := startDetached("--hand-off", t.Config.Environment(t.As), &stderr)
	if err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() {
		_ = cmd.Wait() // it returns once the workbench too has closed the pipe
		why := "it ended; `pitwall logs" + config.NameFlag(t.Config.Name) + "` may say why"
		if _, reason, ok := strings.Cut("\n"+stderr.String(), "\npitwall: "); ok {
			why = strings.TrimSpace(reason)
		}
		exited <- fmt.Errorf("the workbench could not start: %s", why)
	}()
	return exited, nil
}

// HandOff starts a background workbench with this process's settings and standard error.
func HandOff() error {
	cmd, err := startDetached("--background", os.Environ(), os.Stderr)
	if err != nil {
		return err
	}
	return cmd.Process.Release()
}

// startDetached runs `pitwall serve` with a flag.
func startDetached(flag string, env []string, stderr io.Writer) (cmd *exec.Cmd, err error) {
	for _, attributes := range detachments() {
		cmd = exec.Command(ownProgram(), "serve", flag)
		cmd.Env = env
		cmd.Stderr = stderr
		cmd.SysProcAttr = attributes
		err = cmd.Start()
		if err == nil {
			break
		}
	}
	return cmd, err
}

func ownProgram() string {
	self, err := os.Executable()
	if err == nil {
		_, err = os.Stat(self)
	}
	if err != nil { // an upgrade has removed this release's folder
		return os.Args[0]
	}
	return self
}
