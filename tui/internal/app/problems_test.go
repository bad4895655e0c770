package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

func (s *script) logs(m rec.Console) { s.event(rec.Event{Kind: rec.KindConsole, Console: &m}) }

func (s *script) fetches(q rec.Request) {
	q.Type = "Fetch"
	q.Started = s.now
	s.event(rec.Event{Kind: rec.KindRequest, Request: &q})
}

func (s *script) looks() {
	s.begin("view_page", fmt.Sprintf(`{"query":"q%d"}`, s.calls), "")
	s.reply(rec.Reply{})
}

func TestProblemsAreCountedListedAndLeadToTheirCalls(t *testing.T) {
	atBothSizes(t, func(u *user) {
		u.shop(500)
		u.looks()
		u.request("r5", "POST", "/api/items", 500, "Fetch", `{"title":"again"}`, `{"error":"still required"}`)
		u.sees("! 3 problems")
		u.presses("! j")
		u.golden("problems")
		u.sees("×2", "title is required")
		u.presses("l")
		u.sees("2 of 2 times", "still required")
		u.presses("enter")
		u.sees("▸ 7 ! view_page", `{"title":"again"}`)

		u.presses("! j enter")
		u.sees("▸ 6 ! click", "at save (app.js:41)")
	})
}

func TestACallIsMarkedForWhatItCausedAndNotForWhatItSaw(t *testing.T) {
	u := start(t, 160, 45)
	u.shop(200)
	u.looks()
	u.logs(rec.Console{Level: "error", Text: "saving failed late", Cause: rec.Cause{Call: 6}})
	u.fetches(rec.Request{ID: "r9", Exchange: rec.Exchange{Method: "GET", URL: site + "/poll", Status: 502, Cause: rec.Cause{Background: true}}})
	u.sees(" 6 ! click", "▸ 7 ✓ view_page", "from call 6", "background", "none from this call")
	u.presses("!")
	u.sees("6 ! console error: saving failed late (seen at call 7)", "7 · background: GET /poll 502")
}

func TestARequestBecomesAProblemByWaiting(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.fetches(rec.Request{ID: "r9", Pending: true, Exchange: rec.Exchange{Method: "GET", URL: site + "/report", Cause: rec.Cause{Call: 6}}})
	u.waits(3 * time.Second)
	u.sees("▸ 6 ✓ click")
	u.waits(10 * time.Second)
	u.sees("▸ 6 ! click", "GET /report has had no answer", "! 2 problems")
	if len(u.timers) > 0 {
		t.Errorf("%d timers are left", len(u.timers))
	}
}

func TestOperationsAreNamedAndObjectsUnfold(t *testing.T) {
	u := start(t, 120, 35)
	u.shop(200)
	u.fetches(rec.Request{ID: "r9", Exchange: rec.Exchange{Method: "POST", URL: site + "/graphql", Status: 200, Operation: "GetCustomer", APIError: "not found"}})
	u.logs(rec.Console{Level: "log", Text: "cart {owner: Object}", Objects: &rec.LoggedObjects{json.RawMessage(`{"owner":{"city":"Oslo"}}`)}})
	u.sees("▸ 6 ! click", "POST /graphql GetCustomer 200 with errors", "{…} cart")
	u.presses("5 enter")
	u.sees(`    "city": "Oslo"`)
}

func TestEachAgentsCallsHaveTheNumbersOfItsRecording(t *testing.T) {
	u := start(t, 120, 35)
	u.shop(200)
	u.join("codex")
	u.looks()
	u.sees(" 6 ✓ claude-code click", "▸ 1 ✓ codex view_page")
}

func TestANavigationDividesOldErrorsFromNewOnes(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.url = site + "/help"
	u.begin("navigate", `{"url":"/help"}`, "")
	u.reply(rec.Reply{Effects: rec.Effects{Navigated: true}})
	for pane, old := range map[string]string{"4": "500 POST", "5": "✗ Uncaught TypeError"} {
		u.presses(pane + " G y enter")
		_, after, _ := strings.Cut(u.screen(), old)
		if !strings.Contains(after, "→ /help call 7 ┄") {
			t.Errorf("no navigation follows %q:\n%s", old, u.screen())
		}
	}
}

