//go:build full

package core_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

func TestFlowsOfHarderRuns(t *testing.T) {
	t.Parallel()
	w := newRecorder(t)

	t.Run("dialogs, tabs, scripts and a failed call that opened a menu", func(t *testing.T) {
		t.Parallel()
		site := testkit.Serve(t)
		site.HandleFunc("/api/clear", func(http.ResponseWriter, *http.Request) {})
		site.Page("/help", `<h1>Help</h1><button onclick="this.after('Thank you')">Useful</button>`)
		url := site.Page("/", `<h1>Home</h1><button>Nothing</button><a href=/help target=_blank>Help</a>
			<button onclick="if (confirm('Sure?')) fetch('/api/clear', {method: 'POST'}).then(() => out.textContent = 'All cleared')">Clear</button>
			<p id=out></p><div role=combobox aria-label=Label tabindex=0 onclick="menu.hidden = false">Choose</div>
			<p id=menu hidden><a href="#" onclick="out.textContent = 'Labelled bug'">bug</a></p>`)
		text, notes := w.exportFlow(t, recordings.ExportOptions{}, func(agent *testkit.Agent) {
			home := agent.Navigate(url).Tab
			agent.Click(`button "Nothing"`)
			agent.Click(`link "Help"`)
			agent.Click(`button "Useful"`)
			agent.Must("switch_tab", testkit.Args{"action": "select", "tab": home})
			agent.Click(`button "Clear"`)
			agent.Must("handle_dialog", testkit.Args{"action": "accept", "until": "All cleared"})
			agent.Fails("not_found", "select_option", testkit.Args{"target": `combobox "Label"`, "values": []string{"none"}})
			agent.Click(`link "bug"`)
			agent.Eval("6 * 7")
		})
		for _, want := range []string{"tab: t1", "alert: Sure?", "request: POST /api/clear 200", "text: All cleared", "may_fail:", "result: '42'"} {
			if !strings.Contains(text, want) {
				t.Errorf("the flow lacks %s:\n%s", want, text)
			}
		}
		if strings.Contains(text, "Nothing") || !strings.Contains(notes, "having done nothing: step 2.") {
			t.Errorf("a click that did nothing gave\n%s%s", text, notes)
		}
		w.finds(t, flowOf(t, text, site.Other), "")
	})

	t.Run("it waits for what is expected, and goes on if it is asked to", func(t *testing.T) {
		t.Parallel()
		site := testkit.Serve(t)
		release := make(chan struct{})
		site.HandleFunc("/late", func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		})
		site.Page("/", `<button id=go>Go</button><script>
			let asked; go.onclick = () => { asked = true };
			setInterval(() => { if (asked) fetch("/late").then(() => go.after("Report ready")); asked = false }, 20)</script>`)
		r := flowOf(t, `{version: 1, steps: [navigate: /, {click: '#go', expect: [text: Report ready]},
			click: button "Gone", expect: [no_text: Report], expect: [element: button "Go" not disabled]]}`, site.URL, 3, 4)
		r.KeepGoing = true
		go func() {
			defer close(release)
			for timesReceived(site, "GET /late") == 0 && t.Context().Err() == nil {
				<-time.After(10 * time.Millisecond)
			}
		}()
		if result := w.finds(t, r, `3: button "Gone" → not found; 4: Report → it is there`); len(result.Steps) != 5 {
			t.Errorf("it ran %d steps", len(result.Steps))
		}
	})

	// A selector still finds a hidden button, so there it is the press that fails.
	for target, closed := range map[string]string{`button "Buy"`: "", `#buy`: "<button id=buy hidden>Buy</button>"} {
		t.Run("a panel that the page closes by drawing it anew is opened again for "+target, func(t *testing.T) {
			t.Parallel()
			site := testkit.Serve(t)
			site.Page("/", fmt.Sprintf(redrawnPanel, closed))
			r := flowOf(t, `{version: 1, steps: [navigate: /?redraw, {click: button "More", expect: [text: Oil 15]},
				wait_for: Redrawn, {click: '`+target+`', expect: [text: Bought]}]}`, site.URL, 4)
			if steps := fmt.Sprint(w.finds(t, r, "").Steps); !strings.Contains(steps, "opened again") {
				t.Errorf("steps: %s", steps)
			}
			recorded := w.record(t, func(agent *testkit.Agent) {
				agent.Navigate(site.URL + "/")
				agent.Click(`button "More"`)
				agent.Must("wait_for", testkit.Args{"text": "Redrawn"})
				agent.Click(target)
			})
			recorded.BaseURL = site.Other
			w.replays(t, recorded, "same")
		})
	}

	t.Run("a risky press by selector needs a yes", func(t *testing.T) {
		t.Parallel()
		site := testkit.Serve(t)
		site.Page("/", `<button id=b onclick="fetch('/wipe')">Delete all</button>`)
		site.HandleFunc("/wipe", func(http.ResponseWriter, *http.Request) {})
		r := flowOf(t, `{version: 1, steps: [navigate: /, {click: '#b', expect: [request: GET /wipe]}]}`, site.URL)
		r.Flow.OnlyPreviewedRisks = true
		if _, err := w.Replay(t.Context(), r); err == nil || !strings.Contains(err.Error(), "--yes") || timesReceived(site, "GET /wipe") > 0 {
			t.Errorf("it ended with %v after %v", err, site.Received())
		}
		r.Flow.OnlyPreviewedRisks = false
		w.finds(t, r, "")
	})

	t.Run("a risk that only the page shows needs a yes", func(t *testing.T) {
		t.Parallel()
		site := testkit.Serve(t)
		site.Page("/", `<form action=/sent><input aria-label=Name><button>Delete account</button></form>`)
		site.Page("/sent", "Gone")
		recorded := w.record(t, func(agent *testkit.Agent) {
			agent.Navigate(site.URL + "/")
			agent.Must("press_key", testkit.Args{"target": `textbox "Name"`, "key": "Enter"})
		})
		recorded.Steps[1].Target.Risk = ""
		written := flowOf(t, `{version: 1, steps: [navigate: /, press_key: {target: textbox "Name", key: Enter}]}`, site.URL)
		before := len(site.Received())
		for _, r := range []core.Replay{recorded, written} {
			r.OnlyPreviewedRisks = true
			_, err := w.Replay(t.Context(), r)
			since := strings.Join(site.Received()[before:], " ")
			if err == nil || !strings.Contains(err.Error(), "--yes") || strings.Contains(since, "/sent") {
				t.Errorf("it ended with %v after %s", err, since)
			}
		}
	})
}

