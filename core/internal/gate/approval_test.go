package gate_test

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

const deleteBeta = `{"target":"#b"}`

// impatient agents are answered "held" at once.
var impatient = core.AgentOptions{Hold: time.Millisecond}

func TestADeniedCallNeverReachesTheSite(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	ends := s.begins("click", deleteBeta)
	hold := s.card(`click button "Delete" in row "Beta"`, "risky (name)", "/orders")
	s.do(command{Op: recordings.OpDeny, Hold: hold, Text: "wrong row"})
	if _, err := s.try(command{Op: recordings.OpApprove, Hold: hold}); err == nil {
		t.Error("a second answer was taken")
	}
	ends("denied").Has("wrong row")
	s.agent.Click("#save")
	s.changed("POST /save")
}

func TestWhatACallCanDoFollowsFromItsArguments(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", impatient)
	s.agent.Must("type", `{"target":"#amount","text":"5"}`)
	for _, c := range [][3]string{
		{"type", `{"target":"#amount","text":"5","submit":true}`, "form"},
		{"press_key", `{"key":"Return"}`, "form"},
		{"press_key", `{"key":"Space","target":"#b"}`, "name"},
		{"evaluate", `{"expression":"1"}`, "script"},
		{"wait_for", `{"js":"true"}`, "script"},
	} {
		s.agent.Fails("held", c[0], c[1]).Has("risky (" + c[2] + ")")
	}
	s.agent.Must("hover", deleteBeta)
	s.agent.Must("press_key", `{"key":"Tab"}`)
	s.changed()
}

func TestTheSameCallCollectsItsApprovalAndRunsOnce(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", impatient)
	s.agent.Fails("held", "click", deleteBeta).Has("Nobody is watching", "same call again")
	hold := s.card()
	s.agent.Fails("held", "click", `{"why":"still waiting","selector":"#b"}`)
	if again := s.card(); again != hold {
		t.Errorf("hold %d became %d", hold, again)
	}
	s.do(command{Op: recordings.OpApprove, Hold: hold})
	s.agent.View().Has("It has not run")
	s.changed()
	s.agent.Must("click", deleteBeta).Has("approved")
	s.agent.Fails("held", "click", deleteBeta)
	s.changed("DELETE /orders/b")
}

func TestAnElementThatChangesIsAskedAboutAgain(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	ends := s.begins("click", deleteBeta)
	hold := s.card("Beta")
	s.own("evaluate", `{"expression":"document.getElementById('name').textContent = 'Gamma'"}`)
	s.do(command{Op: recordings.OpApprove, Hold: hold})
	hold = s.card("Gamma")

	s.own("navigate", `{"action":"reload"}`)
	if _, err := s.try(command{Op: recordings.OpApprove, Hold: hold}); err == nil {
		t.Error("an approval outlived its page")
	}
	s.do(command{Op: recordings.OpDeny, Hold: s.card("Beta")})
	ends("denied")
	s.changed()
}

func TestEditRetargetAndAlways(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	ends := s.begins("type", `{"target":"#amount","text":"500","submit":true}`)
	hold := s.card(`"500"`, "Amount")
	if _, err := s.try(command{Op: recordings.OpEdit, Hold: hold, Args: []byte(`{"txet":"5"}`)}); err == nil {
		t.Error("broken arguments were taken")
	}
	s.do(command{Op: recordings.OpEdit, Hold: hold, Args: []byte(`{"target":"#amount","text":"5","submit":true}`)})
	ends("").Has("edited", `"text":"5"`)
	s.agent.Navigate(s.site.URL + "/orders")

	ends = s.begins("click", deleteBeta)
	s.do(command{Op: recordings.OpRetarget, Hold: s.card("Beta"), Target: "#a"})
	ends("").Has("retargeted", "Alpha")

	ends = s.begins("click", deleteBeta)
	s.do(command{Op: recordings.OpAlways, Hold: s.card("Beta")})
	ends("").Has("approved")
	s.agent.Click("#a")
	s.changed("GET /done?amount=5", "DELETE /orders/a", "DELETE /orders/b", "DELETE /orders/a")
}

