package wrap

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Placeholder stands for the CDP address in a server's arguments.
const Placeholder = "{cdp}"

// launch is how a server is started, and pointed at the endpoint.
type launch struct {
	command []string
	env     []string
	// farewell is the tool that ends a daemon which would outlive the server.
	farewell string
}

// The servers that need more than a variable.
const (
	devTools     = "devtools"
	agentBrowser = "agent-browser"
)

// NameOf is what the agent of a command is called.
func NameOf(command []string) string {
	all := strings.ReplaceAll(strings.Join(command, " "), `\`, "/")
	switch {
	case strings.Contains(all, "chrome-devtools-mcp"):
		return devTools
	case strings.Contains(all, "agent-browser"):
		return agentBrowser
	case strings.Contains(all, "playwright"):
		return "playwright"
	}
	return strings.TrimSuffix(filepath.Base(command[0]), filepath.Ext(command[0]))
}

func launchOf(command []string, address string) launch {
	l := launch{command: slices.Clone(command)}
	l.env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PITWALL_SECRET_") })
	for _, name := range []string{"PITWALL_ENDPOINT", "PLAYWRIGHT_MCP_CDP_ENDPOINT", "AGENT_BROWSER_CDP"} {
		l.env = append(l.env, name+"="+address)
	}
	hasPlace := slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, Placeholder) })
	switch NameOf(command) {
	case devTools:
		if !hasPlace {
			l.command = append(l.command, "--wsEndpoint", Placeholder)
		}
	case agentBrowser:
		// A daemon that is running already has another browser.
		l.env = append(l.env, "AGENT_BROWSER_SESSION=pitwall-"+strings.ToLower(rand.Text()[:6]))
		l.farewell = "agent_browser_close"
	}
	for i, word := range l.command {
		l.command[i] = strings.ReplaceAll(word, Placeholder, address)
	}
	return l
}
