package plan_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const orders = `<title>Orders</title><h1>Orders</h1>
<label>Title <input id=title></label> <label>Password <input id=password type=password></label>
<button id=add onclick="count.textContent = 'Added ' + ++n; fetch('/add', {method: 'POST'})">Add</button>
<button id=delete onclick="fetch('/delete', {method: 'POST'})">Delete</button>
<button id=open onclick="box.showModal()">Open</button> <a href="/next">Next</a>
<button id=warn onclick="said.textContent = 'Out of stock'; fetch('/missing')">Warn</button>
<p id=count>Added 0</p><p id=said role=alert></p>
<dialog id=box aria-label=Details><button id=shut onclick="box.close()">Shut</button></dialog>
<script>let n = 0</script>`

func serve(t *testing.T) *testkit.Site {
	site := testkit.Serve(t)
	site.Page("/", orders)
	site.Page("/next", `<title>Next</title><h1>Thank you</h1><button>Done</button>`)
	site.HandleFunc("POST /add", func(http.ResponseWriter, *http.Request) {})
	site.HandleFunc("POST /delete", func(http.ResponseWriter, *http.Request) {})
	return site
}

func visit(t *testing.T) (*testkit.Agent, *testkit.Site) {
	agent, site := testkit.NewAgent(t), serve(t)
	agent.Navigate(site.URL)
	return agent, site
}

func click(target string) string {
	return fmt.Sprintf(`{"tool":"click","args":{"target":%q}}`, target)
}

func steps(list ...string) string     { return `"steps":[` + strings.Join(list, ",") + `]` }
func object(members ...string) string { return "{" + strings.Join(members, ",") + "}" }

func posts(t *testing.T, site *testkit.Site, want ...string) {
	t.Helper()
	got := slices.DeleteFunc(site.Received(), func(r string) bool { return !strings.HasPrefix(r, "POST") })
	if !slices.Equal(got, want) {
		t.Errorf("the site received %v, want %v", got, want)
	}
}

func TestTheReplyIsALineAStepAndOneNetDiff(t *testing.T) {
	t.Parallel()
	agent, _ := visit(t)
	reply := agent.Must("run_plan", object(steps(click("#add"), click("#open"), click("#shut"), click("#add"))))
	reply.Has("1 Clicked", `3 Clicked`, `CHANGED text "Added 0" → "Added 2"`).Lacks("Added 1", "NEW", "REMOVED", "GONE")

	reply = agent.Must("run_plan", object(steps(click("#warn"), click("text=Next"))))
	reply.Has("GET /missing 404", `GONE alert "Out of stock"`, "Next · ", `heading "Thank you"`)
	agent.Click(reply.Refs("button", "Done")[0])

	const picture = `{"tool":"capture_image"}`
	long := `{"tool":"evaluate","args":{"expression":"'x'.repeat(7000)"}}`
	agent.Must("run_plan", object(steps(long, long, picture, picture))).Has("Ran: 1-4.", "cursor=", "last of 2 pictures")
}

func TestVariablesAndConditions(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	agent.Must("run_plan", object(`"vars":{"who":{"name":"Ada"},"file":"a","two":2}`, steps(
		`{"tool":"evaluate","params":{"expression":"({title: document.title, ids: ['#add', '#delete'], key: 'Shift'})"},"saveAs":"page"}`,
		`{"tool":"click","args":{"target":"$page.ids.0","count":"$two","modifiers":["$page.key"]},"if":"$page.title == 'Orders' && len($page.ids) == $two"}`,
		`{"tool":"click","args":{"target":"$page.ids.1"},"if":"$page.title != 'Orders'","saveAs":"never"}`,
		`{"tool":"type","args":{"target":"#title","text":"$who.name owes $5, $('a') $$who $whom $file.txt"},"if":"$never == null"}`,
		`{"tool":"view_page","args":{"query":"Added"},"saveAs":"seen"}`,
		`{"tool":"evaluate","args":{"expression":"'end'"},"if":"$seen contains 'Added 2'"}`,
	))).Has("3 Skipped", `6 "end"`).Lacks("CHANGED [")
	agent.Expect("document.querySelector('#title').value", "Ada owes $5, $('a') $who $whom a.txt")
	posts(t, site, "POST /add", "POST /add")
}