func TestACancelledOrStoppedCallNeverRuns(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	ctx, cancel := context.WithCancel(t.Context())
	wait := s.agent.Start(ctx, "click", testkit.Args{"target": "#b"}, nil)
	hold := s.card()
	cancel()
	_, _ = s.try(command{Op: recordings.OpApprove, Hold: hold}) // it may be too late already
	if _, err := wait(); err == nil {
		t.Error("the cancelled call ran")
	}

	for tool, args := range map[string]string{"click": deleteBeta, "wait_for": `{"text":"never","timeout":60000}`} {
		ends := s.begins(tool, args)
		started := s.next(func(e recordings.Event) bool { return e.Invocation != nil && e.Invocation.Tool == tool })
		s.do(command{Op: recordings.OpStop, Call: started.Call})
		ends("cancelled").Has("human")
	}
	s.agent.Click("#save")
	s.changed("POST /save")
}

func TestTwentyHeldCallsStarveNobody(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	var ends []func(string) testkit.Reply
	var holds []int64
	for range 20 {
		ends, holds = append(ends, s.begins("click", deleteBeta)), append(holds, s.card())
	}
	other := testkit.NewAgent(t)
	other.Navigate(s.site.URL + "/orders")
	other.Click("#save")
	s.agent.View().Has("Orders")
	if held := s.bench.Status().Held; held != 20 {
		t.Errorf("%d are held", held)
	}
	for i, hold := range holds {
		s.do(command{Op: recordings.OpDeny, Hold: hold})
		ends[i]("denied")
	}
	s.changed("POST /save")
}

func TestPauseStepAndResume(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	alpha := s.agent.View().Refs("button", "Delete")[0]
	s.do(command{Op: recordings.OpPause})
	first := s.begins("click", testkit.Args{"target": alpha})
	s.card("paused", "Alpha")
	second := s.begins("click", deleteBeta)
	s.card("paused", "click #b")
	s.own("click", `{"target":"#save"}`)
	s.do(command{Op: recordings.OpStep})
	told := first("").Text
	s.changed("POST /save", "DELETE /orders/a")
	s.do(command{Op: recordings.OpMessage, Agent: s.agent.Name(), Text: "Leave Gamma alone"})
	s.do(command{Op: recordings.OpResume})
	reply := second("")
	reply.Text += told
	reply.Has("Leave Gamma alone", `button "Save"`)
	s.changed("POST /save", "DELETE /orders/a", "DELETE /orders/b")
}

func TestAFormThatChangesIsAskedAboutAgain(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	s.agent.Must("type", `{"target":"#amount","text":"5"}`)
	ends := s.begins("click", `{"target":"text=Pay now"}`)
	hold := s.card("Pay now")
	s.agent.Must("type", `{"target":"#amount","text":"5000"}`)
	s.do(command{Op: recordings.OpApprove, Hold: hold})
	s.do(command{Op: recordings.OpDeny, Hold: s.card("changed after you approved")})
	ends("denied")
	s.changed()
}

func TestElementsThatAppearOrChangeLaterPassTheGateToo(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{Hold: time.Millisecond})
	for _, before := range []string{"", "<button id=erase>Next</button>"} {
		s.site = testkit.Serve(t)
		s.agent.Navigate(s.site.Page("/menu", `<script>const post = (path) => fetch(path, {method: 'POST'})</script>
			<button id=more onclick="post('/more').then(() => later.innerHTML = '<button id=erase>Erase all</button>')">More</button>
			<div id=later onclick="post('/erase')">`+before+`</div>`))
		const args = `{"click_first":"#more","until":"Erase all","then_click":"#erase","timeout":60000}`
		s.agent.Fails("held", "observe", args)
		s.changed("POST /more")
		s.do(command{Op: recordings.OpApprove, Hold: s.card(`button "Erase all"`, "risky (name)")})
		s.agent.Must("observe", args)
		s.changed("POST /more", "POST /erase")
	}
}

