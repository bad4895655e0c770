package setup

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var plain = Server{Command: []string{"/bin/pitwall", "mcp"}}

// saved returns a client whose settings file holds text.
func saved(t *testing.T, id, text string) Client {
	t.Helper()
	c, err := Find(clientsOn("linux", "/", func(string) string { return "" }), id)
	if err != nil {
		t.Fatal(err)
	}
	c.Files = []string{filepath.Join(t.TempDir(), "settings")}
	if err := os.WriteFile(c.Files[0], []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return c
}

// edit adds server, or without one removes the entry.
func edit(c Client, server ...Server) (diff string, err error) {
	s, err := c.Read()
	if err != nil {
		return "", err
	}
	var change *Change
	if len(server) == 0 {
		change, err = s.Remove()
	} else {
		change, err = s.Add(server[0])
	}
	if err != nil || change.Diff == "" {
		return "", err
	}
	return change.Diff, change.Save()
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// edited also checks that a second time changes nothing.
func edited(t *testing.T, c Client, server ...Server) string {
	t.Helper()
	before := contents(t, c.Files[0])
	if _, err := edit(c, server...); err != nil {
		t.Fatalf("%v\n%s", err, before)
	}
	if again, err := edit(c, server...); again != "" || err != nil {
		t.Fatalf("a second time: %v\n%s", err, again)
	}
	return contents(t, c.Files[0])
}

func TestAddingAndRemoving(t *testing.T) {
	const (
		inline = `"pitwall": {"command": "/bin/pitwall", "args": ["mcp"]}`
		block  = "    \"pitwall\": {\n      \"command\": \"/bin/pitwall\",\n      \"args\": [\"mcp\"]\n    }"
		fresh  = "{\n  \"mcpServers\": {\n" + block + "\n  }\n}\n"
		empty  = "{\n  \"mcpServers\": {}\n}\n"
		toml   = "[mcp_servers.pitwall]\ncommand = \"/bin/pitwall\"\nargs = [\"mcp\"]\n"
		same   = "as before"
	)
	for name, c := range map[string]struct{ client, before, added, removed string }{
		"empty":         {"gemini", "", fresh, empty},
		"only comments": {"gemini", "// none yet", "// none yet\n" + fresh, "// none yet\n" + empty},
		"no servers":    {"gemini", empty, fresh, same},
		"null":          {"gemini", "{\n  \"mcpServers\": null\n}\n", fresh, empty},
		"one line":      {"gemini", `{"mcpServers":{"a":{}},"n":1e999}`, `{"mcpServers":{"a":{}, ` + inline + `},"n":1e999}`, same},
		"comments": {
			"gemini", "{ // top\n  \"mcpServers\": {\n    \"a\": {} // mine\n    /* \"b\": {} */\n  }\n} // end",
			"{ // top\n  \"mcpServers\": {\n    \"a\": {}, // mine\n    /* \"b\": {} */\n" + block + "\n  }\n} // end", same,
		},
		"trailing commas": {"gemini", "{\n  \"mcpServers\": {\n    \"a\": {},\n  },\n}", "{\n  \"mcpServers\": {\n    \"a\": {},\n" + block + ",\n  },\n}", same},
		"tabs":            {"gemini", strings.ReplaceAll(empty, "  ", "\t"), strings.ReplaceAll(fresh, "  ", "\t"), same},
		"a project's servers": {
			"gemini", `{"projects":{"/a":{"mcpServers":{"pitwall":{}}}},"mcpServers":{}}`,
			`{"projects":{"/a":{"mcpServers":{"pitwall":{}}}},"mcpServers":{` + inline + `}}`, same,
		},
		"moved, with the user's own additions": {
			"gemini", `{"mcpServers":{"pitwall":{"command":"/old", /* why */ "args":["mcp","--headless"],"trust":true},"z":{}}}`,
			`{"mcpServers":{"pitwall":{"command":"/bin/pitwall", /* why */ "args":["mcp","--headless"],"trust":true},"z":{}}}`, `{"mcpServers":{"z":{}}}`,
		},
		"by URL": {"gemini", `{"mcpServers":{"pitwall": {"httpUrl":"x"}}}`, `{"mcpServers":{` + inline + `}}`, `{"mcpServers":{}}`},
		"twice":  {"gemini", `{"mcpServers":{"pitwall":{},"pitwall": {}}}`, `{"mcpServers":{"pitwall":{},` + inline + `}}`, `{"mcpServers":{}}`},
		"opencode 2": {
			"opencode", `{"mcp":{"servers":{}}}`, `{"mcp":{"servers":{"pitwall": {"type": "local", "command": ["/bin/pitwall", "mcp"]}}}}`, same,
		},

		"empty TOML":               {"codex", "", toml, same},
		"TOML":                     {"codex", "# mine\nmodel = 'x'\n\n[mcp_servers.a]\nn = nan # odd\n", "# mine\nmodel = 'x'\n\n[mcp_servers.a]\nn = nan # odd\n\n" + toml, same},
		"a header inside a string": {"codex", "s = '''\n[mcp_servers.pitwall]\n'''\n", "s = '''\n[mcp_servers.pitwall]\n'''\n\n" + toml, same},
		"TOML with subtables": {
			"codex", "[mcp_servers.\"pitwall\"]\ncommand = 'old' # here\n[mcp_servers.pitwall.env]\nA = 'b'\n\n# About z\n[z]",
			"[mcp_servers.\"pitwall\"]\ncommand = \"/bin/pitwall\" # here\nargs = [\"mcp\"]\n[mcp_servers.pitwall.env]\nA = 'b'\n\n# About z\n[z]", "\n# About z\n[z]",
		},
		"dotted keys": {
			"codex", "[mcp_servers]\npitwall.command = 'old'\na.command = 'a'\n",
			"[mcp_servers]\npitwall.command = \"/bin/pitwall\"\npitwall.args = [\"mcp\"]\na.command = 'a'\n", "[mcp_servers]\na.command = 'a'\n",
		},
		"inline table": {
			"codex", "mcp_servers = { a = { n = 1 } } # all\n",
			"mcp_servers = { a = { n = 1 }, pitwall = { command = \"/bin/pitwall\", args = [\"mcp\"] } } # all\n", same,
		},
		"TOML by URL": {"codex", "[mcp_servers.pitwall]\nurl = 'x'\n", toml, ""},
	} {
		if c.removed == same {
			c.removed = c.before
		}
		for system, as := range map[string]func(string) string{
			"Unix":    func(s string) string { return s },
			"Windows": func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			if system == "Windows" && !strings.Contains(c.before, "\n") && strings.Contains(c.added, "\n") {
				continue // it has no line ending to follow
			}
			t.Run(name+" on "+system, func(t *testing.T) {
				client := saved(t, c.client, as(c.before))
				if d := cmp.Diff(as(c.added), edited(t, client, plain)); d != "" {
					t.Errorf("added (-want +got):\n%s", d)
				}
				if d := cmp.Diff(as(c.removed), edited(t, client)); d != "" {
					t.Errorf("removed (-want +got):\n%s", d)
				}
			})
		}
	}
}

func TestCommentsSurviveInAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		members := []string{`"a" : [ 1 ]`, `"b" : { }`, `"pitwall":{"command":"old"}`}
		random.Shuffle(3, func(i, j int) { members[i], members[j] = members[j], members[i] })
		servers := strings.Join(members[:1+random.IntN(3)], " , ") + []string{"", " ,"}[random.IntN(2)]
		var text string
		for token := range strings.FieldsSeq(`{ "mcpServers" : { ` + servers + ` } }`) {
			text += token + []string{"", " ", "\n", "\r\n\t", "/* note, } */", " // note, }\n"}[random.IntN(6)]
		}
		c := saved(t, "cursor", text)
		for _, got := range []string{edited(t, c, plain), edited(t, c)} {
			if strings.Count(got, "note, }") != strings.Count(text, "note, }") {
				t.Fatalf("a comment of\n%s\nis missing from\n%s", text, got)
			}
		}
	}
}