func TestASearchLeadsToThePlace(t *testing.T) {
	for word, want := range map[string][2]string{
		"autumn":   {"found, in Page", `▸░ [e11] clickable "Autumn report"`},
		"retrying": {"found, in Console", "▸▎ ! retrying in 2 s"},
		"needle":   {"found, in Network", `"a needle"`},
	} {
		u := start(t, 80, 24)
		u.shop(500)
		u.request("r9", "GET", "/api/hay", 200, "Fetch", "", "["+strings.Repeat(`"hay",`, 200)+`"a needle"]`)
		u.presses("/")
		u.types(word)
		u.sees(want[0])
		u.presses("enter enter")
		u.sees(want[1])
	}
}

func TestACopyHasNoLineBreaksOrRulesOfTheScreen(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	text := strings.Repeat("a long message, ", 20) + strings.Repeat("x", 200)
	u.console("error", text, "app.js:7")
	u.presses("5 enter y")
	if want := "error app.js:7\n" + text; u.clipboard != want {
		t.Errorf("copied %q, want %q", u.clipboard, want)
	}
}

func TestCortexHasALineOnlyWithSomethingToSay(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.seesNo("Cortex (")
	u.cortex(rec.Cortex{PageType: "login", Friction: "repeated call", Advice: "Look first."})
	u.sees("Cortex (login): repeated call  Look first.")
	u.presses("6")
	u.sees("Hit rate  50%  1 of 2", "Baseline  50%  by always guessing click")
}

func TestTheRulesPanelStaysForTheNextRule(t *testing.T) {
	u := start(t, 80, 24)
	u.presses("b")
	u.types("ask name:pay")
	u.presses("enter")
	u.refuse = errors.New("no such field")
	u.types("deny q:x")
	u.presses("enter")
	u.sent(rec.Command{Op: rec.OpAddRule, Text: "ask name:pay"}, rec.Command{Op: rec.OpAddRule, Text: "deny q:x"})
	u.sees("› deny q:x", "no such field")
}

func TestAMessageGoesToTheChosenAgent(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.join("codex")
	u.looks()
	u.presses("m up")
	u.types("stop")
	u.presses("enter")
	u.sent(rec.Command{Op: rec.OpMessage, Agent: "claude-code", Text: "stop"})
}

func TestAnAnswerToOneCardIsNotShownUnderTheNext(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.deleteBeta()
	u.waits(time.Second)
	u.answer = "Approved."
	u.presses("a")
	u.decide(1, "approved", "")
	u.sees("✓ Approved.")
	u.hold(rec.Hold{ID: 2, Kind: rec.HoldRequest, What: "DELETE /api/orders/2"})
	u.sees("DELETE /api/orders/2")
	u.seesNo("✓ Approved.")
}

func TestAHeadlessTakeoverOffersNoWindow(t *testing.T) {
	u := start(t, 120, 35)
	u.shop(200)
	u.state(rec.State{Takeover: true})
	u.sees("in Chrome")
	u.state(rec.State{Takeover: true, Headless: true})
	u.sees("You have the browser")
	u.seesNo("in Chrome")
}

func TestAProblemIsSentToTheAgentFromTheList(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.fetches(rec.Request{ID: "r9", Exchange: rec.Exchange{Method: "POST", URL: site + "/graphql", Status: 200, Operation: "GetCustomer", APIError: "gone"}})
	u.looks()
	u.presses("! j")
	u.sees("s send")
	u.presses("s")
	u.sees("Send as a note", `request r9: POST /graphql GetCustomer 200 with errors: "gone"`)
}

func TestARowCountsOnlyTheChangesThatItsCallMade(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.begin("evaluate", `{"expression":"tick()"}`, "")
	u.reply(rec.Reply{Effects: rec.Effects{Changes: []rec.Change{{Op: "NEW"}, {Op: "NEW", Cause: rec.Cause{Background: true}}}}})
	u.sees("tick()  1 new")
}
