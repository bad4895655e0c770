//go:build linux

package e2e

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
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
