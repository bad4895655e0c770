package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/recordings"
)

const backOfficePage = `<!doctype html><title>Back office</title><h1>Back office</h1>
<button id=add>Add line</button> <button id=coupon>Apply coupon</button> <button id=save>Save</button>
<button id=customer>Load customer</button> <button id=rates>Load rates</button> <button id=report>Build report</button>
<button id=search>Search</button> <a href="/help">Help</a><p id=out></p><script src="/bundle.js"></script>`

const backOfficeSource = `let lines = 0;
const on = (id, act) => document.getElementById(id).addEventListener("click", act);
const say = (text) => { document.getElementById("out").textContent = text };
const graphql = (query) => fetch("/graphql", {method: "POST", body: JSON.stringify({query})}).then((r) => r.json());

function applyCoupon(cart) {
  console.log("cart", {owner: {address: {city: "Oslo"}}});
  say("Total " + cart.coupon.percent);
}
on("coupon", () => applyCoupon({lines}));
on("add", () => graphql("mutation AddLine { addLine { id } }").then(() => say(++lines + " lines")));
on("save", () => fetch("/api/orders", {method: "POST", body: "{}"}).then(() => say("Saved")));
on("customer", () => graphql("query GetCustomer { customer { name } }").then(() => say("Loaded")));
on("rates", () => fetch(RATES).then(() => say("Rates")));
on("report", () => fetch("/api/report").then(() => say("Built"), () => {}));
on("search", () => {
  const typing = new AbortController();
  fetch("/api/search", {signal: typing.signal}).catch(() => say("Searched"));
  typing.abort();
});
`

// openBackOffice serves an application with a fault behind five of its buttons.
func openBackOffice(t *testing.T) (url, rates string) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(other.Close)
	rates = other.URL + "/rates"
	bundle := api.Transform(backOfficeSource, api.TransformOptions{
		Sourcefile:        "src/office.js",
		Sourcemap:         api.SourceMapInline,
		Format:            api.FormatIIFE,
		Define:            map[string]string{"RATES": fmt.Sprintf("%q", rates)},
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
	})
	mux := http.NewServeMux()
	answer := func(pattern string, status int, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
	answer("/{$}", http.StatusOK, backOfficePage)
	answer("/help", http.StatusOK, `<!doctype html><title>Help</title><a href="/">Back to the office</a>`)
	answer("/bundle.js", http.StatusOK, string(bundle.Code))
	answer("/api/orders", http.StatusInternalServerError, `{"error":"the ledger is locked"}`)
	mux.HandleFunc("/api/report", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/graphql", func(w http.ResponseWriter, r *http.Request) {
		query, _ := io.ReadAll(r.Body)
		if strings.Contains(string(query), "GetCustomer") {
			_, _ = io.WriteString(w, `{"data":null,"errors":[{"message":"customer not found"}]}`)
			return
		}
		_, _ = io.WriteString(w, `{"data":{"addLine":{"id":1}},"errors":[]}`)
	})
	site := httptest.NewServer(mux)
	t.Cleanup(func() { _ = site.Config.Close() })
	return site.URL, rates
}

