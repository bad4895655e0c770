package core_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

type pokeArgs struct {
	engine.Acting `hide:"true"`
	Target        string `json:"target"`
}

func (a *pokeArgs) Intent() engine.Intent {
	return engine.Intent{Effect: engine.Acts, Slots: []engine.Slot{{Arg: "target", Target: a.Target, Presses: true}}}
}

// poke is a whole tool, of which nothing else in Pitwall has heard.
func poke() *engine.Tool {
	spec := engine.Spec{Name: "poke", Doc: "Poke an element."}
	return engine.Define(spec, func(ctx context.Context, c *engine.Call, _ *pokeArgs) (engine.Result, error) {
		err := c.OnElement(ctx, "target", func(e *page.Element) error {
			return e.Click(ctx, page.Press{Button: "left", Count: 1})
		})
		return engine.Result{Text: "Poked."}, err
	})
}

func openWith(t *testing.T, opts core.Options, tools ...*engine.Tool) recorder {
	t.Helper()
	opts.Browser = cdp.Options{Headless: true}
	opts.RecordingsDir = t.TempDir()
	w, err := core.OpenWithTools(opts, tools...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return recorder{Workbench: w, dir: opts.RecordingsDir}
}

func TestAMadeUpToolIsGatedRecordedReplayedAndExported(t *testing.T) {
	t.Parallel()
	w := openWith(t, core.Options{Rules: []string{"deny name:Delete"}}, poke())
	site := testkit.Serve(t)
	site.HandleFunc("/do", func(http.ResponseWriter, *http.Request) {})
	url := site.Page("/", `<p role=status></p>
		<button onclick="fetch('/do?save', {method: 'POST'}); document.querySelector('p').textContent = 'Saved'">Save</button>
		<button onclick="fetch('/do?delete', {method: 'POST'})">Delete</button>`)

	run := w.record(t, func(agent *testkit.Agent) {
		agent.Navigate(url)
		agent.Must("poke", testkit.Args{"target": `button "Save"`}).Has("Poked.", "Saved")
		agent.Fails(core.CodeDenied, "poke", testkit.Args{"target": `button "Delete"`})
	})
	step := run.Steps[1]
	if step.Reply.Subject != `button "Save"` || step.Reply.Outcome.Action != recordings.ActionDone || len(step.Reply.Effects.Requests) != 1 {
		t.Errorf("recorded as %+v with %+v", step, step.Reply)
	}

	w.replays(t, run, "same")
	if saves, deletes := timesReceived(site, "POST /do?save"), timesReceived(site, "POST /do?delete"); saves != 2 || deletes != 0 {
		t.Errorf("the site received %q", site.Received())
	}

	for format, want := range map[string]string{"playwright": ".click()", "plan": `"poke"`, "markdown": "poke"} {
		var text strings.Builder
		_, err := recordings.Export(t.Context(), &text, w.open(t, run.ID), recordings.ExportOptions{Format: format})
		if err != nil || !strings.Contains(text.String(), want) || !strings.Contains(text.String(), "Save") {
			t.Errorf("%s lacks %s: %v\n%s", format, want, err, &text)
		}
	}
}

// buggyArgs make their tool panic in the stage that they name.
type buggyArgs struct {
	engine.Reasoned `hide:"true"`
	Stage           string `json:"stage"`
}

func (a *buggyArgs) failIn(stage string) {
	if a.Stage == stage {
		panic("in " + stage)
	}
}

func (a *buggyArgs) Check() error {
	a.failIn("check")
	return nil
}

func (a *buggyArgs) Intent() engine.Intent {
	a.failIn("intent")
	return engine.Intent{}
}

// buggyData panics when the reply is composed.
type buggyData struct{ args *buggyArgs }

func (d buggyData) MarshalJSON() ([]byte, error) {
	d.args.failIn("reply")
	return []byte("1"), nil
}

func TestAPanicInAnyStageFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	spec := engine.Spec{Name: "buggy", Scope: engine.HoldsDesk}
	w := openWith(t, core.Options{}, engine.Define(spec, func(_ context.Context, _ *engine.Call, a *buggyArgs) (engine.Result, error) {
		a.failIn("run")
		return engine.Result{Text: "Fine.", Data: buggyData{args: a}}, nil
	}))
	agent := testkit.Connect(t, w.Workbench, core.AgentOptions{})
	for _, stage := range []string{"check", "intent", "run", "reply"} {
		agent.Fails(core.CodeUnsupported, "buggy", testkit.Args{"stage": stage}).Has("a bug in Pitwall: in " + stage)
		agent.Must("buggy", testkit.Args{"stage": "none"}).Has("Fine.")
	}
}
