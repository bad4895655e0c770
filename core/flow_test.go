package core_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// answers are what a build of the orders site says where it differs from the first.
type answers struct {
	count, total, heading, item string
	status                      int
}

func serveOrders(t *testing.T, a answers) *testkit.Site {
	t.Helper()
	site := testkit.Serve(t)
	page, err := os.ReadFile("testdata/flows/orders.html")
	testkit.Succeeds(t, err)
	site.Page("/orders", string(page))
	site.HandleFunc("/api/poll", func(w http.ResponseWriter, _ *http.Request) {
		if a != (answers{}) {
			w.WriteHeader(http.StatusBadGateway) // no step is to blame for that
		}
	})
	site.HandleFunc("/api/orders", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, cmp.Or(a.count, "3 orders")) })
	site.HandleFunc("/api/total", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(cmp.Or(a.status, http.StatusOK))
		fmt.Fprint(w, cmp.Or(a.total, "Total 1500"))
	})
	site.HandleFunc("/receipt", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><h1>%s</h1><p>You bought %s</p><p>Printed at %s</p><p id=tax>Tax 300</p>",
			cmp.Or(a.heading, "Receipt"), html.EscapeString(cmp.Or(a.item, r.FormValue("item"))), time.Now().Format(time.TimeOnly))
	})
	return site
}

func writeFlow(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, flow.ProjectFolder, name+flow.Extension)
	testkit.Succeeds(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Succeeds(t, os.WriteFile(path, []byte(text), 0o600))
}

// flowOf makes a project of one flow. The steps that are meant to fail do not wait long.
func flowOf(t *testing.T, text, base string, failing ...int) core.Replay {
	t.Helper()
	file, err := flow.Parse("test", []byte(text))
	testkit.Succeeds(t, err)
	for _, n := range failing {
		file.Steps[n-1].Timeout = 500 * time.Millisecond
	}
	written, err := file.Marshal()
	testkit.Succeeds(t, err)
	dir := t.TempDir()
	writeFlow(t, dir, "test", string(written))
	return core.Replay{Flow: &core.Flow{Path: "test", Project: dir}, BaseURL: base, Agent: core.AgentOptions{CloseTabs: true, Isolated: true}}
}

func (w recorder) exportFlow(t *testing.T, opts recordings.ExportOptions, run func(*testkit.Agent)) (text, notes string) {
	t.Helper()
	opts.Format = "flow"
	var out strings.Builder
	said, err := recordings.Export(t.Context(), &out, w.record(t, run).Blobs.(*recordings.Recording), opts)
	testkit.Succeeds(t, err)
	if err := checkSchema(t, out.String()); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
	return out.String(), strings.Join(said, "\n")
}

// failures lists what a replay found, as step: expected → actual.
func (w recorder) failures(t *testing.T, r core.Replay) (string, core.ReplayResult) {
	t.Helper()
	result, err := w.Replay(timeouts.With(t.Context(), testkit.Timeouts()), r)
	testkit.Succeeds(t, err)
	var found []string
	for _, step := range result.Steps {
		for _, d := range step.Differences {
			found = append(found, fmt.Sprintf("%d: %s → %s", step.N, d.A, d.B))
		}
	}
	return strings.Join(found, "; "), result
}

func (w recorder) finds(t *testing.T, r core.Replay, want string) core.ReplayResult {
	t.Helper()
	got, result := w.failures(t, r)
	if got != want {
		t.Errorf("found %q, want %q", got, want)
	}
	return result
}

const ordersFlow = `vars:
  item: Tyre
steps:
  - navigate: /orders
    expect:
      - url: /orders
      - element: heading "Orders"
  - type: {target: textbox "Item", text: $item}
  - click: button "Add"
    expect:
      - request: POST /api/orders 200
      - text: 3 orders
      - element: row "$item *"
  - click: button "Add up"
    expect:
      - request: POST /api/total 200
      - text: Total 1500
  - click: button "Sort"
    expect:
      - order: Brake > Wing > $item
  - click: link "Receipt"
    expect:
      - url: /receipt?item=$item
      - element: heading "Receipt"
      - text: You bought $item
  - view_page: {target: '#tax', filter: text}
    expect:
      - text: Tax 300
`