func TestAPageCannotChooseASecret(t *testing.T) {
	t.Parallel()
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Grants: core.Grants{Secrets: map[string]core.Secret{"KEY": {Value: "k-1234567"}}}})
	agent.Navigate(testkit.Serve(t).Page("/", `<title>{{secret:KEY}}</title><input id=a>`))
	agent.Fails("forbidden", "run_plan", object(steps(
		`{"tool":"evaluate","args":{"expression":"document.title"},"saveAs":"title"}`,
		`{"tool":"type","args":{"target":"#a","text":"$title"}}`)))
	agent.Expect("a.value", "")
}

func TestTheWholePlanIsCheckedFirst(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	saves := `{"tool":"evaluate","args":{"expression":"1"},"saveAs":"x"}`
	for _, c := range [][3]string{
		{"invalid_args", `{"tool":"clik"}`, "nearest is click"},
		{"invalid_args", `{"tool":"click","args":{"targt":"$x"}}`, `Did you mean "target"`},
		{"invalid_args", `{"tool":"type","args":{"target":"$x"}}`, "text is required"},
		{"invalid_args", `{"tool":"click","args":{"target":"$y"},"saveAs":"y"}`, "$y has no value"},
		{"invalid_args", `{"tool":"tab_status","if":"$x ==="}`, "if cannot be read"},
		{"invalid_args", `{"tool":"tab_status","if":"$title == 1"}`, "$title"},
		{"invalid_args", `{"tool":"tab_status","saveAs":"a b"}`, "cannot name a variable"},
		{"invalid_args", `{"tool":"run_plan"}`, "another plan"},
		{"invalid_args", `{}`, "tool is required"},
		{"forbidden", `{"tool":"navigate","args":{"url":"file:///nothing"}}`, "--allow-file"},
	} {
		agent.Fails(c[0], "run_plan", object(steps(click("#add"), saves, c[1]))).Has("Step 3", c[2], "No step ran")
	}
	agent.Fails("too_large", "run_plan", object(steps(slices.Repeat([]string{click("#add")}, plan.MaxSteps+1)...))).Has("500")
	agent.Fails("invalid_args", "run_plan", `{}`)
	agent.Fails("not_found", "run_plan", `{"parallel":[{"tab":"t999",`+steps(click("#add"))+`}]}`)
	posts(t, site)
}

func TestAValueStillToComeDoesNotFailTheCheck(t *testing.T) {
	t.Parallel()
	agent, _ := visit(t)
	saves := `{"tool":"evaluate","args":{"expression":"false"},"saveAs":"x"}`
	for _, call := range []string{
		`"tool":"navigate","args":{"action":"$x"}`,
		`"tool":"navigate","args":{"url":"file:///$x"}`,
		`"tool":"fill_form","args":{"fields":"$x"}`,
		`"tool":"press_key","args":{"key":"$x+a"}`,
	} {
		agent.Must("run_plan", object(steps(saves, `{"if":"$x",`+call+`}`))).Has("2 Skipped")
	}
}

func TestErrorStrategies(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	broken := steps(click("#add"), click("button"), click("#delete"))
	agent.Fails("ambiguous", "run_plan", object(broken)).Has("Step 2 (click) failed", "Ran: 1. Failed: 2. Not run: 3.", "Added 1")
	posts(t, site, "POST /add")
	agent.Fails("ambiguous", "run_plan", object(broken, `"errorStrategy":"continue"`)).Has("Ran: 1, 3. Failed: 2.")
	posts(t, site, "POST /add", "POST /add", "POST /delete")
	reply := agent.Fails("ambiguous", "run_plan", object(broken, `"errorStrategy":"capture_image"`)).Has("Not run: 3.")
	if len(reply.Image) == 0 {
		t.Error("the reply has no picture")
	}
}

