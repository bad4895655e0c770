package system

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Command is a program to start.
type Command struct {
	Path      string
	Args, Env []string
	// Files become descriptors 3 and up. Start closes them.
	Files []*os.File
	// Tethered ends the program's group when this process dies. It is for a program
	// that has no pipe by which to notice.
	Tethered bool
}

// Process is a running program with its children.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	stderr *os.File
	read   chan struct{}

	mu   sync.Mutex
	tail []byte
}

const tailSize = 8 << 10

// Start runs the command in a process group of its own, out of reach of the
// terminal's Ctrl+C. The caller must call Stop.
func Start(c Command) (*Process, error) {
	defer func() {
		for _, f := range c.Files {
			_ = f.Close()
		}
	}()
	stderr, childErr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childErr.Close()
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Env = c.Env
	cmd.ExtraFiles = c.Files
	cmd.Stderr = childErr
	cmd.SysProcAttr = attributes()
	p := &Process{cmd: cmd, exited: make(chan struct{}), stderr: stderr, read: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := cmd.Start()
		if err == nil && c.Tethered {
			defer tether(cmd.Process)()
		}
		started <- err
		if err == nil {
			_ = cmd.Wait() // Status reports it
			// Now, while the group's number cannot have been given out again.
			killGroup(cmd.Process)
		}
	}()
	if err := <-started; err != nil {
		return nil, errors.Join(err, stderr.Close())
	}
	go p.keepTail()
	return p, nil
}

func (p *Process) keepTail() {
	defer close(p.read)
	buffer := make([]byte, 4096)
	for {
		n, err := p.stderr.Read(buffer)
		p.mu.Lock()
		p.tail = append(p.tail, buffer[:n]...)
		p.tail = p.tail[max(0, len(p.tail)-tailSize):]
		p.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Status says how the process ended. It may be called after Exited.
func (p *Process) Status() string { return p.cmd.ProcessState.String() }

// Stop sends SIGTERM, then SIGKILL after grace, and waits for the end.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.exited:
	default:
		terminate(p.cmd.Process)
		select {
		case <-p.exited:
		case <-time.After(grace):
			killGroup(p.cmd.Process)
			<-p.exited
		}
	}
	// The children share stderr, so its end means that they are gone too. One
	// that left the group is not waited for long.
	select {
	case <-p.read:
	case <-time.After(time.Second):
	}
	_ = p.stderr.Close()
	<-p.read
}

func (p *Process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.ToValidUTF8(string(p.tail), "?")
}

// Announced returns the rest of the stderr line that has prefix, once complete.
func (p *Process) Announced(prefix string) string {
	_, rest, _ := strings.Cut(p.output(), prefix)
	if line, _, complete := strings.Cut(rest, "\n"); complete {
		return strings.TrimSpace(line)
	}
	return ""
}

// LacksSandbox reports whether Chrome said that it could not make its sandbox.
func (p *Process) LacksSandbox() bool { return noSandbox.MatchString(p.output()) }

var noSandbox = regexp.MustCompile(`No usable sandbox|Failed to move to new namespace|SUID sandbox helper|sandbox/linux/services/credentials`)

// LastWords returns the last few lines of stderr.
func (p *Process) LastWords() string {
	var lines []string
	for line := range strings.Lines(p.output()) {
		line = strings.TrimSpace(line)
		// Chrome complains about D-Bus on every machine without a desktop.
		if line != "" && !strings.Contains(line, ":dbus/") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-8):], "\n")
}