func TestSixFaultsInSixtyCallsAreFoundAndNothingElse(t *testing.T) {
	t.Parallel()
	url, rates := openBackOffice(t)
	home := NewHome(t)
	home.Serve()
	agent := home.HTTPAgent("coder")
	agent.Calls("navigate", Args{"url": url})
	calls := 1
	click := func(name string) Reply {
		calls++
		return agent.Calls("click", Args{"target": "text=" + name})
	}
	workUntil := func(step int) {
		for calls+1 < step {
			if calls%4 == 0 {
				calls++
				agent.Calls("view_page", nil)
			} else {
				click("Add line")
			}
		}
	}
	workUntil(7)
	click("Apply coupon").Has("TypeError")
	workUntil(15)
	click("Save").Has("POST /api/orders 500")
	click("Search")
	workUntil(24)
	click("Load customer").Has(`POST /graphql GetCustomer 200 with errors: "customer not found"`)
	workUntil(31)
	click("Load rates").Has("CORS")
	workUntil(39)
	click("Build report").Has("still pending: GET /api/report")
	workUntil(47)
	for range 3 {
		click("Help")
		click("Back to the office")
	}
	workUntil(61)
	agent.Leaves()

	var found struct{ Problems []recordings.Problem }
	if err := json.Unmarshal([]byte(home.Must("show", "last", "--problems", "--json")), &found); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range found.Problems {
		got = append(got, fmt.Sprint(p.Occurrences[0].Step, " ", p.Kind))
	}
	text := home.Must("show", "last", "--problems")
	want := []string{"7 console", "15 request", "24 request", "31 request", "39 unanswered", "47 stuck"}
	if diff := cmp.Diff(want, got); diff != "" || len(text) >= 2000 {
		t.Errorf("%d characters (-want +got):\n%s\n%s", len(text), diff, text)
	}
	shows := func(args string, texts ...string) {
		t.Helper()
		shown := home.Must(strings.Fields("show last " + args)...)
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				t.Errorf("show last %s lacks %q:\n%s", args, text, shown)
			}
		}
	}
	shows("--problems", `step 7 click button "Apply coupon": console error: Uncaught TypeError`, "the ledger is locked",
		"GetCustomer 200 with errors", rates+" CORS", "GET /api/report was never answered", `click link "Help" → `)
	shows("", "60 calls", "6 problems", `60 click button "Add line"`)
	shows("15", `Step 15 of 60: click button "Save"`, `"Saved"`)
	shows("7 --console", `{"owner":{"address":{"city":"Oslo"}}}`, "  at ")
	shows("24 --network --page", "sent: {\"query\":\"query GetCustomer", `received: {"data":null`, `button "Load rates"`)
	if out := home.Run("show", "last", "61"); out.Exit == 0 || !strings.Contains(out.Stderr, "the run has 60 steps") {
		t.Errorf("a step past the end: %+v", out)
	}

	// An agent of that name can ask about the run, and no other can.
	id := strings.TrimSuffix(strings.Fields(home.Must("show", "last"))[1], ":")
	next := home.HTTPAgent("coder")
	next.Calls("recording", Args{"id": id, "part": "problems"}).Has(strings.TrimSpace(text))
	next.Calls("recording", Args{"id": id, "step": 15, "part": "network"}).Has("the ledger is locked")
	other := home.HTTPAgent("coder-2")
	other.Begins("recording", Args{"id": id}).FailsWith("not_found")
}

func TestAModelsWordsAreReadOnlyIfAskedForAndStayOutOfExports(t *testing.T) {
	t.Parallel()
	const token = "k3J9x2Qm7Vb4Lp8Z"
	transcript := `{"type":"user","message":{"content":"Tidy up /orders?token=` + token + `"}}
{"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"First the runs."},{"type":"tool_use","id":"toolu_7"}],"usage":{"input_tokens":90,"output_tokens":5}}}
`
	run := func(flags ...string) *Home {
		home := NewHome(t)
		claude := t.TempDir()
		home.Env = append(home.Env, "CLAUDE_CONFIG_DIR="+claude)
		files := fstest.MapFS{"projects/shop/1.jsonl": {Data: []byte(transcript)}}
		if err := os.CopyFS(claude, files); err != nil {
			t.Fatal(err)
		}
		home.Serve(flags...)
		agent := home.Agent()
		agent.Meta = Args{"claudecode/toolUseId": "toolu_7"}
		agent.Begins("recording", nil).Reply()
		agent.Leaves()
		home.Must("stop")
		return home
	}
	if shown := run().Must("show", "last", "1"); strings.Contains(shown, "Tidy") {
		t.Errorf("without the flag:\n%s", shown)
	}
	home := run("--transcripts")
	const want = `asked: "Tidy up /orders?token={{secret:TOKEN}}"
said: "First the runs."
model: 90 tokens in (0 cached), 5 out`
	if shown := home.Must("show", "last", "1"); !strings.Contains(shown, want) {
		t.Errorf("with the flag:\n%s", shown)
	}
	for _, format := range []string{"json", "html"} {
		if strings.Contains(home.Must("export", "last", "--format", format), "First the runs") {
			t.Errorf("the %s export has the model's words", format)
		}
		if !strings.Contains(home.Must("export", "last", "--format", format, "--transcript"), "First the runs") {
			t.Errorf("the %s export lacks them though they were asked for", format)
		}
	}
}