func TestACancelledPlanSaysWhichStepsRan(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	args := object(`"errorStrategy":"continue"`, steps(click("#add"), `{"tool":"wait_for","args":{"text":"Never"}}`, click("#delete")))
	result, err := agent.Start(ctx, "run_plan", json.RawMessage(args), func(progress string) {
		if strings.HasPrefix(progress, "Step 2") {
			cancel()
		}
	})()
	if err == nil || !strings.HasPrefix(result.Text, "cancelled") || !strings.Contains(result.Text, "Ran: 1. Failed: 2. Not run: 3.") {
		t.Errorf("got:\n%s", result.Text)
	}
	posts(t, site, "POST /add")
}

func TestThePlansOwnArgumentsReachItsSteps(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	first := agent.View().Tab
	agent.Must("switch_tab", testkit.Args{"url": site.URL + "/next"})
	agent.Must("run_plan", object(`"tab":"`+first+`","until":"Added 2","snapshot":false`, steps(click("#add"), click("#add")))).Lacks("CHANGED")
	posts(t, site, "POST /add", "POST /add")
}

func TestSuspendAndResume(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	var report plan.Report
	agent.Must("run_plan", object(steps(
		click("#add"),
		`{"tool":"type","args":{"target":"#title","text":"$answer"},"suspend":"Which title?"}`,
		`{"suspend":{"question":"Delete $answer?"}}`,
		`{"tool":"click","args":{"target":"#delete"},"if":"$answer == 'yes'"}`,
	))).Has("Suspended before step 2", "Which title?", "Added 1").Decode(&report)
	resume := func(answer string) testkit.Args {
		return testkit.Args{"resume": testkit.Args{"planId": report.ID, "answer": answer}}
	}
	testkit.NewAgent(t).Fails("not_found", "run_plan", resume("not mine"))
	agent.Must("run_plan", resume("Gamma")).Has("Delete Gamma?", `2 Typed`).Lacks("1 Clicked")
	agent.Must("run_plan", resume("yes")).Has("4 Clicked").Lacks("Suspended")
	agent.Fails("not_found", "run_plan", resume("yes"))
	posts(t, site, "POST /add", "POST /delete")
}

func TestGroupsRunAtTheSameTime(t *testing.T) {
	t.Parallel()
	agent, site := visit(t)
	var both sync.WaitGroup
	both.Add(2)
	site.HandleFunc("/meet", func(http.ResponseWriter, *http.Request) { both.Done(); both.Wait() })
	group := func(tab, name string) string {
		return object(`"tab":"`+tab+`"`, steps(click("#add"),
			`{"tool":"evaluate","args":{"expression":"fetch('/meet?`+name+`').then(r => r.status)"},"saveAs":"`+name+`"}`))
	}
	first := agent.View().Tab
	second := agent.Must("switch_tab", testkit.Args{"url": site.URL}).Tab
	agent.Fails("invalid_args", "run_plan", `{"parallel":[`+group(first, "a")+","+group(first, "b")+`]}`)
	reply := agent.Must("run_plan", `{"parallel":[`+group(first, "a")+","+group(second, "b")+`]}`)
	reply.Has("1.2 $a = 200", "2.2 $b = 200", "· "+first+"\nCHANGED", "· "+second+"\nCHANGED")
}

// history reads a workbench's events until one passes a test.
type history struct {
	control *core.Control
	seq     uint64
}

func (h *history) next(t *testing.T, which func(recordings.Event) bool) recordings.Event {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	for {
		events, err := h.control.Events(ctx, h.seq)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range events {
			if h.seq = e.Seq; which(e) {
				return e
			}
		}
	}
}

