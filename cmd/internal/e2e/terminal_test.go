//go:build linux

package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// stalls stops the terminal's output, as flow control does.
func (u *Human) stalls() {
	u.t.Helper()
	tty, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", u.Process().Pid), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		u.t.Fatal(err)
	}
	defer tty.Close()
	if err := unix.IoctlSetInt(int(tty.Fd()), unix.TCXONC, unix.TCOOFF); err != nil {
		u.t.Fatal(err)
	}
}

func TestAStalledTerminalDoesNotBlockStop(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	human := h.Human()
	human.Sees("WAITING")
	human.stalls()
	h.Must("stop")
	if code := human.SeesExit(); code != 0 {
		t.Errorf("it exited %d", code)
	}
}

func TestTheScreenIsWholeAfterAStopSignalAndFg(t *testing.T) {
	t.Parallel()
	human := NewHome(t).Human()
	human.Sees("WAITING")
	terminal := int(human.pty.Fd())
	raw, err := term.GetState(terminal)
	if err != nil {
		t.Fatal(err)
	}
	var cooked *term.State
	for _, signal := range []syscall.Signal{syscall.SIGTSTP, syscall.SIGSTOP} {
		send(t, human.Process(), signal)
		Eventually(t, "pitwall to be stopped", func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", human.Process().Pid))
			return strings.Contains(string(stat), ") T ")
		})
		if signal == syscall.SIGTSTP {
			human.SeesNo("WAITING")
			cooked, _ = term.GetState(terminal)
			if *cooked == *raw {
				t.Fatal("the shell got a raw terminal")
			}
		}

		// The shell takes the terminal, and gives it back.
		_ = term.Restore(terminal, cooked)
		human.mu.Lock()
		_, _ = human.terminal.WriteString(ansi.EraseEntireScreen + "$ fg")
		human.mu.Unlock()
		send(t, human.Process(), syscall.SIGCONT)

		human.Sees("WAITING", "Claude Code")
		human.SeesNo("$ fg")
		if now, _ := term.GetState(terminal); *now != *raw {
			t.Errorf("after %v the terminal is not raw", signal)
		}
	}
	human.Presses("q")
	human.SeesExit()
}
