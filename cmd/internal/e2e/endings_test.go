//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/recordings"
)

func send(t *testing.T, p *os.Process, signal syscall.Signal) {
	t.Helper()
	if err := p.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

// script writes a shell script and returns its path.
func script(t *testing.T, format string, args ...any) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "script")
	if err := WriteProgram(path, fmt.Appendf(nil, "#!/bin/sh\n"+format+"\n", args...)); err != nil {
		t.Fatal(err)
	}
	return path
}

func installedChrome(t *testing.T) string {
	t.Helper()
	path, err := cdp.Find("")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func listed(t *testing.T, h *Home) (infos []recordings.Info) {
	t.Helper()
	if err := json.Unmarshal([]byte(h.Must("list", "--json")), &infos); err != nil {
		t.Fatal(err)
	}
	return infos
}

// hangsUp closes the terminal and waits for pitwall to end. The terminal stays open
// until the read that is under way returns, so the screen is made to paint.
func (u *Human) hangsUp() {
	u.t.Helper()
	_ = u.pty.Close()
	Eventually(u.t, "pitwall to end", func() bool { return u.Process().Signal(syscall.SIGWINCH) != nil })
}

func TestASignalGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	fresh, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer fresh.Close()
	defer tty.Close()
	cooked, err := term.GetState(int(fresh.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		h := NewHome(t)
		human := h.Human()
		human.Sees("WAITING")
		if raw, err := term.GetState(int(human.pty.Fd())); err != nil || *raw == *cooked {
			t.Fatalf("the terminal's mode cannot be seen: %v", err)
		}
		send(t, human.Process(), signal)
		if code := human.SeesExit(); code != 0 || fullStatus(h).PID != 0 {
			t.Errorf("%v: exit %d, %+v", signal, code, fullStatus(h))
		}
		if now, err := term.GetState(int(human.pty.Fd())); err != nil || *now != *cooked {
			t.Errorf("%v left the terminal raw: %v", signal, err)
		}
		Eventually(t, "the screen, the cursor and the mouse to be given back", func() bool {
			raw := human.Raw()
			undone := func(set, reset string) bool { return strings.LastIndex(raw, reset) >= strings.LastIndex(raw, set) }
			return undone(ansi.SetModeAltScreenSaveCursor, ansi.ResetModeAltScreenSaveCursor) && undone(ansi.HideCursor, ansi.ShowCursor) &&
				undone(ansi.SetModeMouseButtonEvent, ansi.ResetModeMouseButtonEvent)
		})
	}
}

func TestAHangUpClosesTheBrowserAndSavesTheRecording(t *testing.T) {
	t.Parallel()
	h, temp := NewHome(t), shortTempDir(t)
	h.Env = append(h.Env, "TMPDIR="+temp)
	site, agent, human := h.Start()
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	call := agent.Begins("wait_for", Args{"text": "never", "timeout": 60000})
	human.Sees("wait_for")
	human.hangsUp()

	call.FailsWith("browser_restarted")
	left, _ := filepath.Glob(filepath.Join(temp, "pitwall-*"))
	if code := human.SeesExit(); code != 0 || browsersOf(t, temp) != 0 || len(left) != 0 || fullStatus(h).PID != 0 {
		t.Errorf("exit %d left %d browser processes and %v", code, browsersOf(t, temp), left)
	}
	if all := listed(t, h); len(all) != 1 || all[0].Calls != 2 || all[0].CutShort || all[0].Live {
		t.Errorf("recorded %+v", all)
	}
}

// shortTempDir leaves room for the socket that Chrome puts in it.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// A wrapper and a port are the hardest case: no signal and no closed pipe tells
// Chrome that its owner has died.
func TestAKilledScreenLeavesNoBrowserAndNoOpenGate(t *testing.T) {
	t.Parallel()
	h, profile := NewHome(t), t.TempDir()
	site, agent, human := h.Start("--ask", "risky", "--transport", "port", "--user-data-dir", profile,
		"--chrome", script(t, `"%s" "$@"; exit`, installedChrome(t)))
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	call := agent.Begins("evaluate", Args{"expression": `fetch("/held")`})
	human.Sees("HELD")
	send(t, human.Process(), syscall.SIGKILL)

	call.FailsWith("browser_restarted")
	Eventually(t, "the browser to end", func() bool { return browsersOf(t, profile) == 0 })
	site.ReceivedNo("GET /held")
	if all := listed(t, h); len(all) != 1 || all[0].Calls != 1 || !all[0].CutShort || all[0].Live {
		t.Errorf("recorded %+v", all)
	}
	h.Human().Sees(AgentName, "ask: risky")
}

func TestAKilledRelayOrViewerTakesNothingWithIt(t *testing.T) {
	t.Parallel()
	h, site, profile := NewHome(t), OpenShop(t), t.TempDir()
	first := h.Agent("--linger", "0s", "--user-data-dir", profile, "--rule", "ask risk:script")
	first.Calls("navigate", Args{"url": site.URL + "/login"})
	second, pid := h.Agent(), h.Status().PID
	awaitAgents(t, h, 2)

	first.Begins("evaluate", Args{"expression": `fetch("/held")`})
	for _, end := range []func(*Human){(*Human).hangsUp, func(u *Human) { send(t, u.Process(), syscall.SIGKILL) }} {
		human := h.Human()
		human.Sees("HELD")
		end(human)
		Eventually(t, "the viewer to be gone", func() bool { return fullStatus(h).Viewers == 0 })
		if s := fullStatus(h); s.PID != pid || s.Held != 1 {
			t.Errorf("losing a viewer changed the workbench: %+v", s)
		}
	}

	send(t, first.Relay, syscall.SIGKILL)
	if s := awaitAgents(t, h, 1); s.PID != pid || s.Held != 0 {
		t.Errorf("after the relay that started it was killed: %+v", s)
	}
	second.Calls("navigate", Args{"url": site.URL + "/login"})

	second.Begins("wait_for", Args{"text": "never", "timeout": 600000})
	second.Leaves()
	Eventually(t, "the workbench to end", func() bool { return fullStatus(h).PID == 0 })
	if browsersOf(t, profile) != 0 {
		t.Error("the browser outlived its workbench")
	}
	site.ReceivedNo("GET /held")
}

func TestACrashLeavesItsTraceInTheLog(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Must("serve", "--detach")
	pid := h.Status().PID
	if err := syscall.Kill(pid, syscall.SIGABRT); err != nil {
		t.Fatal(err)
	}
	Eventually(t, "the lock to be free", func() bool { return fullStatus(h).PID == 0 })
	if log := h.Must("logs", "-n", "0"); !strings.Contains(log, "goroutine ") {
		t.Errorf("the log has no trace:\n%s", log)
	}
}
