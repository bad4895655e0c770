package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// Each benchmark times a tool, with recording on, beside the bare CDP calls for
// the same work on the same page.

const counterPage = `<button style="position:fixed;left:0;top:0;width:100px;height:40px" onclick="count.textContent++">Add</button>
	<p role=status id=count style="margin-top:60px">0</p>`

func tablePage(rows int) string {
	var html strings.Builder
	html.WriteString("<h1>Orders</h1><table>")
	for i := range rows {
		fmt.Fprintf(&html, `<tr><td><input type=checkbox aria-label=Select><td><a href="#%d">Order %d</a><td>%d.00<td><button>Delete</button>`, i, i, i*7)
	}
	return html.String() + "</table>"
}

func recordedAgent(b *testing.B, url string) *testkit.Agent {
	agent := testkit.Connect(b, testkit.Open(b, core.Options{RecordingsDir: b.TempDir()}), core.AgentOptions{})
	agent.Navigate(url)
	return agent
}

// bareTab is a tab with nothing of Pitwall's in it.
type bareTab struct {
	b       *testing.B
	browser *cdp.Browser
	session string
}

func openBareTab(b *testing.B, url string) *bareTab {
	browser, err := cdp.Open(b.Context(), cdp.Options{Headless: true})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = browser.Close() })
	tab := &bareTab{b: b, browser: browser}
	var ids struct {
		Target  string `json:"targetId"`
		Session string `json:"sessionId"`
	}
	tab.call("Target.createTarget", testkit.Args{"url": "about:blank"}, &ids)
	tab.call("Target.attachToTarget", testkit.Args{"targetId": ids.Target, "flatten": true}, &ids)
	tab.session = ids.Session
	tab.call("Page.navigate", testkit.Args{"url": url}, nil)
	tab.eval(`new Promise(done => document.readyState == 'complete' ? done('') : onload = () => done(''))`)
	return tab
}

func (t *bareTab) call(method string, params, result any) {
	if err := t.browser.Call(t.b.Context(), t.session, method, params, result); err != nil {
		t.b.Fatal(err)
	}
}

func (t *bareTab) eval(expression string) string {
	var answer struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
	}
	t.call("Runtime.evaluate", testkit.Args{"expression": expression, "awaitPromise": true}, &answer)
	return answer.Result.Value
}

func BenchmarkClickWithDiff(b *testing.B) {
	url := testkit.Serve(b).Page("/", counterPage)
	b.Run("pitwall", func(b *testing.B) {
		agent := recordedAgent(b, url)
		ref := agent.Ref("button", "Add")
		for n := 1; b.Loop(); n++ {
			agent.Click(ref).Has(fmt.Sprintf(`status "%d"`, n))
		}
	})
	// The input is pipelined, which is the fastest that CDP can click.
	b.Run("bare", func(b *testing.B) {
		tab := openBareTab(b, url)
		mouse := func(kind, button string) testkit.Args {
			return testkit.Args{"type": kind, "x": 50, "y": 20, "button": button, "clickCount": 1}
		}
		for n := 1; b.Loop(); n++ {
			tab.browser.Send(tab.session, "Input.dispatchMouseEvent", mouse("mouseMoved", "none"))
			tab.browser.Send(tab.session, "Input.dispatchMouseEvent", mouse("mousePressed", "left"))
			tab.call("Input.dispatchMouseEvent", mouse("mouseReleased", "left"), nil)
			if got := tab.eval("new Promise(requestAnimationFrame).then(() => count.textContent)"); got != fmt.Sprint(n) {
				b.Fatalf("click %d left the count at %q", n, got)
			}
		}
	})
}

func BenchmarkSnapshotOf1000Rows(b *testing.B) {
	url := testkit.Serve(b).Page("/", tablePage(1000))
	b.Run("pitwall", func(b *testing.B) {
		agent := recordedAgent(b, url)
		for b.Loop() {
			agent.Must("view_page", nil).Has(`link "Order 0"`)
		}
	})
	// A query covers every row, where the default view stops at its budget.
	b.Run("pitwall_search", func(b *testing.B) {
		agent := recordedAgent(b, url)
		for b.Loop() {
			agent.Must("view_page", `{"query":"Order 999"}`).Has(`link "Order 999"`)
		}
	})
	b.Run("bare_getFullAXTree", func(b *testing.B) {
		tab := openBareTab(b, url)
		for b.Loop() {
			tab.call("Accessibility.getFullAXTree", nil, nil)
		}
	})
}
