// Package testkit drives real Chromium through the public core API, for tests
// in external test packages.
//
//	func TestMain(m *testing.M) { testkit.Main(m) }
//
//	func TestSave(t *testing.T) {
//		t.Parallel()
//		agent := testkit.Visit(t, `<button onclick="this.disabled = true">Save</button>`)
//		agent.Must("click", testkit.Args{"target": agent.Ref("button", "Save")}).Has("CHANGED")
//		agent.Impatient().Fails("disabled", "click", `{"target":"text=Save"}`)
//	}
package testkit

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pitwall-dev/pitwall/core"
)

// Patience is how long a test waits for something that should happen.
const Patience = 60 * time.Second

// Main runs a package's tests and then closes the workbenches that they share. A
// goroutine that is left after that fails them.
func Main(m *testing.M) {
	code := m.Run()
	if err := workbenches.close(); err != nil {
		fmt.Fprintln(os.Stderr, "closing the shared workbenches:", err)
		code = 1
	}
	if err := goleak.Find(); err != nil && code == 0 {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Shared returns a headless workbench that the test and its subtests have to
// themselves, and that later tests use again. Call t.Parallel first. A test must
// undo what it changes; one that needs options or harms its browser needs Open.
func Shared(t testing.TB) *core.Workbench {
	t.Helper()
	w, err := workbenches.borrow(t)
	if err != nil {
		t.Fatalf("opening a shared workbench: %v", err)
	}
	return w
}

// Open returns a headless workbench that lives as long as the test.
func Open(t testing.TB, opts core.Options) *core.Workbench {
	t.Helper()
	opts.Browser = reach(t, opts.Browser)
	// The test's own context ends before its cleanups, which still need the browser.
	w, err := core.Open(context.Background(), opts)
	if err != nil {
		t.Fatalf("opening a workbench: %v", err)
	}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Errorf("closing the workbench: %v", err)
		}
	})
	return w
}

// Eventually fails the test unless done becomes true within Patience.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// loopbackOnly keeps pages from npm, which name CDNs, off the network.
const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost"
