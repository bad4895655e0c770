//go:build unix

package mcpserver

import (
	"strings"
	"testing"
)

func TestACallWaitsForTheRootsAndFollowsTheirChanges(t *testing.T) {
	t.Parallel()
	send, await := stdio(t, newServer(new([]string)))
	send(`"method":"notifications/initialized"`)
	await(`"id":"pitwall-roots-1","jsonrpc":"2.0","method":"roots/list"`)
	send(`"id":1,"method":"tools/call","params":{"name":"roots"}`)
	send(`"id":"pitwall-roots-1","result":{"roots":%s}`,
		`[{"uri":"file:///my%20shop/"},{"uri":"file://elsewhere/a"},{"uri":"vscode-remote:///b"},{"uri":"file://localhost/c"}]`)
	if line := await(`"id":1`); !strings.Contains(line, "roots [/my shop /c]") {
		t.Errorf("got %s", line)
	}

	send(`"method":"notifications/roots/list_changed"`)
	await(`"pitwall-roots-2"`)
	send(`"id":"pitwall-roots-2","error":{"code":-32601,"message":"no"}`)
	send(`"id":2,"method":"tools/call","params":{"name":"roots"}`)
	if line := await(`"id":`); !strings.Contains(line, "roots []") {
		t.Errorf("got %s", line)
	}
}

func TestASessionlessClientIsAskedForItsRootsOnce(t *testing.T) {
	t.Parallel()
	const call = `"id":%d,"method":"tools/call","params":{"name":"roots",%s"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}`
	send, await := stdio(t, newServer(new([]string)))
	for i, turn := range []struct{ answer, want string }{
		{want: `"method":"roots/list"`},
		{answer: `"inputResponses":{"pitwall-roots":{"roots":[{"uri":"file:///shop"}]}},`, want: "roots [/shop]"},
		{want: "roots [/shop]"},
	} {
		send(call, i+1, turn.answer)
		if line := await(`"id":`); !strings.Contains(line, turn.want) {
			t.Errorf("call %d got %s", i+1, line)
		}
	}
}
