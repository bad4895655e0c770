//go:build full

package gate_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

const bigControls = `<style>input, button { display: block; width: 200px; height: 100px; box-sizing: border-box } body { margin: 0 }</style>`

func serveBasket(t *testing.T, button string, total int) *testkit.Site {
	t.Helper()
	site := testkit.Serve(t)
	site.Page("/orders", bigControls+`<form action=/basket method=post><input aria-label=Item name=item><input aria-label=Password type=password name=password><button>Go</button></form>`)
	site.HandleFunc("/basket", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>Basket</title>%s<button onclick="add()">%s</button><h1>Basket</h1><p>Holds %s</p><p id=out></p><script>
			async function add() { if (confirm("Sure?")) out.textContent = await (await fetch("/total", {method: "POST"})).text() }</script>`,
			bigControls, button, r.FormValue("item"))
	})
	site.HandleFunc("/total", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Total ", total) })
	return site
}

func TestWhatAPersonShowsBecomesAFlow(t *testing.T) {
	t.Parallel()
	profile := t.TempDir()
	dir := t.TempDir()
	bench := testkit.Open(t, core.Options{RecordingsDir: dir, Browser: cdp.Options{UserDataDir: profile, Transport: "port"}})
	ctx, done := context.WithCancel(t.Context())
	defer done()
	began := make(chan struct{})
	recorded := make(chan string, 1)
	task := core.Record{URL: serveBasket(t, "Add up", 1500).URL + "/orders", Agent: core.AgentOptions{CloseTabs: true}, Began: func(bool) { close(began) }}
	go func() {
		id, err := bench.Record(ctx, task)
		if err != nil {
			t.Error(err)
			close(began)
		}
		recorded <- id
	}()
	<-began
	human := handsOn(t, profile)
	human.see(banner)
	human.click(50, 50)
	human.write("Tyre")
	human.click(50, 150)
	human.write(password)
	human.press("Enter", "\r", 13)
	human.see(`document.title === "Basket" && ` + banner)
	awaitPageSaying(t, bench, "Holds Tyre")
	human.clickAndConfirm(50, 50)
	human.see(`out.textContent === "Total 1500"`)
	done()

	run, err := recordings.Open(filepath.Join(dir, <-recorded))
	testkit.Succeeds(t, err)
	defer run.Close()
	var text strings.Builder
	_, err = recordings.Export(t.Context(), &text, run, recordings.ExportOptions{Format: "flow"})
	testkit.Succeeds(t, err)
	for _, want := range []string{"{{secret:PASSWORD}}", "text: Holds Tyre", "handle_dialog: accept", "request: POST /total 200", "text: Total 1500"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the flow lacks %s:\n%s", want, &text)
		}
	}

	// The button has since been renamed, so the person picks it, and the flow is repaired.
	path := filepath.Join(dir, "shown.flow.yaml")
	impatient := strings.Replace(text.String(), `click: button "Add up"`, "click: button \"Add up\"\n    timeout: 500ms", 1)
	testkit.Succeeds(t, os.WriteFile(path, []byte(impatient), 0o600))
	go pickWhenAsked(t, bench, `button "Sum"`)
	result, err := bench.Replay(t.Context(), core.Replay{
		Flow:    &core.Flow{Path: path},
		BaseURL: serveBasket(t, "Sum", 1500).URL,
		Pick:    true,
		Agent:   core.AgentOptions{CloseTabs: true, Grants: core.Grants{Secrets: map[string]core.Secret{"PASSWORD": {Value: password}}}},
	})
	if err != nil || result.Divergence() != nil || len(result.Edits) != 1 || result.Edits[0].New != `button "Sum"` {
		t.Errorf("%v: %+v\n%s", err, result, &text)
	}
}

// clickAndConfirm does not wait for the release, which is answered only after the dialog.
func (h hands) clickAndConfirm(x, y int) {
	h.t.Helper()
	h.send("Page.enable", nil, nil)
	h.send("Input.dispatchMouseEvent", testkit.Args{"type": "mousePressed", "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	h.chrome.Send(h.session, "Input.dispatchMouseEvent", testkit.Args{"type": "mouseReleased", "x": x, "y": y, "button": "left", "clickCount": 1})
	testkit.Eventually(h.t, "the dialog", func() bool {
		return h.chrome.Call(h.t.Context(), h.session, "Page.handleJavaScriptDialog", testkit.Args{"accept": true}, nil) == nil
	})
}

// eachEvent reads a workbench's events until found says so.
func eachEvent(ctx context.Context, bench *core.Workbench, found func(recordings.Event) bool) error {
	for after := uint64(0); ; {
		events, err := bench.Control().Events(ctx, after)
		if err != nil {
			return err
		}
		for _, e := range events {
			after = e.Seq
			if found(e) {
				return nil
			}
		}
	}
}

// awaitPageSaying stands for the moment that a person takes to read a page.
func awaitPageSaying(t *testing.T, bench *core.Workbench, text string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	testkit.Succeeds(t, eachEvent(ctx, bench, func(e recordings.Event) bool {
		if e.Page == nil {
			return false
		}
		tree, _ := recordings.ReadTree(ctx, bench.Control(), *e.Page)
		return strings.Contains(fmt.Sprint(tree.Nodes), text)
	}))
}

func pickWhenAsked(t *testing.T, bench *core.Workbench, target string) {
	_ = eachEvent(t.Context(), bench, func(e recordings.Event) bool {
		if e.Hold == nil || e.Hold.Kind != recordings.HoldPick {
			return false
		}
		if _, err := bench.Control().Do(t.Context(), command{Op: recordings.OpPick, Hold: e.Hold.ID, Target: target}); err != nil {
			t.Error(err)
		}
		return true
	})
}
