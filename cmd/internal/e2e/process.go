package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// process is a command that a test started and must end.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// started takes charge of cmd; err is what starting it returned.
func started(t testing.TB, cmd *exec.Cmd, err error) *process {
	t.Helper()
	if err != nil {
		t.Fatalf("starting %v: %v", cmd.Args, err)
	}
	p := &process{cmd: cmd, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState has the outcome
	}()
	return p
}

func (p *process) exitsWithin(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// end asks first, so that a workbench can remove its browser's profile.
func (p *process) end() {
	if p.cmd.Process.Signal(syscall.SIGTERM) != nil || !p.exitsWithin(20*time.Second) {
		_ = p.cmd.Process.Kill() // it may be gone already
	}
	<-p.exited
}

// Xvfb starts a virtual display for the test and returns its name, such as ":1".
// Tests that use it belong behind the build tag `full`.
func Xvfb(t testing.TB) string {
	t.Helper()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer read.Close()
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp")
	cmd.Stdout = write
	err = cmd.Start()
	_ = write.Close()
	t.Cleanup(started(t, cmd, err).end)
	number, err := bufio.NewReader(read).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb named no display: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}

// NewHeadedHome is NewHome with a browser that shows its window, under Xvfb.
func NewHeadedHome(t testing.TB) *Home {
	t.Helper()
	display := Xvfb(t)
	h := NewHome(t)
	h.Env = append(h.Env, "DISPLAY="+display, "WAYLAND_DISPLAY=", "PITWALL_HEADLESS=false")
	return h
}

// WriteProgram writes an executable file. A child that another test starts meanwhile
// would inherit the open file, which could then not be run ("text file busy").
func WriteProgram(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o700)
}
