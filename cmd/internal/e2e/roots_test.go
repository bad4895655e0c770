//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Cline starts its servers in the root folder.
func TestAClientsRootsAreItsProject(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	project := h.WorkDir
	h.WorkDir = "/"
	for name, text := range map[string]string{
		"note.txt":       "hello",
		".env":           "KEY=1",
		"look.flow.yaml": "version: 1\nname: Look\nsteps:\n  - set_page_data: {key: a, path: note.txt}\n",
	} {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := h.Command("mcp")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	t.Cleanup(started(t, cmd, cmd.Start()).end)
	lines := bufio.NewReader(out)
	exchange := func(message, want string) {
		t.Helper()
		fmt.Fprintf(in, `{"jsonrpc":"2.0",%s}`+"\n", message)
		if line, err := lines.ReadString('\n'); !strings.Contains(line, want) {
			t.Fatalf("%s: want %q, got %s %v", message, want, line, err)
		}
	}
	call := func(tool, args string) string {
		return fmt.Sprintf(`"id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}`, tool, args)
	}
	exchange(`"id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"cline"}}`, "result")
	exchange(`"method":"notifications/initialized"`, "roots/list")
	fmt.Fprintf(in, `{"jsonrpc":"2.0","id":"pitwall-roots-1","result":{"roots":[{"uri":"file:///"},{"uri":"file://%s"},{"uri":"file://%s"}]}}`+"\n", t.TempDir(), project)

	exchange(call("set_page_data", `{"key":"a","path":"note.txt"}`), "5 bytes")
	exchange(call("set_page_data", `{"key":"a","path":".env"}`), "forbidden")
	exchange(call("set_page_data", fmt.Sprintf(`{"key":"a","path":%q}`, filepath.Join(Root(), "go.mod"))), "forbidden")
	exchange(call("run_plan", `{"flow":"look.flow.yaml"}`), "5 bytes")
}
