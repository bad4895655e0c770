//go:build full

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

// peer is another browser server, and how it is asked for each step.
type peer struct {
	name    string
	command []string
	// element finds the name that the server has for the nth element of a role and name.
	element               func(p *peer, role, name string, n int) Args
	open, fill, click, js string
	// textArg and scriptArg name the arguments of fill and js, and always has those of every call.
	textArg, scriptArg string
	always             Args

	agent *Agent
	site  *Shop
}

func (p *peer) begins(tool string, all ...Args) *Call {
	args := Args{}
	for _, some := range append(all, p.always) {
		for name, value := range some {
			args[name] = value
		}
	}
	return p.agent.Begins(tool, args)
}

// bySnapshot finds a ref by a pattern with places for the role and the name.
func bySnapshot(tool, arg, pattern string) func(*peer, string, string, int) Args {
	return func(p *peer, role, name string, n int) Args {
		snapshot := p.begins(tool).Succeeds().Text
		found := regexp.MustCompile(fmt.Sprintf(pattern, role, name)).FindAllStringSubmatch(snapshot, -1)
		if len(found) <= n {
			p.agent.t.Fatalf("%s has no %s %q:\n%s", p.name, role, name, snapshot)
		}
		return Args{arg: found[n][1]}
	}
}

func peers(t *testing.T) []*peer {
	native := NPM(t, "agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	if err := os.Chmod(native, 0o755); err != nil { // its install script would
		t.Fatal(err)
	}
	return []*peer{
		{
			name:    "playwright-mcp",
			command: []string{"node", NPM(t, "@playwright/mcp/cli.js"), "--timeout-settle", "0"},
			element: bySnapshot("browser_snapshot", "target", `%s "%s"[^\n]*?\[ref=(\w+)\]`),
			open:    "browser_navigate", fill: "browser_type", click: "browser_click", js: "browser_evaluate",
			textArg: "text", scriptArg: "function",
		},
		{
			name:    "devtools-mcp",
			command: []string{"node", NPM(t, "chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js"), "--no-usage-statistics", "--no-performance-crux"},
			element: bySnapshot("take_snapshot", "uid", `uid=(\w+) %s "%s`),
			open:    "navigate_page", fill: "fill", click: "click", js: "evaluate_script",
			textArg: "value", scriptArg: "function", always: Args{"pageId": 1},
		},
		{
			name:    "agent-browser",
			command: []string{native, "mcp"},
			element: bySnapshot("agent_browser_snapshot", "selector", `%s "%s"[^\n]*?ref=(e\d+)`),
			open:    "agent_browser_open", fill: "agent_browser_fill", click: "agent_browser_click", js: "agent_browser_eval",
			textArg: "text", scriptArg: "script",
		},
	}
}

func wrappedServers(t *testing.T, human *watcher) {
	h := *human.home
	h.t = t
	sockets, err := os.MkdirTemp("", "sockets") // the test's own folder has too long a name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	h.Env = append(slices.Clone(h.Env), "HOME="+t.TempDir(), "AGENT_BROWSER_SOCKET_DIR="+sockets,
		"AGENT_BROWSER_NO_VERSION_CHECK=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	all := peers(t)
	for _, p := range all {
		p.site = OpenShop(t)
		p.agent = h.agentOf(append([]string{"wrap", "--ask", "risky", "--agent", p.name, "--"}, p.command...))
		p.signsInAndSaves(t, human)
	}
	// Most of what follows is waiting, which the servers do side by side.
	together := func(story func(*peer, *testing.T, *watcher)) {
		var stories sync.WaitGroup
		for _, p := range all {
			stories.Go(func() { story(p, t, human) })
		}
		stories.Wait()
		if t.Failed() {
			t.FailNow()
		}
	}
	together((*peer).isDenied)
	together((*peer).isApprovedLate)
	h.joins(t, link.Hello{Hold: 3 * time.Second})
	together((*peer).isApprovedAfterHeld)

	for _, p := range all {
		p.agent.Leaves()
		id, steps := human.runOf(t, p.name)
		got := slices.DeleteFunc(inferred(steps), func(name string) bool { return strings.HasSuffix(name, " held") })
		want := append(slices.Clone(shopSteps), `click button "Delete" in row "Alpha 48.50" denied`,
			`click button "Delete" in row "Beta 12.00"`, `click button "Delete" in row "Gamma 230.00"`)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s's steps:\n%s", p.name, diff)
		}
		if steps[0].Tool != p.open || steps[0].Inferred || steps[1].Parent != steps[0].Call {
			t.Errorf("%s should stand around the first step: %+v", p.open, steps[:2])
		}
		human.checkShopRun(t, id, steps)
		p.site.ReceivedNo("DELETE /api/orders/1")
		p.site.ReceivedOne("DELETE /api/orders/2")
		p.site.ReceivedOne("DELETE /api/orders/3")
		p.site.ReceivedNo("DELETE /api/orders/4")
	}
}

