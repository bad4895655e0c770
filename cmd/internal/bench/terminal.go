package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	screenWidth  = 160
	screenHeight = 45
)

// terminal is a pty with Pitwall's screen in it. It reads all output at once but
// draws it only when asked, so that emulating costs no contestant any time.
type terminal struct {
	cmd      *exec.Cmd
	pty      *os.File
	emulator *vt.Emulator
	running  sync.WaitGroup

	mu      sync.Mutex
	undrawn []byte
	written time.Time
}

func openTerminal(cmd *exec.Cmd) (*terminal, error) {
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: screenWidth, Rows: screenHeight})
	if err != nil {
		return nil, err
	}
	t := &terminal{cmd: cmd, pty: file, emulator: vt.NewEmulator(screenWidth, screenHeight)}
	t.running.Go(func() { _, _ = io.Copy(t, file) })
	// The emulator blocks until its answers to the program's queries are read.
	t.running.Go(func() {
		_, _ = io.Copy(file, t.emulator)
		_, _ = io.Copy(io.Discard, t.emulator)
	})
	return t, nil
}

func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.undrawn = append(t.undrawn, output...)
	t.written = time.Now()
	return len(output), nil
}

// text is the screen, and when it was last written to.
func (t *terminal) text() (string, time.Time) {
	t.mu.Lock()
	output := t.undrawn
	written := t.written
	t.undrawn = nil
	t.mu.Unlock()
	_, _ = t.emulator.Write(output)
	return t.emulator.String(), written
}

func (t *terminal) shows(ctx context.Context, want string) error {
	_, err := t.painted(ctx, want)
	return err
}

// painted waits for text to be on the screen, and says when its frame arrived.
func (t *terminal) painted(ctx context.Context, want string) (at time.Time, err error) {
	var screen string
	if !eventually(ctx, func() bool {
		screen, at = t.text()
		return strings.Contains(screen, want)
	}) {
		err = fmt.Errorf("the screen never showed %q:\n%s", want, screen)
	}
	return at, err
}

// press times a key until the frame that first shows want has arrived.
func (t *terminal) press(ctx context.Context, key, want string) (time.Duration, error) {
	if screen, _ := t.text(); strings.Contains(screen, want) {
		return 0, fmt.Errorf("the screen shows %q before the key %q:\n%s", want, key, screen)
	}
	began := time.Now()
	if _, err := t.pty.WriteString(key); err != nil {
		return 0, err
	}
	at, err := t.painted(ctx, want)
	return at.Sub(began), err
}

func (t *terminal) close() {
	_ = t.cmd.Process.Signal(syscall.SIGTERM)
	awaitExit(t.cmd)
	_ = t.pty.Close()
	_ = t.emulator.InputPipe().(io.Closer).Close() // Emulator.Close races with Read
	t.running.Wait()
}