func TestEveryClientTakesFlagsAndVariables(t *testing.T) {
	for _, c := range clientsOn("linux", "/", func(string) string { return "" }) {
		c = saved(t, c.Title, "")
		want := Server{Command: []string{`C:\Zoë "&" Co\pitwall.exe`, "mcp", "--ask", "all"}, Env: map[string]string{"A": "1", "B": "2"}}
		edited(t, c, plain)
		edited(t, c, Server{Command: want.Command, Env: map[string]string{"A": "1"}})
		edited(t, c, Server{Command: want.Command[:2], Env: map[string]string{"B": "2"}})
		s, err := c.Read()
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := s.Server(); !cmp.Equal(got, want) {
			t.Errorf("%s has %+v", c.ID, got)
		}
	}
}

func TestABrokenFileIsNamedAndLeftAlone(t *testing.T) {
	for _, c := range []struct{ client, text, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", `{"mcpServers": {`, "unexpected EOF"},
		{"cursor", `[]`, "one object"},
		{"cursor", `{"mcpServers": []}`, "servers by name"},
		{"cursor", "\xff\xfe{\x00}\x00", "save the file as UTF-8"},
		{"codex", "a = 1\n# caf\xe9", "line 2 is not UTF-8"},
		{"codex", "a = 1\n[b", "line 2"},
		{"codex", "a\u00a0= 1", "no-break"},
		{"codex", "[[mcp_servers]]", "servers by name"},
	} {
		client := saved(t, c.client, c.text)
		_, err := edit(client, plain)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), client.Files[0]) || contents(t, client.Files[0]) != c.text {
			t.Errorf("%q: want %q, got %v", c.text, c.want, err)
		}
	}
}

