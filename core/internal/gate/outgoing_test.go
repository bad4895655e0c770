package gate_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func (s *scene) addRule(text string) { s.do(command{Op: recordings.OpAddRule, Text: text}) }

// awaits waits until the site has had a request.
func (s *scene) awaits(request string) {
	s.t.Helper()
	testkit.Eventually(s.t, "the site gets "+request, func() bool { return slices.Contains(s.site.Received(), request) })
}

// neverGot checks that no request so far has a text in it. It makes one more first,
// so that any that was on its way has had its chance.
func (s *scene) neverGot(text string) {
	s.t.Helper()
	s.agent.Navigate(s.site.URL + "/orders")
	for _, request := range s.site.Received() {
		if strings.Contains(request, text) {
			s.t.Errorf("the site got %s", request)
		}
	}
}

const harmlessLooking = `<button id=over onclick="fetch('/cart', {method: 'DELETE'}).catch(() => {})">Start over</button>
<button id=tidy onclick="ask('mutation { deleteRepo(id: 7) { ok } }')">Tidy</button>
<a id=reset href="#" onclick="document.forms[0].submit(); return false">Begin again</a>
<form method=post action=/basket><input type=hidden name=_method value=delete></form>
<button id=look onclick="ask('query { deleteDialog }')">Look</button>
<script>const ask = (query) => fetch('/graphql', {method: 'POST', headers: {'content-type': 'application/json'},
  body: JSON.stringify({query, variables: {password: 'open sesame 42'}})}).catch(() => {})</script>`

func TestRiskyModeHoldsWhatAnActionSends(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/cart-page", harmlessLooking))
	ends := s.begins("click", `{"target":"#over"}`)
	s.do(command{Op: recordings.OpDeny, Hold: s.card("DELETE", "/cart", "risky (DELETE)"), Text: "keep it"})
	ends("")

	ends = s.begins("click", `{"target":"#tidy"}`)
	card := s.next(func(e recordings.Event) bool { return e.Hold != nil }).Hold
	if card.Reason != "risky (mutation deleteRepo)" || !strings.Contains(card.Body, "deleteRepo(id: 7)") || strings.Contains(card.Body, "sesame") {
		t.Errorf("the card is %+v", card)
	}
	s.changed()
	s.do(command{Op: recordings.OpApprove, Hold: card.ID})
	ends("")
	s.agent.Click("#look")
	s.changed("POST /graphql", "POST /graphql")

	ends = s.begins("click", `{"target":"#reset"}`)
	s.do(command{Op: recordings.OpDeny, Hold: s.card("POST", "/basket", "risky (DELETE)")})
	ends("navigation_failed")
	s.neverGot("/basket")
}

func TestEachCallIsToldOfItsHeldRequestWhoseCardGoesWithItsPage(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/cart-page", harmlessLooking))
	s.agent.Click("#over").Has("/cart waits for the human")
	s.agent.Click("#tidy").Has("/graphql waits for the human")
	s.agent.Navigate(s.site.URL + "/orders")
	for range 2 {
		s.next(func(e recordings.Event) bool { return e.Decision != nil && e.Decision.Verdict == "cancelled" })
	}
	s.changed()
}

func TestAnAgentsOwnModeHoldsItsRequests(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{Ask: "risky"})
	s.agent.Navigate(s.site.Page("/cart-page", harmlessLooking))
	ends := s.begins("click", `{"target":"#over"}`)
	hold := s.card("DELETE", "/cart")
	s.changed()
	s.do(command{Op: recordings.OpApprove, Hold: hold})
	ends("")
	s.changed("DELETE /cart")
}

func TestApprovingAClickCoversItsRiskButNoRule(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	ends := s.begins("click", `{"target":"#a"}`)
	s.do(command{Op: recordings.OpApprove, Hold: s.card("Delete")})
	ends("")
	s.changed("DELETE /orders/a")

	s.addRule("ask method:DELETE")
	ends = s.begins("click", `{"target":"#b"}`)
	s.do(command{Op: recordings.OpApprove, Hold: s.card("Delete")})
	s.do(command{Op: recordings.OpDeny, Hold: s.card("DELETE", "/orders/b")})
	ends("")
	s.neverGot("/orders/b")
}

