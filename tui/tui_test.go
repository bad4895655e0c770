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
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui"
)

// TestMain doubles as a program that runs the screen, and exits 0 if Run returns nil.
func TestMain(m *testing.M) {
	if os.Getenv("TUI_TEST_PROGRAM") == "" {
		os.Exit(m.Run())
	}
	log := recordings.NewLog("")
	log.Append(recordings.Event{Kind: recordings.KindCall, Agent: "a", Call: 1, Invocation: &recordings.Invocation{Tool: "view_page"}})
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
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			cmd := exec.CommandContext(ctx, os.Args[0])
			cmd.Env = append(os.Environ(), "TUI_TEST_PROGRAM=1", "TERM=xterm-256color")
			terminal, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 80, Rows: 24}, &syscall.SysProcAttr{Setsid: true, Setctty: c.controlling})
			if err != nil {
				t.Fatal(err)
			}
			defer terminal.Close()
			var seen bytes.Buffer
			await := func(text string) {
				for buf := make([]byte, 4096); !strings.Contains(seen.String(), text); {
					n, err := terminal.Read(buf)
					if seen.Write(buf[:n]); err != nil {
						t.Fatalf("no %q in %q: %v", text, seen.String(), errors.Join(err, cmd.Wait()))
					}
				}
			}
			await("view_page")
			if err := c.end(terminal, cmd.Process); err != nil {
				t.Fatal(err)
			}
			if c.restores {
				await(ansi.ResetModeAltScreenSaveCursor)
			}
			if err := cmd.Wait(); err != nil {
				t.Fatalf("%v; the terminal got %q", err, seen.String())
			}
		})
	}
}
