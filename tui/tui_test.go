//go:build unix

package tui_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui"
)

var replies = [2]string{"EVEN_", "odd-!"}

// TestMain doubles as a program that runs the screen, and exits 0 if Run returns nil.
func TestMain(m *testing.M) {
	calls, _ := strconv.ParseInt(os.Getenv("TUI_TEST_CALLS"), 10, 64)
	if calls == 0 {
		os.Exit(m.Run())
	}
	log := recordings.NewLog("")
	for call := int64(1); call <= calls; call++ {
		log.Append(recordings.Event{Kind: recordings.KindCall, Agent: "a", Call: call, Invocation: &recordings.Invocation{Tool: "view_page"}})
		// Neighbours share no letter, so that a step repaints the whole word.
		log.Append(recordings.Event{Kind: recordings.KindReply, Agent: "a", Call: call, Reply: &recordings.Reply{Text: replies[call%2]}})
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGUSR1)
	err := tui.Run(ctx, tui.Options{Feed: log})
	stop()
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func TestRunReturnsWhenItShould(t *testing.T) {
	type ending func(terminal *os.File, p *os.Process) error
	hangUp := func(terminal *os.File, _ *os.Process) error { return terminal.Close() }
	for name, c := range map[string]struct {
		end                   ending
		controlling, restores bool
	}{
		"quit":                     {func(f *os.File, _ *os.Process) error { _, err := f.WriteString("q"); return err }, true, true},
		"context":                  {func(_ *os.File, p *os.Process) error { return p.Signal(syscall.SIGUSR1) }, true, true},
		"hang-up":                  {hangUp, true, false},
		"hang-up without a signal": {hangUp, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			cmd, terminal, await := screen(t, 1, c.controlling)
			await("view_page")
			if err := c.end(terminal, cmd.Process); err != nil {
				t.Fatal(err)
			}
			if c.restores {
				await(ansi.ResetModeAltScreenSaveCursor)
			}
			if err := cmd.Wait(); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// screen runs the program in a terminal. await reads until text has been painted.
func screen(t testing.TB, calls int, controlling bool) (cmd *exec.Cmd, terminal *os.File, await func(text string)) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	cmd = exec.CommandContext(ctx, os.Args[0])
	cmd.Env = append(os.Environ(), fmt.Sprint("TUI_TEST_CALLS=", calls), "TERM=xterm-256color")
	terminal, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 160, Rows: 45}, &syscall.SysProcAttr{Setsid: true, Setctty: controlling})
	t.Cleanup(func() {
		if cancel(); err == nil {
			_, _ = terminal.Close(), cmd.Wait()
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return cmd, terminal, func(text string) {
		var seen bytes.Buffer
		for buf := make([]byte, 1<<16); !strings.Contains(seen.String(), text); {
			n, err := terminal.Read(buf)
			if seen.Write(buf[:n]); err != nil {
				t.Fatalf("no %q in %q: %v", text, seen.String(), errors.Join(err, cmd.Wait()))
			}
		}
	}
}

// BenchmarkKeyToPaint times a key from the terminal until its frame comes back.
func BenchmarkKeyToPaint(b *testing.B) {
	_, terminal, await := screen(b, 10_000, true)
	await("~0 tok")
	for i := 0; b.Loop(); i++ {
		if _, err := terminal.WriteString("jk"[i%2:][:1]); err != nil {
			b.Fatal(err)
		}
		await(replies[i%2])
	}
}