func TestRulesReadBodies(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.addRule("deny body:wipe")
	post := func(path, body, want string) {
		t.Helper()
		s.agent.Expect(`fetch("`+path+`", {method: "POST", body: `+body+`}).then(() => "sent", () => "blocked")`, want)
	}
	post("/fits", `'{"op":"wipe"}'`, "blocked")
	post("/blob", `new Blob(["wipe"])`, "blocked")
	post("/large", `"x".repeat(2 << 20)`, "blocked")
	post("/other", `'{"op":"keep"}'`, "sent")
	s.changed("POST /other")
}

func TestARemovedRuleReleasesNothing(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.addRule("ask method:DELETE")
	ends := s.begins("click", `{"target":"#a"}`)
	hold := s.card("DELETE")
	s.do(command{Op: recordings.OpRemoveRule, Text: "ask method:DELETE"})
	s.do(command{Op: recordings.OpDeny, Hold: hold})
	ends("")
	s.agent.Click("#b")
	s.changed("DELETE /orders/b")
}

const detours = `<button id=script onclick="location.href = '/do/script'">Script</button>
<button id=popup onclick="window.open('/do/popup')">Popup</button>
<button id=frame onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: '/do/frame'}))">Frame</button>
<a id=hop href=/hop>Hop</a> <a id=link href=/do/link>Link</a>`