func (p *peer) signsInAndSaves(t *testing.T, human *watcher) {
	fills := func(label, text string) {
		p.begins(p.fill, p.element(p, "textbox", label, 0), Args{p.textArg: text}).Succeeds()
	}
	p.begins(p.open, Args{"url": p.site.URL + "/login"}).Succeeds()
	fills("Email", shop.Email)
	fills("Password", shop.Password)
	p.begins(p.click, p.element(p, "button", "Sign in", 0)).Succeeds()
	fills("Title", "Tyre")
	save := p.element(p, "button", "Save", 0)

	human.does(t, recordings.Command{Op: recordings.OpPause, Agent: p.name})
	call := p.begins(p.click, save)
	human.card(t, p.name, p.click)
	p.site.ReceivedNo("POST /api/items")
	human.does(t, recordings.Command{Op: recordings.OpMessage, Agent: p.name, Text: "mind the totals"})
	human.does(t, recordings.Command{Op: recordings.OpResume})
	call.Succeeds("mind the totals")
	p.site.ReceivedOne("POST /api/items")
}

func (p *peer) isDenied(t *testing.T, human *watcher) {
	call := p.begins(p.click, p.element(p, "button", "Delete", 0))
	card := human.card(t, p.name, `click button "Delete" in row "Alpha`)
	human.does(t, recordings.Command{Op: recordings.OpDeny, Hold: card.ID, Text: "wrong row"})
	call.FailsWith("denied", "wrong row", "Nothing was done")

	call = p.begins(p.js, Args{p.scriptArg: `() => fetch("/api/orders/4", {method: "DELETE"})`})
	human.does(t, recordings.Command{Op: recordings.OpDeny, Hold: human.card(t, p.name, p.js).ID, Text: "no scripts"})
	call.FailsWith("denied", "no scripts")
}

func (p *peer) isApprovedLate(t *testing.T, human *watcher) {
	call := p.begins(p.click, p.element(p, "button", "Delete", 1))
	card := human.card(t, p.name, "Beta")
	time.Sleep(20 * time.Second) // the human thinks, for longer than two of the servers wait
	p.site.ReceivedNo("DELETE /api/orders/2")
	human.does(t, recordings.Command{Op: recordings.OpApprove, Hold: card.ID})
	call.Succeeds("approved")
	p.site.ReceivedOne("DELETE /api/orders/2")
}

func (p *peer) isApprovedAfterHeld(t *testing.T, human *watcher) {
	gamma := p.element(p, "button", "Delete", 1)
	p.begins(p.click, gamma).FailsWith("held", "Gamma", "Send the same call again")
	human.does(t, recordings.Command{Op: recordings.OpApprove, Hold: human.card(t, p.name, "Gamma").ID})
	p.site.ReceivedNo("DELETE /api/orders/3")
	p.begins(p.click, gamma).Succeeds("approved")
}
