//go:build unix

package tui

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// followStops gives the terminal back before the process is stopped, and sets it up
// again once the process goes on: the shell has written on it and changed its mode.
func followStops(program *tea.Program, redraw func()) (stop func()) {
	stopped := make(chan os.Signal, 1)
	continued := make(chan os.Signal, 1)
	signal.Notify(stopped, syscall.SIGTSTP)
	signal.Notify(continued, syscall.SIGCONT)
	done := make(chan struct{})
	go func() {
		for {
			var away absence
			select {
			case <-stopped:
				away.until = continued
			case <-continued: // after SIGSTOP, which cannot be caught
			case <-done:
				return
			}
			back := make(chan struct{})
			program.Send(tea.Exec(away, func(error) tea.Msg {
				close(back)
				return loop.Result(redraw)
			})())
			select {
			case <-back:
			case <-done:
				return
			}
		}
	}()
	return func() {
		signal.Stop(stopped)
		signal.Stop(continued)
		close(done)
	}
}

// absence is what Bubble Tea runs between releasing the terminal and taking it again.
// With until set, it stops the process. Bubble Tea's own Suspend sends SIGTSTP, which
// no longer stops a program that has asked to hear of it.
type absence struct{ until <-chan os.Signal }

func (a absence) Run() error {
	if a.until == nil {
		return nil
	}
	if err := syscall.Kill(os.Getpid(), syscall.SIGSTOP); err != nil {
		return err
	}
	<-a.until
	return nil
}

func (absence) SetStdin(io.Reader)  {}
func (absence) SetStdout(io.Writer) {}
func (absence) SetStderr(io.Writer) {}