// redrawnPanel closes its panel soon after it is first opened, unless it is being recorded.
// It takes the markup of the closed panel.
const redrawnPanel = `<div id=panel></div><p id=out></p><script>
	const draw = () => panel.innerHTML = "<button aria-expanded=false onclick='unfold(this)'>More</button><div>%s</div>";
	let redraws = 1, opened;
	function unfold(button) {
		button.ariaExpanded = opened = true;
		button.nextSibling.innerHTML = "<p>Oil 15</p><button id=buy onclick='out.append(\" Bought\")'>Buy</button>";
	}
	setInterval(() => {
		if (!opened || redraws-- <= 0) return;
		if (location.search || location.hostname != "127.0.0.1") draw();
		out.append("Redrawn");
	}, 700);
	draw()</script>`

func TestAnAgentRunsItsProjectsFlows(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	w := testkit.Open(t, core.Options{Ask: "risky", Hold: 200 * time.Millisecond, Project: top})
	site := serveOrders(t, answers{})
	site.HandleFunc("/wipe", func(http.ResponseWriter, *http.Request) {})
	site.Page("/admin", `<button onclick="fetch('/wipe').then(() => this.replaceWith('All gone'))">Delete all</button>`)
	project := filepath.Join(top, "app")
	head := "version: 1\nbase: " + site.URL + "\n"
	writeFlow(t, project, "order", head+"name: Add an order\n"+ordersFlow)
	writeFlow(t, project, "wrong", head+"steps: [navigate: /orders, {click: '#sum', timeout: 500ms, expect: [text: Total 15]}, click: '#add']")
	writeFlow(t, project, "wipe", head+`steps: [navigate: /admin, {click: button "Delete all", expect: [text: All gone]}]`)
	writeFlow(t, project, "escape", head+"steps: [navigate: /never, flow: ../../../.pitwall/flows/outside.flow.yaml]")
	writeFlow(t, top, "outside", head+"steps: [navigate: /never]")
	agent := testkit.Connect(t, w, core.AgentOptions{Grants: core.Grants{WorkDir: project}})

	agent.Navigate(site.URL + "/receipt").Lacks("saved flow")
	agent.Navigate(site.URL + "/orders").Has(`a saved flow begins on this page: run_plan flow=order "Add an order" (vars: item)`)
	agent.View().Lacks("saved flow")
	t.Log(agent.Must("run_plan", testkit.Args{"flow": "order", "vars": testkit.Args{"item": "Rim"}}).Has("You bought Rim").Text)
	agent.Fails("assertion_failed", "run_plan", testkit.Args{"flow": ".pitwall/flows/wrong.flow.yaml"}).
		Has("Step 2", `expected "Total 15", got "Total 1500"`, "Not run: 3")
	agent.Fails("not_found", "run_plan", testkit.Args{"flow": "ordr"}).Has("escape, order, wipe, wrong")
	testkit.Connect(t, w, core.AgentOptions{}).Fails("not_found", "run_plan", testkit.Args{"flow": "order"}).Has("The project has: outside.")
	agent.Fails("invalid_args", "run_plan", testkit.Args{"flow": "order", "vars": testkit.Args{"itme": 1}}).Has("it has item")
	for _, ref := range []string{"escape", "../.pitwall/flows/outside.flow.yaml", filepath.Join(top, flow.ProjectFolder, "outside")} {
		agent.Fails("forbidden", "run_plan", testkit.Args{"flow": ref}).Has("No step ran")
	}

	agent.Fails("held", "run_plan", testkit.Args{"flow": "wipe"})
	if timesReceived(site, "GET /never")+timesReceived(site, "GET /wipe") > 0 {
		t.Fatalf("the site got %v", site.Received())
	}
	_, err := w.Control().Do(t.Context(), recordings.Command{Op: recordings.OpApprove, Hold: awaitHold(t, w, recordings.HoldApproval)})
	testkit.Succeeds(t, err)
	agent.Must("run_plan", testkit.Args{"flow": "wipe"}).Has("All gone")
	if timesReceived(site, "GET /admin") != 1 || timesReceived(site, "GET /wipe") != 1 {
		t.Errorf("the site got %v", site.Received())
	}
}
