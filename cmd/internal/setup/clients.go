package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Client is an MCP client, with the place and shape of its settings.
type Client struct {
	// ID is its name on the command line, and Title its name in prose.
	ID, Title string
	// Files are the settings files that its versions read, the preferred first.
	Files []string

	aliases []string
	format  format
	// table is the key of the table of servers.
	table string
	// kind is the entry's "type", for clients that want one.
	kind string
	// oneList is set if "command" holds the arguments too.
	oneList bool
	envKey  string
	// noMark is set if it cannot read past a byte order mark.
	noMark bool
	// approvalKey, set to "approve", lets the entry's tools run without a question.
	approvalKey string
	// passKey lists the variables to hand on, for a client that drops the others.
	passKey string
}

// Clients lists the clients that can be set up, for this user.
func Clients() ([]Client, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find the clients' settings: %w", err)
	}
	return clientsOn(runtime.GOOS, home, os.Getenv), nil
}

func clientsOn(goos, home string, getenv func(string) string) []Client {
	join := filepath.Join
	or := func(variable string, usual ...string) string { return cmp.Or(getenv(variable), join(usual...)) }
	xdg := or("XDG_CONFIG_HOME", home, ".config")
	apps := xdg
	switch goos {
	case "darwin":
		apps = join(home, "Library", "Application Support")
	case "windows":
		apps = or("APPDATA", home, "AppData", "Roaming")
	}
	code := join(apps, "Code", "User")
	cline := or("CLINE_DATA_DIR", or("CLINE_DIR", home, ".cline"), "data")
	return []Client{
		{
			ID:      "claude-code",
			Title:   "Claude Code",
			aliases: []string{"claude"},
			Files:   []string{join(or("CLAUDE_CONFIG_DIR", home), ".claude.json")},
			format:  jsonFormat{},
			table:   "mcpServers",
			kind:    "stdio",
			envKey:  "env",
		},
		{
			ID:          "codex",
			Title:       "Codex",
			Files:       []string{join(or("CODEX_HOME", home, ".codex"), "config.toml")},
			format:      tomlFormat{},
			table:       "mcp_servers",
			envKey:      "env",
			approvalKey: "default_tools_approval_mode",
			passKey:     "env_vars",
		},
		{
			ID:     "cursor",
			Title:  "Cursor",
			Files:  []string{join(home, ".cursor", "mcp.json")},
			format: jsonFormat{comments: true, commas: true},
			table:  "mcpServers",
			kind:   "stdio",
			envKey: "env",
		},
		{
			ID:      "vscode",
			Title:   "VS Code",
			aliases: []string{"code"},
			Files:   []string{join(code, "mcp.json")},
			format:  jsonFormat{comments: true, commas: true},
			table:   "servers",
			kind:    "stdio",
			envKey:  "env",
		},
		{
			ID:     "gemini",
			Title:  "Gemini CLI",
			Files:  []string{join(or("GEMINI_CLI_HOME", home), ".gemini", "settings.json")},
			format: jsonFormat{comments: true},
			table:  "mcpServers",
			envKey: "env",
			noMark: true,
		},
		{
			ID:    "cline",
			Title: "Cline",
			Files: []string{
				or("CLINE_MCP_SETTINGS_PATH", cline, "settings", "cline_mcp_settings.json"),
				join(code, "globalStorage", "saoudrizwan.claude-dev", "settings", "cline_mcp_settings.json"), // before Cline 4
			},
			format: jsonFormat{},
			table:  "mcpServers",
			envKey: "env",
			noMark: true,
		},
		{
			ID:      "opencode",
			Title:   "opencode",
			Files:   []string{join(xdg, "opencode", "opencode.json"), join(xdg, "opencode", "opencode.jsonc")},
			format:  jsonFormat{comments: true, commas: true},
			table:   "mcp",
			kind:    "local",
			oneList: true,
			envKey:  "environment",
		},
	}
}

// Find returns the client with this name, however it is spelt.
func Find(clients []Client, name string) (Client, error) {
	fold := func(s string) string {
		return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(s))
	}
	var ids []string
	for _, c := range clients {
		if fold(name) == fold(c.ID) || fold(name) == fold(c.Title) || slices.Contains(c.aliases, fold(name)) {
			return c, nil
		}
		ids = append(ids, c.ID)
	}
	return Client{}, fmt.Errorf("there is no client %q; choose from %s.\n"+
		"Most others take what `pitwall setup cursor --print` prints", name, strings.Join(ids, ", "))
}

// path leads to Pitwall's entry in these settings.
func (c Client) path(settings table) []string {
	// opencode 2 nests its servers one deeper, and still reads version 1's shape.
	if nested, ok := lookup(settings, c.table, "servers").(table); ok && c.oneList && nested["type"] == nil {
		return []string{c.table, "servers", serverName}
	}
	return []string{c.table, serverName}
}

// entry is a server in this client's terms.
func (c Client) entry(s Server) table {
	var words []any
	for _, word := range s.Command {
		words = append(words, word)
	}
	e := table{"command": words[0], "args": words[1:]}
	if c.oneList {
		e = table{"command": words}
	}
	if c.kind != "" {
		e["type"] = c.kind
	}
	if len(s.Env) > 0 {
		env := table{}
		for name, value := range s.Env {
			env[name] = value
		}
		e[c.envKey] = env
	}
	if s.Approved && c.CanApprove() {
		e[c.approvalKey] = "approve"
	}
	if len(s.Passed) > 0 && c.passKey != "" {
		e[c.passKey] = s.Passed
	}
	return e
}

// server reads an entry. One that is reached by URL has no command.
func (c Client) server(entry any) Server {
	s := Server{Env: map[string]string{}}
	for _, key := range []string{"command", "args"} {
		switch v := lookup(entry, key).(type) {
		case string:
			s.Command = append(s.Command, v)
		case []any:
			for _, word := range v {
				s.Command = append(s.Command, fmt.Sprint(word))
			}
		}
	}
	env, _ := lookup(entry, c.envKey).(table)
	for name, value := range env {
		s.Env[name] = fmt.Sprint(value)
	}
	s.Passed, _ = lookup(entry, c.passKey).([]any)
	return s
}

// CanApprove reports whether the client takes Server.Approved.
func (c Client) CanApprove() bool { return c.approvalKey != "" }