func TestAHeldStepSuspendsThePlanAndNoStepRepeats(t *testing.T) {
	t.Parallel()
	w, site := testkit.Open(t, core.Options{Ask: "risky", Hold: time.Millisecond}), serve(t)
	agent, log := testkit.Connect(t, w, core.AgentOptions{}), history{control: w.Control()}
	agent.Navigate(site.URL)
	var last int64
	decide := func(op recordings.Op) {
		held := log.next(t, func(e recordings.Event) bool { return e.Hold != nil && e.Hold.ID > last })
		if last = held.Hold.ID; held.Parent == 0 || !strings.Contains(held.Hold.What, "Delete") {
			t.Errorf("want a hold on the plan's Delete step, got %+v", held.Hold)
		}
		if _, err := w.Control().Do(t.Context(), recordings.Command{Op: op, Hold: last, Text: "wrong row"}); err != nil {
			t.Fatal(err)
		}
	}
	twice := object(`"errorStrategy":"continue"`, steps(click("#add"), click("#delete"), click("#delete"), click("#add")))
	agent.Fails("held", "run_plan", twice).Has("Step 2", "Ran: 1. Not run: 2-4.")
	agent.Fails("held", "run_plan", twice).Has("Ran: 1. Not run: 2-4.")
	decide(recordings.OpApprove)
	agent.Fails("held", "run_plan", twice).Has("Ran: 1-2.", "approved")
	decide(recordings.OpDeny)
	agent.Fails("denied", "run_plan", `{"resume":"p1"}`).Has("wrong row", "Not run: 4.")
	posts(t, site, "POST /add", "POST /delete")
}

func TestTypedTextIsNotLoggedAndAnExportedPlanRuns(t *testing.T) {
	t.Parallel()
	// Plain words, which the redactor would not scrub wherever it met them.
	secrets := []string{"hunter", "gopher", "walrus", "badger", "otters"}
	dir, site := t.TempDir(), serve(t)
	w := testkit.Open(t, core.Options{RecordingsDir: dir})
	agent := testkit.Connect(t, w, core.AgentOptions{})
	typing := func(target, text string) string {
		return `{"tool":"type","args":{"target":"` + target + `","text":"` + text + `"}}`
	}
	agent.Must("run_plan", object(`"vars":{"target":"hunter"}`, steps(
		`{"tool":"navigate","args":{"url":"`+site.URL+`"}}`, typing("#password", "$target"), typing("#title", "$$$$5"), click("#add"),
		`{"tool":"fill_form","args":{"fields":[{"target":"#password","value":"gopher"}]}}`,
		`{"tool":"type","args":{"target":"#password","text":"$answer"},"suspend":true}`)))
	agent.Must("run_plan", `{"resume":{"planId":"p1","answer":"walrus"}}`)
	agent.Fails("ambiguous", "run_plan", object(steps(typing("input", "badger"), typing("#password", "otters"))))
	agent.Fails("invalid_args", "run_plan", object(`"oops":1`, steps(typing("#password", "otters"))))
	folder := w.Status().Recordings[0]
	_ = agent.Close()

	log, err := os.ReadFile(filepath.Join(folder, "events.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range secrets {
		if bytes.Contains(log, []byte(secret)) {
			t.Errorf("%q is in the recording", secret)
		}
	}

	recording, err := recordings.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	var exported bytes.Buffer
	if _, err := recordings.Export(t.Context(), &exported, recording, recordings.ExportOptions{Format: "plan"}); err != nil {
		t.Fatal(err)
	}
	again := testkit.Connect(t, w, core.AgentOptions{Grants: core.Grants{Secrets: map[string]core.Secret{
		"PASSWORD": {Value: "a"}, "PASSWORD_2": {Value: "bb"}, "PASSWORD_3": {Value: "ccc"},
	}}})
	again.Must("run_plan", json.RawMessage(exported.Bytes()))
	again.Expect("[document.querySelector('#title').value, password.value.length]", []any{"$$5", 3})
	posts(t, site, "POST /add", "POST /add")
}

func TestTextsFindsAllThatAPlanMayType(t *testing.T) {
	t.Parallel()
	var p plan.Plan
	if err := json.Unmarshal([]byte(`{"vars":{"a":{"b":["var"]}},"resume":{"planId":"p1","answer":"answer"},
		"steps":[{"args":{"target":"#code","text":123456}},{"args":"{\"text\":\"wrapped\"}"}],
		"parallel":[{"steps":[{"args":{"fields":[{"value":"field"}]}},{"args":{"fields":{"value":"lone"}}}]}]}`), &p); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(p.Texts(), " "), "var answer 123456 wrapped field lone"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
