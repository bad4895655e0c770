package wrap

import (
	"slices"
	"strings"
	"testing"
)

func TestServersArePointedAtTheAddress(t *testing.T) {
	t.Setenv("PITWALL_SECRET_KEY", "not for the server")
	for command, want := range map[string]string{
		"npx @playwright/mcp":                "npx @playwright/mcp",
		"npx chrome-devtools-mcp@latest":     "npx chrome-devtools-mcp@latest --wsEndpoint ws://a",
		"chrome-devtools-mcp -w {cdp}":       "chrome-devtools-mcp -w ws://a",
		"other-server --browser={cdp} --log": "other-server --browser=ws://a --log",
	} {
		l := launchOf(strings.Fields(command), "ws://a")
		if got := strings.Join(l.command, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if !slices.Contains(l.env, "PLAYWRIGHT_MCP_CDP_ENDPOINT=ws://a") || slices.Contains(l.env, "PITWALL_SECRET_KEY=not for the server") {
			t.Errorf("%s gets the wrong variables", command)
		}
	}
}

func TestRemarksReachTheModel(t *testing.T) {
	const result = `{"content":[{"type":"text","text":"ok"}],"structuredContent":{}}`
	if got := string(withRemarks(raw(result), "", false)); got != result {
		t.Errorf("without remarks the result became %s", got)
	}
	const want = `{"content":[{"type":"text","text":"ok"},{"text":"hello","type":"text"}]}`
	if got := string(withRemarks(raw(result), "hello", false)); got != want {
		t.Errorf("got %s", got)
	}
	if got := string(withRemarks(raw(result), "hello", true)); !strings.Contains(got, "structuredContent") {
		t.Errorf("a tool with an output schema lost its data: %s", got)
	}
}
