package gate_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestRulesStopCallsAndRequests(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.do(command{Op: recordings.OpAddRule, Text: "deny role:button name:save"})
	s.agent.Fails("denied", "click", `{"target":"#save"}`).Has("deny role:button name:save")

	s.do(command{Op: recordings.OpAddRule, Text: "method:DELETE"})
	s.agent.Click("#a").Has("waits for the human")
	s.do(command{Op: recordings.OpDeny, Hold: s.card("DELETE", "/orders/a"), Text: "keep Alpha"})
	s.agent.Click("#b").Has("keep Alpha")
	hold := s.card("DELETE", "/orders/b")
	s.changed()
	s.do(command{Op: recordings.OpApprove, Hold: hold})
	s.changed("DELETE /orders/b")
}

// A tab that the user's modifier opens sends its request before it is attached.
func TestRulesStopANewTabsFirstRequest(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.do(command{Op: recordings.OpAddRule, Text: "method:POST"})
	home := s.agent.Navigate(s.site.Page("/forms", `<form method=post action=/held><button id=same>Go</button></form>
		<form method=post action=/once target=_blank><button id=blank>Go</button></form>`)).Tab
	ends := s.begins("click", `{"target":"#same","modifiers":["ControlOrMeta"]}`)
	s.do(command{Op: recordings.OpDeny, Hold: s.card("POST", "/held"), Text: "not now"})
	ends("navigation_failed").Has("not now")
	ends = s.begins("click", testkit.Args{"target": "#blank", "tab": home})
	s.do(command{Op: recordings.OpApprove, Hold: s.card("POST", "/once")})
	ends("")
	s.changed("POST /once")
}

// tries has the page reach for a forbidden site in every way, and then checks
// that nothing came.
func (s *scene) tries(forbidden *testkit.Site, base string) {
	s.t.Helper()
	s.site.Handle("/hop", http.RedirectHandler(base+"/redirected", http.StatusFound))
	s.site.Page("/worker.js", `fetch("`+base+`/worker").finally(() => postMessage(1))`)
	s.agent.Fails("forbidden", "navigate", testkit.Args{"url": base + "/direct"})
	s.agent.Fails("forbidden", "navigate", testkit.Args{"url": s.site.URL + "/hop"})
	s.agent.Navigate(s.site.Page("/links", strings.ReplaceAll(`<iframe src=BASE/frame></iframe><img src=BASE/image>
		<a id=link href=BASE/link target=_blank>Link</a> <a id=hop href=/hop target=_blank>Hop</a>
		<a id=plain href=BASE/plain>Plain</a> <button id=open onclick="window.open('BASE/popup')">Open</button>`, "BASE", base)))
	s.agent.Expect(`fetch("`+base+`/fetch", {mode: "no-cors"}).then(() => "sent", () => "blocked")`, "blocked")
	s.agent.Expect(`new Promise((done) => { new Worker("/worker.js").onmessage = () => done(true) })`, true)
	home := s.agent.View().Tab
	for _, target := range []string{"#link", "#hop", "#open"} {
		s.agent.Fails("forbidden", "click", testkit.Args{"target": target, "tab": home})
	}
	if got := forbidden.Received(); len(got) > 0 {
		s.t.Errorf("the forbidden site got %q", got)
	}
}

func TestTheAllowlistHoldsAgainstRedirectsPopupsAndScripts(t *testing.T) {
	t.Parallel()
	outside := testkit.Serve(t)
	bench := testkit.Open(t, core.Options{AllowOrigins: []string{"127.0.0.1"}})
	s := stage(t, bench, core.AgentOptions{})
	s.tries(outside, outside.Other)
	s.site.Page("/shared.js", `onconnect = (e) => fetch("`+outside.Other+`/shared").finally(() => e.ports[0].postMessage(1))`)
	s.agent.Navigate(s.site.URL + "/links")
	s.agent.Expect(`new Promise((done) => { new SharedWorker("/shared.js").port.onmessage = () => done(true) })`, true)
	s.agent.Fails("forbidden", "click", `{"target":"#plain","button":"middle"}`).Has("Opened new tab")
	if got := outside.Received(); len(got) > 0 {
		t.Errorf("the forbidden site got %q", got)
	}
}

func TestTheAllowlistHoldsAgainstWebSockets(t *testing.T) {
	t.Parallel()
	inside, outside := testkit.Serve(t), testkit.Serve(t)
	// Not testkit.Open, whose own resolver rules would take the place of the allowlist's.
	bench, err := core.Open(context.Background(), core.Options{Browser: cdp.Options{Headless: true}, AllowOrigins: []string{inside.URL}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bench.Close() })
	agent := testkit.Connect(t, bench, core.AgentOptions{})
	agent.Navigate(inside.Page("/", "Home"))
	for _, origin := range []string{inside.URL, outside.URL, outside.Other} {
		agent.Expect(`new Promise((done) => { new WebSocket("`+origin+`/socket").onclose = () => done(true) })`, true)
	}
	if !slices.Contains(inside.Received(), "GET /socket") || len(outside.Received()) > 0 {
		t.Errorf("the allowed site got %q and the other %q", inside.Received(), outside.Received())
	}
}

func TestTheBrowserCannotOpenTheWorkbenchsOwnPort(t *testing.T) {
	t.Parallel()
	own := testkit.Serve(t)
	bench := testkit.Open(t, core.Options{OwnPorts: func() []int { return []int{origins.Port(own.URL)} }})
	stage(t, bench, core.AgentOptions{}).tries(own, own.URL)
}

func TestASecretStaysOnItsSite(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{Grants: core.Grants{Secrets: map[string]core.Secret{"SHOP": {Value: password}}}})
	login := s.site.Page("/login", `<input id=pw type=password aria-label=Password><input id=note aria-label=Note>
		<iframe src={{other}}/frame></iframe>`)
	s.site.Page("/frame", `<input id=theirs type=password aria-label=Theirs>`)
	s.agent.Navigate(login)
	s.agent.Must("type", `{"target":"#pw","text":"{{secret:SHOP}}"}`).Lacks(password)
	s.agent.Expect("pw.value.length", len(password))
	s.agent.Fails("forbidden", "type", `{"target":"#note","text":"{{secret:SHOP}}"}`)
	s.agent.Fails("forbidden", "type", `{"target":"#theirs","text":"{{secret:SHOP}}"}`)
	s.agent.Navigate(s.site.Other + "/login")
	s.agent.Fails("forbidden", "type", `{"target":"#pw","text":"{{secret:SHOP}}"}`)
	s.agent.Expect("pw.value", "")
}
