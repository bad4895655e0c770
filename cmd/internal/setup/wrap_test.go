package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWrappingAnEntryIsUndoneToTheByte(t *testing.T) {
	wrapper := Server{Command: []string{"/bin/pitwall", "wrap", "--ask", "risky"}, Env: map[string]string{"PITWALL_HOME": "/state"}}
	for id, original := range map[string]string{
		"cursor":   "{\n  // mine\n  \"mcpServers\": {\n    \"pw\": {\n      \"command\": \"npx\",\n      \"args\": [\"server\"],\n      \"env\": {\"KEY\": \"hush\"}\n    }\n  }\n}\n",
		"opencode": `{"mcp": {"pw": {"type": "local", "command": ["npx", "server"]}}}`,
		"codex":    "[mcp_servers.pw]\ncommand = \"npx\"\nargs = [\"server\"]\n\n[other]\nx = 1\n",
	} {
		client, _ := Find(clientsOn("linux", "", func(string) string { return "" }), id)
		path := filepath.Join(t.TempDir(), "settings")
		client.Files = []string{path}
		if err := os.WriteFile(path, []byte(original), 0o600); err != nil {
			t.Fatal(err)
		}
		read := func() *Settings {
			settings, err := client.ReadEntry("pw")
			if err != nil {
				t.Fatal(err)
			}
			return settings
		}
		save := func(change *Change, err error) {
			if err != nil || change.Save() != nil || strings.Contains(change.Diff, "hush") {
				t.Fatalf("%s: %v, %+v", id, err, change)
			}
		}
		save(read().Wrap(wrapper))
		save(read().Wrap(Server{Command: wrapper.Command[:2]}))
		server, _ := read().Server()
		if strings.Join(server.Command, " ") != "/bin/pitwall wrap --ask risky -- npx server" || server.Env["PITWALL_HOME"] != "/state" {
			t.Errorf("%s: wrapped twice, it is %v", id, server)
		}
		save(read().Unwrap())
		if now, _ := os.ReadFile(path); string(now) != original {
			t.Errorf("%s: undone, it is\n%s", id, now)
		}
		if _, err := client.ReadEntry("playwright"); err == nil || !strings.Contains(err.Error(), "it has pw") {
			t.Errorf("%s: a wrong name gives %v", id, err)
		}
	}
}
