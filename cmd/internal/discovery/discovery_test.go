package discovery

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOneOfManyClaimsWins(t *testing.T) {
	place := Place{t.TempDir(), "default"}
	var winner atomic.Pointer[Claim]
	var all sync.WaitGroup
	for range 10 {
		all.Go(func() {
			place.Running()
			if claim, err := place.Claim(); err == nil && winner.Swap(claim) != nil {
				t.Error("two claims won")
			} else if err != nil && !errors.Is(err, ErrTaken) {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if winner.Load() == nil || !place.Running() {
		t.Fatal("no claim won")
	}
	winner.Load().Release()
	if place.Running() {
		t.Error("the name is still taken")
	}
}

func TestALongHomeStillGetsASocket(t *testing.T) {
	claim, err := Place{filepath.Join(t.TempDir(), strings.Repeat("long", 40)), "default"}.Claim()
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("unix", claim.Socket)
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	claim.Release()
	if _, err := os.Stat(filepath.Dir(claim.Socket)); err == nil {
		t.Error("the socket's folder was left behind")
	}
}

func TestAGivenTokenIsNotKept(t *testing.T) {
	claim, err := Place{t.TempDir(), "default"}.Claim()
	if err != nil {
		t.Fatal(err)
	}
	kept, _, errKept := claim.Token("")
	given, path, errGiven := claim.Token("mine")
	claim.Release()
	again, _, errAgain := KeptToken(claim.State)
	if err := errors.Join(errKept, errGiven, errAgain); err != nil || given != "mine" || again != kept || len(kept) < 20 {
		t.Fatalf("kept %q, given %q, then %q: %v", kept, given, again, err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the given token is still on disk")
	}
}

func TestAnEchoThatIsNotReadStopsNoLogging(t *testing.T) {
	place := Place{State: t.TempDir(), Name: "default"}
	if err := os.MkdirAll(place.Path(""), 0o700); err != nil {
		t.Fatal(err)
	}
	terminal, echo := io.Pipe()
	log := place.OpenLog(echo)
	for range 2 * echoQueue {
		fmt.Fprintln(log, "a line")
	}
	written, err := os.ReadFile(place.LogPath())
	if n := strings.Count(string(written), "\n"); n != 2*echoQueue {
		t.Errorf("the file has %d lines: %v", n, err)
	}
	terminal.Close()
	log.Close()
}