func detour(t *testing.T, rule string) (s *scene, home string) {
	s = shared(t, core.AgentOptions{})
	s.site.Handle("/hop", http.RedirectHandler("/do/redirect", http.StatusFound))
	s.site.HandleFunc("/do/", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<h1>Done</h1>")) })
	s.addRule(rule)
	return s, s.site.Page("/detours", detours)
}

func TestADeniedURLIsNotReachedByAnyRoad(t *testing.T) {
	t.Parallel()
	s, home := detour(t, "deny url:/do/")
	for _, target := range []string{"#script", "#popup", "#frame", "#hop", "#link"} {
		s.agent.Navigate(home)
		reply, _ := s.agent.Call("click", testkit.Args{"target": target})
		reply.Has("deny url:/do/")
	}
	s.neverGot("/do/")
	s.own("navigate", `{"url":"`+s.site.URL+`/do/human"}`)
	s.awaits("GET /do/human")
}

func TestAURLIsAskedAboutOnce(t *testing.T) {
	t.Parallel()
	s, home := detour(t, "ask url:/do/")
	approve := func(tool string, args testkit.Args, card, request string) {
		t.Helper()
		s.agent.Navigate(home)
		ends := s.begins(tool, args)
		hold := s.card(card)
		if slices.Contains(s.site.Received(), request) {
			t.Errorf("%s came before it was approved", request)
		}
		s.do(command{Op: recordings.OpApprove, Hold: hold})
		ends("") // a second card would keep it waiting
		s.awaits(request)
	}
	approve("click", testkit.Args{"target": "#link"}, "click", "GET /do/link")
	approve("navigate", testkit.Args{"url": s.site.URL + "/do/typed"}, "navigate", "GET /do/typed")
	approve("click", testkit.Args{"target": "#script"}, "GET", "GET /do/script")
	approve("click", testkit.Args{"target": "#hop"}, "GET", "GET /do/redirect")
}

// lastWords sends what rules forbid in every way that outlives a page, and then one
// request that they allow.
const lastWords = `<h1>Draft</h1><button onclick="fetch('/forbidden/held', {method: 'PATCH', keepalive: true}).catch(() => {})">Hold</button>
<script>
  addEventListener('pagehide', () => {
    fetch('/forbidden/keepalive', {method: 'DELETE', keepalive: true});
    navigator.sendBeacon('/forbidden/beacon', 'bye');
    fetch('/forbidden/asked', {method: 'PATCH', keepalive: true});
    fetch('/allowed', {method: 'PUT', keepalive: true});
  });
  document.addEventListener('visibilitychange', () => fetch('/forbidden/hidden', {method: 'DELETE', keepalive: true}));
</script>`

// leaving opens lastWords in a workbench of its own, with a request held.
func leaving(t *testing.T) *scene {
	s := stage(t, testkit.Open(t, core.Options{}), core.AgentOptions{})
	s.site.Page("/draft", lastWords)
	s.agent.Navigate(s.site.Page("/framed", lastWords+`<iframe src={{other}}/draft></iframe>`))
	s.addRule("deny method:DELETE,POST")
	s.addRule("ask method:PATCH")
	s.agent.Eval(`document.querySelector("button").click()`)
	s.card("PATCH", "/forbidden/held")
	return s
}

// quiet checks that nothing forbidden came, once the site has heard from another browser.
func (s *scene) quiet() {
	s.t.Helper()
	s.agent = testkit.NewAgent(s.t)
	s.neverGot("/forbidden/")
}

func TestAPageThatIsLeftGetsNothingPastTheRules(t *testing.T) {
	t.Parallel()
	s := leaving(t)
	s.agent.Navigate(s.site.Other + "/orders")
	s.awaits("PUT /allowed")
	testkit.Succeeds(t, s.agent.Close())
	s.quiet()
}

func TestAClosingTabGetsNothingPastTheRules(t *testing.T) {
	t.Parallel()
	s := leaving(t)
	s.agent.Must("switch_tab", `{"action":"close"}`)
	s.awaits("PUT /allowed")

	s.agent.Navigate(s.site.URL + "/orders")
	s.agent.Eval(`void fetchLater("/forbidden/later", {method: "DELETE"})`)
	s.agent.Eval(`void fetchLater("/allowed/later", {method: "PUT"})`)
	s.agent.Navigate(s.site.Other + "/orders")
	s.awaits("PUT /allowed/later")
	s.quiet()
}

func TestALeavingAgentsTabGetsNothingPastTheRules(t *testing.T) {
	t.Parallel()
	s := leaving(t)
	testkit.Succeeds(t, s.agent.Close())
	s.quiet()
}

func TestAClosingWorkbenchGetsNothingPastTheRules(t *testing.T) {
	t.Parallel()
	s := leaving(t)
	// An agent whose tab stays open when it leaves.
	stayer, err := s.bench.Agent(core.AgentOptions{Name: "stayer"})
	testkit.Succeeds(t, err)
	_, err = stayer.Call(t.Context(), "navigate", testkit.Args{"url": s.site.URL + "/draft"})
	testkit.Succeeds(t, err)
	testkit.Succeeds(t, s.bench.Close())
	s.quiet()
}

func TestAReloadThatSendsAFormAgainIsJudgedAsSendingIt(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.site.HandleFunc("/charge", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("Charged")) })
	s.site.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/form", http.StatusSeeOther) })
	s.agent.Navigate(s.site.Page("/form", `<form method=post><button formaction=/save>Save</button><button formaction=/charge>Buy</button></form>`))
	const reload = `{"action":"reload"}`
	s.agent.Click(`button "Save"`)
	s.agent.Must("navigate", reload).Lacks("again")
	s.agent.Click(`button "Buy"`)
	s.agent.Must("navigate", reload).Has("a reload sends again")
	sent := []string{"POST /save", "POST /charge", "POST /charge"}
	s.changed(sent...)

	s.do(command{Op: recordings.OpAsk, Text: "risky"})
	s.addRule("allow name:Buy")
	ends := s.begins("navigate", reload)
	s.do(command{Op: recordings.OpDeny, Hold: s.card("sends the page's form again", "risky (form)")})
	ends("denied")
	s.addRule("deny name:Buy")
	s.agent.Fails("denied", "navigate", reload).Has("sends the page's form again")

	s.agent.Navigate(s.site.URL + "/charge")
	s.agent.Must("navigate", reload)
	s.changed(sent...)
}
