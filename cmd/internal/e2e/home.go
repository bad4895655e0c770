// Package e2e tells stories about the real binary: an agent that speaks MCP, a
// human at a terminal and a shop that remembers what it was sent.
//
//	func TestMain(m *testing.M) { e2e.Main(m) }
//
//	func TestDeniedClickNeverReachesTheShop(t *testing.T) {
//		shop, agent, human := e2e.Start(t, "--ask", "risky")
//		agent.SignsIn(shop)
//		call := agent.Begins("click", `{"target":"[data-order='2'] button"}`)
//		human.Sees(`click button "Delete"`)
//		human.Denies("wrong row")
//		call.FailsWith("denied", "wrong row")
//		shop.ReceivedNo("DELETE /api/orders/2")
//	}
package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// Patience is how long a story waits for something that should happen.
const Patience = 60 * time.Second

// prebuilt names a binary to test, which saves each package building its own.
const prebuilt = "E2E_PITWALL"

func buildDir() string {
	return filepath.Join(os.TempDir(), fmt.Sprint("pitwall-e2e-", os.Getpid()))
}

var build = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(prebuilt); path != "" {
		return path, nil
	}
	path := filepath.Join(buildDir(), "pitwall")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/pitwall")
	cmd.Dir = Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// Main runs a package's tests and then removes the binary that they built.
func Main(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(buildDir())
		os.Exit(code)
	}))
}

// root is found before any test can change the working folder.
var root = findRoot()

// Root is the top folder of the source tree.
func Root() string { return root }

func findRoot() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Binary returns the path of pitwall, which is built on first need.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatalf("building pitwall: %v", err)
	}
	return path
}

// Home is one user's private Pitwall: its folders, and any workbench in them.
type Home struct {
	// Dir is PITWALL_HOME.
	Dir string
	// WorkDir is where commands run.
	WorkDir string
	// Env is the environment of every command; later entries win. It asks for a
	// headless browser and any free port.
	Env []string
	// Program, if set, is run in place of the binary: a script around it.
	Program string

	t testing.TB
}

// NewHome makes an empty home. Its default workbench is stopped with the test.
func NewHome(t testing.TB) *Home {
	t.Helper()
	Binary(t)
	h := &Home{Dir: t.TempDir(), WorkDir: t.TempDir(), t: t}
	h.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		// What describes the developer's terminal does not describe the emulator.
		return strings.HasPrefix(name, "PITWALL_") ||
			slices.Contains([]string{"NO_COLOR", "TMUX", "TERM_PROGRAM", "KITTY_WINDOW_ID", "LC_TERMINAL"}, name)
	})
	h.Env = append(h.Env, "PITWALL_HOME="+h.Dir, "PITWALL_PORT=0", "PITWALL_HEADLESS=true",
		"TERM=xterm-256color", "COLORTERM=truecolor")
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("pitwall logs:\n%s", h.Run("logs").Stdout)
		}
		h.Run("stop")
	})
	return h
}

// Command prepares pitwall to run in this home.
func (h *Home) Command(args ...string) *exec.Cmd {
	return h.command(context.Background(), args)
}

func (h *Home) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(h.Program, Binary(h.t)), args...)
	cmd.Env = h.Env
	cmd.Dir = h.WorkDir
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Output is what a finished command left.
type Output struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs a command to its end, with no terminal and no input.
func (h *Home) Run(args ...string) Output {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := h.command(ctx, args)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited {
		h.t.Fatalf("pitwall %v did not finish: %v\n%s%s", args, err, &stdout, &stderr)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
}

// Must runs a command that has to exit 0, and returns its standard output.
func (h *Home) Must(args ...string) string {
	h.t.Helper()
	out := h.Run(args...)
	if out.Exit != 0 {
		h.t.Fatalf("pitwall %v exited %d:\n%s%s", args, out.Exit, out.Stdout, out.Stderr)
	}
	return out.Stdout
}

// Status is the part of `pitwall status --json` that finds a workbench.
type Status struct {
	PID       int    `json:"pid"`
	URL       string `json:"url"`
	TokenFile string `json:"token_file"`
}

// Status waits for the default workbench to be running.
func (h *Home) Status() Status {
	h.t.Helper()
	var status Status
	Eventually(h.t, "a running workbench", func() bool {
		out := h.Run("status", "--json")
		return json.Unmarshal([]byte(out.Stdout), &status) == nil && status.URL != ""
	})
	return status
}

// Token returns the bearer token of the default workbench.
func (h *Home) Token() string {
	h.t.Helper()
	token, err := os.ReadFile(h.Status().TokenFile)
	if err != nil {
		h.t.Fatal(err)
	}
	return strings.TrimSpace(string(token))
}

// Serve starts the default workbench without a screen and waits until it is up.
func (h *Home) Serve(flags ...string) Status {
	h.t.Helper()
	cmd := h.Command(append([]string{"serve"}, flags...)...)
	cmd.Stderr = h.t.Output()
	p := started(h.t, cmd, cmd.Start())
	h.t.Cleanup(func() { p.end() })
	return h.Status()
}

// Eventually fails the test unless done becomes true within Patience.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !patiently(done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func patiently(done func() bool) bool {
	tick := time.NewTicker(15 * time.Millisecond)
	defer tick.Stop()
	for start := time.Now(); time.Since(start) < Patience; <-tick.C {
		if done() {
			return true
		}
	}
	return false
}