func TestAnOptionIsJudgedLikeAButton(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{Hold: time.Millisecond})
	s.agent.Navigate(s.site.Page("/bulk", `<select id=do aria-label=Actions onchange="fetch('/' + value, {method: 'POST'})">
		<option>Choose<option value=x>Delete selected<option value=sort>Order by date</select>`))
	s.agent.Fails("held", "select_option", `{"target":"#do","values":["x"]}`)
	s.do(command{Op: recordings.OpAddRule, Text: "deny name:delete"})
	s.agent.Fails("denied", "fill_form", `{"fields":[{"target":"#do","value":"Delete selected"}]}`)
	s.agent.Must("select_option", `{"target":"#do","values":["sort"]}`)
	s.changed("POST /sort")
}

func TestAReasonThatQuotesAPasswordIsLoggedWithoutIt(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/login", `<input id=q aria-label=Find><input id=pw type=password>`))
	s.agent.Must("type", `{"target":"#q","text":"red shoes","why":"find red shoes"}`)
	s.agent.Must("type", `{"target":"#pw","text":"Quoted-once-1","why":"use Quoted-once-1"}`)
	s.agent.Must("run_plan", `{"why":"use Quoted-twice-2","steps":[{"tool":"hover","args":{"target":"#q"}},
		{"tool":"type","args":{"target":"#pw","text":"Quoted-twice-2","why":"type Quoted-twice-2"}}]}`)
	s.agent.Must("fill_form", `{"why":"use alice-Quoted-3","fields":[{"target":"#q","value":"alice-Quo"},{"target":"#pw","value":"alice-Quoted-3"}]}`)
	s.agent.Must("run_plan", `{"vars":{"user":{"password":"Quoted-var-5"}},"steps":[
		{"tool":"hover","args":{"target":"#q","why":"before Quoted-later-4 and $user.password"}},
		{"tool":"configure_session","args":{"why":"before Quoted-later-4"}},
		{"tool":"hover","args":{"target":"#q","why":"on to Quoted-later-4"},"suspend":true},
		{"tool":"type","args":{"target":"#q","text":"SKU-1042","why":"find SKU-1042"}},
		{"tool":"fill_form","args":{"fields":[{"target":"#pw","value":"Quoted-later-4"}]}},
		{"tool":"type","args":{"target":"#pw","text":"$user.password"}}]}`)
	s.agent.Must("run_plan", `{"resume":"p1","why":"now for Quoted-later-4"}`)
	s.agent.Must("hover", `{"target":"#q","why":"last"}`)
	var events []recordings.Event
	s.next(func(e recordings.Event) bool {
		events = append(events, e)
		return e.Invocation != nil && e.Invocation.Why == "last"
	})
	if logged, _ := json.Marshal(events); bytes.Contains(logged, []byte("ted-")) {
		t.Errorf("%s", logged)
	}
	for _, why := range []string{"find red shoes", "find SKU-1042", "on to " + recordings.Withheld} {
		if !slices.ContainsFunc(recordings.Steps(events), func(s recordings.Step) bool { return s.Why == why }) {
			t.Errorf("no step has the reason %q", why)
		}
	}
}

func TestAnEditKeepsThePasswordThatTheLogHides(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/login", signIn))
	s.do(command{Op: recordings.OpAddRule, Text: "tool:type"})
	ends := s.begins("type", testkit.Args{"target": "#pw", "text": password, "submit": true})
	held := s.next(func(e recordings.Event) bool { return e.Hold != nil }).Hold
	name := regexp.MustCompile(`\{\{secret:\w+\}\}`).FindString(held.What)
	s.do(command{Op: recordings.OpEdit, Hold: held.ID, Args: []byte(`{"target":"#pw","text":"` + name + `"}`)})
	ends("").Lacks(password)
	s.agent.Expect("pw.value.length", len(password))
	s.changed()
}

func TestTheHeldElementIsHighlightedInChrome(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	picture := func() string { return string(s.agent.Must("capture_image", `{"format":"png"}`).Image) }
	plain := picture()
	ends := s.begins("click", deleteBeta)
	hold := s.card()
	testkit.Eventually(t, "the highlight shows", func() bool { return picture() != plain })
	s.do(command{Op: recordings.OpDeny, Hold: hold})
	ends("denied")
	testkit.Eventually(t, "the highlight goes", func() bool { return picture() == plain })
}
