package e2e

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/ansi"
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
	CtrlW     = "\x17"
	// CtrlBracket gives the keys back to Pitwall in a takeover.
	CtrlBracket = "\x1d"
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

// draw shows whole frames, as a terminal with synchronized output does. Half of
// one would let a story act on what was never on the screen together.
func (u *Human) draw() {
	buffer := make([]byte, 32<<10)
	var unshown string
	for {
		n, err := u.pty.Read(buffer)
		unshown += string(buffer[:n])
		whole := wholeFrames(unshown)
		if err != nil {
			whole = unshown
		}
		unshown = unshown[len(whole):]
		if strings.Contains(whole, ansi.RequestModeSynchronizedOutput) {
			_, _ = io.WriteString(u.pty, ansi.ReportMode(ansi.ModeSynchronizedOutput, ansi.ModeReset))
		}
		u.mu.Lock()
		u.raw.WriteString(whole)
		_, _ = u.terminal.WriteString(whole)
		u.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// wholeFrames is the output up to a frame that has begun and not ended.
func wholeFrames(output string) string {
	begun := strings.LastIndex(output, ansi.SetModeSynchronizedOutput)
	if begun > strings.LastIndex(output, ansi.ResetModeSynchronizedOutput) {
		return output[:begun]
	}
	return output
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

// Finds waits for text, and returns the column and row of its middle, counted from 1.
func (u *Human) Finds(text string) (x, y int) {
	u.t.Helper()
	var screen string
	if !patiently(func() bool {
		screen = u.Screen()
		return strings.Contains(screen, text)
	}) {
		u.t.Fatalf("the human never saw %q:\n%s", text, screen)
	}
	above, _, _ := strings.Cut(screen, text)
	left := above[strings.LastIndex(above, "\n")+1:]
	return ansi.StringWidth(left) + ansi.StringWidth(text)/2 + 1, strings.Count(above, "\n") + 1
}

// What a mouse report says happened.
const (
	leftButton = 0
	leftDrag   = 32
	noButton   = 35
	wheelDown  = 65
)

func mouseReport(what, x, y int) string { return fmt.Sprintf("\x1b[<%d;%d;%dM", what, x, y) }

func releaseReport(x, y int) string { return fmt.Sprintf("\x1b[<%d;%d;%dm", leftButton, x, y) }

// Clicks clicks the first place on the screen that has text.
func (u *Human) Clicks(text string) {
	u.t.Helper()
	u.ClicksAt(u.Finds(text))
}

// ClicksAt clicks a cell.
func (u *Human) ClicksAt(x, y int) {
	u.t.Helper()
	u.Presses(mouseReport(leftButton, x, y), releaseReport(x, y))
}

// PointsAt moves the mouse to text.
func (u *Human) PointsAt(text string) {
	u.t.Helper()
	x, y := u.Finds(text)
	u.Presses(mouseReport(noButton, x, y))
}

// ScrollsDown turns the wheel over text.
func (u *Human) ScrollsDown(text string, notches int) {
	u.t.Helper()
	x, y := u.Finds(text)
	u.Presses(strings.Repeat(mouseReport(wheelDown, x, y), notches))
}

// Drags pulls one text onto another.
func (u *Human) Drags(from, to string) {
	u.t.Helper()
	x, y := u.Finds(from)
	toX, toY := u.Finds(to)
	u.Presses(mouseReport(leftButton, x, y), mouseReport(leftDrag, x+2, y), mouseReport(leftDrag, toX, toY), releaseReport(toX, toY))
}

// Pastes pastes text.
func (u *Human) Pastes(text string) {
	u.t.Helper()
	u.Presses(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}
