package e2e

import (
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Keys that are not their own text.
const (
	Enter     = "\r"
	Escape    = "\x1b[27u" // a bare ESC would join the next key
	Tab       = "\t"
	Space     = " "
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	CtrlC     = "\x03"
	CtrlU     = "\x15"
)

// Human sits at a terminal in which pitwall runs.
type Human struct {
	t       testing.TB
	process *process
	pty     *os.File

	mu       sync.Mutex
	terminal *vt.Emulator
	raw      strings.Builder
}

// Human runs pitwall with args in a terminal of 160 by 45.
func (h *Home) Human(args ...string) *Human {
	h.t.Helper()
	return h.HumanAt(160, 45, args...)
}

// HumanAt runs pitwall with args in a terminal of that size.
func (h *Home) HumanAt(width, height int, args ...string) *Human {
	h.t.Helper()
	cmd := h.Command(args...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	u := &Human{t: h.t, process: started(h.t, cmd, err), pty: file, terminal: vt.NewEmulator(width, height)}

	var drawing, answering sync.WaitGroup
	drawing.Go(u.draw)
	// The emulator blocks until its answers to the program's queries are read.
	answering.Go(func() {
		_, _ = io.Copy(file, u.terminal)
		_, _ = io.Copy(io.Discard, u.terminal)
	})
	h.t.Cleanup(func() {
		u.process.end()
		_ = file.Close()
		drawing.Wait()
		_ = u.terminal.InputPipe().(io.Closer).Close() // Emulator.Close races with Read
		answering.Wait()
	})
	return u
}

func (u *Human) draw() {
	buffer := make([]byte, 32<<10)
	for {
		n, err := u.pty.Read(buffer)
		u.mu.Lock()
		u.raw.Write(buffer[:n])
		_, _ = u.terminal.Write(buffer[:n])
		u.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Screen returns the text on the screen now.
func (u *Human) Screen() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.terminal.String()
}

// Picture returns the screen with its colours, as escape sequences.
func (u *Human) Picture() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.terminal.Render()
}

// Raw returns every byte that the terminal was ever sent.
func (u *Human) Raw() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.raw.String()
}

// Sees waits until every one of texts is on the screen at once.
func (u *Human) Sees(texts ...string) {
	u.t.Helper()
	if !patiently(func() bool { return len(absent(u.Screen(), texts)) == 0 }) {
		screen := u.Screen()
		u.t.Fatalf("the human never saw %q:\n%s", absent(screen, texts), screen)
	}
}

// SeesNo waits until text is not on the screen.
func (u *Human) SeesNo(text string) {
	u.t.Helper()
	if !patiently(func() bool { return !strings.Contains(u.Screen(), text) }) {
		u.t.Fatalf("the human still sees %q:\n%s", text, u.Screen())
	}
}

// Presses sends keys, or text to type.
func (u *Human) Presses(keys ...string) {
	u.t.Helper()
	for _, key := range keys {
		if _, err := u.pty.WriteString(key); err != nil {
			u.t.Fatalf("pressing %q: %v\n%s", key, err, u.Screen())
		}
	}
}

// cardKeys is the lower edge of a card. A new card ignores keys for a moment,
// and shows them once they work.
var cardKeys = regexp.MustCompile(`╰ .*(d deny|enter send|t hand back|space resume)`)

// Decides waits until the card on the screen takes keys, and then presses them.
func (u *Human) Decides(keys ...string) {
	u.t.Helper()
	if !patiently(func() bool { return cardKeys.MatchString(u.Screen()) }) {
		u.t.Fatalf("no card takes keys:\n%s", u.Screen())
	}
	u.Presses(keys...)
}

// Approves approves the card on the screen.
func (u *Human) Approves() {
	u.t.Helper()
	u.Decides("a")
}

// Denies denies the card on the screen.
func (u *Human) Denies(reason string) {
	u.t.Helper()
	u.Decides("d", reason, Enter)
}

// Resizes changes the size of the terminal.
func (u *Human) Resizes(width, height int) {
	u.t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.terminal.Resize(width, height)
	if err := pty.Setsize(u.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		u.t.Fatal(err)
	}
}

// Process is the pitwall that runs in the terminal.
func (u *Human) Process() *os.Process { return u.process.cmd.Process }

// SeesExit waits for pitwall to end and returns its exit code.
func (u *Human) SeesExit() int {
	u.t.Helper()
	if !u.process.exitsWithin(Patience) {
		u.t.Fatalf("pitwall is still running:\n%s", u.Screen())
	}
	return u.process.cmd.ProcessState.ExitCode()
}