func TestTheDiffLeavesOutOtherServers(t *testing.T) {
	got, err := edit(saved(t, "codex", "[mcp_servers.a]\nkey = 'private'\n[mcp_servers.pitwall]\ncommand = 'old'\nargs = ['mcp']"), plain)
	if want := "  [mcp_servers.pitwall]\n- command = \"old\"\n+ command = \"/bin/pitwall\"\n  args = [\"mcp\"]\n"; got != want || err != nil {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestSavingKeepsLinksAndModesAndRespectsOtherWriters(t *testing.T) {
	c := saved(t, "cursor", "{}")
	target, dir := c.Files[0], filepath.Dir(c.Files[0])
	for link, to := range map[string]string{"link": "settings", "dangling": "later/settings"} {
		c.Files = []string{filepath.Join(dir, link)}
		if err := os.Symlink(to, c.Files[0]); err != nil {
			t.Fatal(err)
		}
		if _, err := edit(c, plain); err != nil || !strings.Contains(contents(t, filepath.Join(dir, to)), "pitwall") {
			t.Errorf("%s: %v", link, err)
		}
	}
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o644 {
		t.Errorf("the mode became %v", info.Mode())
	}

	c.Files = []string{target}
	s, _ := c.Read()
	change, _ := s.Remove()
	if err := os.WriteFile(target, []byte(`{"new":1}`), 0); err != nil {
		t.Fatal(err)
	}
	if err := change.Save(); err == nil || contents(t, target) != `{"new":1}` {
		t.Errorf("the client's own change was overwritten: %v", err)
	}
	if err := os.Chmod(target, 0o444); err != nil {
		t.Fatal(err)
	}
	if _, err := edit(c, plain); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v", err)
	}
}

func TestTheFileInUseIsPreferred(t *testing.T) {
	c := saved(t, "opencode", "{}")
	inUse := c.Files[0]
	c.Files = []string{inUse + ".missing", inUse}
	if _, err := edit(c, plain); err != nil || !strings.Contains(contents(t, inUse), "pitwall") {
		t.Errorf("got %v", err)
	}
	c.Files[0] = saved(t, "opencode", "{}").Files[0]
	if _, err := edit(c); err != nil || strings.Contains(contents(t, inUse), "pitwall") {
		t.Errorf("the entry was not found in the second file: %v", err)
	}
}

func TestObstacles(t *testing.T) {
	for _, c := range []struct{ client, text, want string }{
		{"claude", "{/* a */}", "has comments"},
		{"gemini", `{"a": [1,]}`, "a comma"},
		{"gemini", "{/* a, */ \"a\": [1 ] }", ""},
		{"cline", byteOrderMark + "{}", "byte order mark"},
		{"vscode", `{"a": 1, /* a */}`, ""},
		{"codex", "mcp_servers.pitwall.enabled = false", "switched off"},
	} {
		s, _ := saved(t, c.client, c.text).Read()
		if got := strings.Join(s.Obstacles(), ""); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s with %s: got %q", c.client, c.text, got)
		}
	}
}

func TestPlaces(t *testing.T) {
	env := map[string]string{"APPDATA": "/roaming", "CODEX_HOME": "/codex", "CLINE_DIR": "/cline"}
	for _, c := range []struct{ goos, client, want string }{
		{"linux", "vscode", "/home/.config/Code/User/mcp.json"},
		{"darwin", "vscode", "/home/Library/Application Support/Code/User/mcp.json"},
		{"windows", "VS Code", "/roaming/Code/User/mcp.json"},
		{"darwin", "opencode", "/home/.config/opencode/opencode.json"},
		{"linux", "codex", "/codex/config.toml"},
		{"linux", "cline", "/cline/data/settings/cline_mcp_settings.json"},
		{"windows", "gemini-cli", "/home/.gemini/settings.json"},
	} {
		client, err := Find(clientsOn(c.goos, "/home", func(name string) string { return env[name] }), c.client)
		if err != nil || filepath.ToSlash(client.Files[0]) != c.want {
			t.Errorf("%+v: got %v, %v", c, client.Files, err)
		}
	}
}

func TestCodexIsGivenTheNamesOfSecretsAndApprovalOnlyIfAsked(t *testing.T) {
	t.Setenv("PITWALL_SECRET_PIN", "2718")
	c := saved(t, "codex", "[mcp_servers.pitwall]\ncommand = 'old'\nenv_vars = [{ name = 'MINE' }]\n")
	server := Server{Command: plain.Command, Passed: Passed()}
	advice := func() string {
		s, _ := c.Read()
		return strings.Join(s.Advice(plain), "\n")
	}
	got := edited(t, c, server)
	if !strings.Contains(got, `"PITWALL_SECRET_PIN"`) || !strings.Contains(got, "MINE") || strings.Contains(got, "2718") {
		t.Errorf("the variables are wrong:\n%s", got)
	}
	if strings.Contains(got, "approve") || !strings.Contains(advice(), "--approve") {
		t.Errorf("approval was not left to the user:\n%s\n%s", got, advice())
	}
	server.Approved = true
	edited(t, c, server)
	got = edited(t, c, plain)
	if !strings.Contains(got, `default_tools_approval_mode = "approve"`) || strings.Contains(advice(), "--approve") {
		t.Errorf("approval was not kept:\n%s\n%s", got, advice())
	}
}
