package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/evanw/esbuild/pkg/api"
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