func TestARunBecomesAFlowThatCatchesWrongContent(t *testing.T) {
	t.Parallel()
	w := newRecorder(t)
	site := serveOrders(t, answers{})
	text, _ := w.exportFlow(t, recordings.ExportOptions{Choices: &recordings.ExportChoices{Vars: map[string]string{"item": "Tyre"}}}, func(agent *testkit.Agent) {
		agent.Navigate(site.URL + "/orders")
		agent.View()
		agent.Must("type", testkit.Args{"target": "#item", "text": "Tyre"})
		agent.Click("#add")
		agent.Fails("ambiguous", "click", testkit.Args{"target": "button"})
		agent.Click("#sum")
		agent.Click("#sort")
		agent.Click("#receipt")
		agent.Must("view_page", testkit.Args{"target": "#tax", "filter": "text"})
	})
	if !strings.HasSuffix(text, ordersFlow) {
		t.Fatalf("the flow is\n%s", text)
	}

	for name, c := range map[string]struct {
		answers
		step int
		want string
	}{
		"a count":        {answers{count: "13 orders"}, 3, "3: 3 orders → 13 orders"},
		"a status":       {answers{status: 500}, 4, "4: POST /api/total 200 → POST /api/total 500"},
		"what was typed": {answers{item: "Tyres"}, 6, "6: You bought Tyre → You bought Tyres"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w.finds(t, flowOf(t, text, serveOrders(t, c.answers).URL, c.step), c.want)
		})
	}

	t.Run("a console error fails it unless it is ignored", func(t *testing.T) {
		t.Parallel()
		r := flowOf(t, text, serveOrders(t, answers{total: "Total 1500 "}).Other)
		r.Flow.Vars = map[string]string{"item": `5" rim & nut`}
		got, _ := w.failures(t, r)
		if !strings.HasPrefix(got, "4: none → slow init took 300 ms") {
			t.Errorf("found %q", got)
		}
		r.Ignore = []string{"slow init*"}
		w.finds(t, r, "")
	})

	t.Run("an update mends what has a successor, and keeps what has none", func(t *testing.T) {
		t.Parallel()
		site := serveOrders(t, answers{count: " ", total: "Total 9999", heading: "Your receipt"})
		r := flowOf(t, text, site.URL, 3, 4, 6)
		r.Flow.Update = true
		var edits []string
		for _, e := range w.finds(t, r, "3: 3 orders → none").Edits {
			edits = append(edits, e.Old+" → "+e.New)
		}
		if got := strings.Join(edits, "; "); got != `Total 1500 → Total 9999; heading "Receipt" → heading "Your receipt"` {
			t.Errorf("the edits are %s", got)
		}
	})
}

func TestAToolsRefusalHasItsPlaceInTheFlow(t *testing.T) {
	t.Parallel()
	for step, want := range map[string]string{
		`clik: button "Save"`:                     `4:5: there is no tool "clik"; the nearest is click`,
		`click: {target: a, buton: right}`:        `4:31: click: Unknown argument "buton"`,
		`click: {target: a, count: two}`:          `4:31: click: count must be`,
		`type: hello`:                             `4:5: type needs its arguments by name, as in type: {target: …, text: …}`,
		`click: e12`:                              `4:12: a ref such as e12 means nothing`,
		`text: Total`:                             `4:5: text is an expectation`,
		`evaluate: x("{{secret:KEY}}")`:           `4:5: a flow gives no secret to a script`,
		`{click: a, may_fail: always}`:            `4:26: may_fail is true or false`,
		`type: {target: a, text: {{secret:pin}}}`: "set PITWALL_SECRET_PIN",
	} {
		dir := t.TempDir()
		writeFlow(t, dir, "test", "version: 1\nbase: http://a.test\nsteps:\n  - "+step)
		_, err := core.Replay{Flow: &core.Flow{Path: "test", Project: dir}}.Preview()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", step, err, want)
		}
	}
}

func checkSchema(t *testing.T, text string) error {
	t.Helper()
	var schema, document any
	testkit.Succeeds(t, json.Unmarshal(core.FlowSchema(), &schema))
	testkit.Succeeds(t, yaml.Unmarshal([]byte(text), &document))
	compiler := jsonschema.NewCompiler()
	testkit.Succeeds(t, compiler.AddResource("flow.json", schema))
	return compiler.MustCompile("flow.json").Validate(document)
}

func TestFlowSchema(t *testing.T) {
	t.Parallel()
	const shipped = "../docs/flow.schema.json"
	if os.Getenv("UPDATE") != "" {
		testkit.Succeeds(t, os.WriteFile(shipped, core.FlowSchema(), 0o644))
	}
	if text, _ := os.ReadFile(shipped); string(text) != string(core.FlowSchema()) {
		t.Error("the schema is out of date: UPDATE=1 go test ./core -run TestFlowSchema")
	}
	const sample = "../recordings/flow/testdata/version1/add-order.flow.yaml"
	text, err := os.ReadFile(sample)
	testkit.Succeeds(t, err)
	testkit.Succeeds(t, checkSchema(t, string(text)))
	secrets := map[string]core.Secret{"PASSWORD": {Value: "x"}}
	_, err = core.Replay{Flow: &core.Flow{Path: sample}, Agent: core.AgentOptions{Grants: core.Grants{Secrets: secrets}}}.Preview()
	testkit.Succeeds(t, err)
	for _, wrong := range []string{"version: 2", "clik: a", "txt: Total 1500"} {
		right := map[string]string{"version: 2": "version: 1", "clik: a": `click: button "Add up"`, "txt: Total 1500": "text: Total 1500"}[wrong]
		if checkSchema(t, strings.Replace(string(text), right, wrong, 1)) == nil {
			t.Errorf("the schema accepts %s", wrong)
		}
	}
}

// awaitHold returns the id of the first thing of a kind that waits for the human.
func awaitHold(t *testing.T, w *core.Workbench, kind recordings.HoldKind) int64 {
	t.Helper()
	for after := uint64(0); ; {
		events, err := w.Control().Events(t.Context(), after)
		testkit.Succeeds(t, err)
		for _, e := range events {
			after = e.Seq
			if e.Hold != nil && e.Hold.Kind == kind {
				return e.Hold.ID
			}
		}
	}
}
