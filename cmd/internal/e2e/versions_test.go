//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
)

// disguise makes whatever joins the workbench seem to be another release, by
// changing fields of its greeting on the way.
func disguise(t *testing.T, h *Home, fields map[string]any) {
	t.Helper()
	place := discovery.Place{State: h.Dir, Name: "default"}
	info, err := place.Read()
	if err != nil {
		t.Fatal(err)
	}
	workbench := info.Socket
	info.Socket = filepath.Join(shortTempDir(t), "between")
	listener, err := net.Listen("unix", info.Socket)
	if err != nil {
		t.Fatal(err)
	}
	pass := func(from net.Conn) {
		defer from.Close()
		to, err := net.Dial("unix", workbench)
		if err != nil {
			return
		}
		defer to.Close()
		in, hello := bufio.NewReader(from), map[string]any{}
		line, _ := in.ReadBytes('\n')
		_ = json.Unmarshal(line, &hello)
		maps.Copy(hello, fields)
		line, _ = json.Marshal(hello)
		go func() {
			_, _ = io.Copy(from, to)
			_ = from.Close()
		}()
		_, _ = io.Copy(to, io.MultiReader(bytes.NewReader(append(line, '\n')), in))
	}
	var passing sync.WaitGroup
	passing.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			passing.Go(func() { pass(conn) })
		}
	})
	t.Cleanup(func() {
		h.Run("stop")
		_ = listener.Close()
		passing.Wait()
	})
	if err := discovery.WriteJSON(place.Path("workbench.json"), info); err != nil {
		t.Fatal(err)
	}
}

func TestAnotherVersionWorksAndSaysSo(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Serve()
	disguise(t, h, map[string]any{"version": "9.9.9", "field_of_the_future": true})
	agent := h.Agent()
	agent.Calls("virtual_desk", nil).Lacks("9.9.9")
	agent.Begins("tool_of_the_future", nil).FailsWith("invalid_args", "9.9.9", "pitwall stop")
	h.Human().Sees("connected through Pitwall 9.9.9")
	if out := h.Run("status"); out.Exit != 0 || !strings.Contains(out.Stderr, "9.9.9") {
		t.Errorf("status gave %+v", out)
	}
}

func TestAnotherProtocolIsRefusedButCanStopTheWorkbench(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Serve()
	disguise(t, h, map[string]any{"version": "9.9.9", "protocol": 99, "agent": "another shape"})
	agent := h.Agent()
	agent.Begins("virtual_desk", nil).FailsWith("browser_unavailable", "9.9.9", "cannot work together", "pitwall stop", "Nothing was done")
	human := h.Human()
	if human.Sees("9.9.9"); human.SeesExit() != 1 {
		t.Error("a refused screen did not fail")
	}
	h.Must("status")
	h.Must("stop")
	agent.Calls("virtual_desk", nil)
}
