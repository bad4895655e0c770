package tools_test

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestConsoleHasTheFirstMomentFramesAndWorkers(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/frame", `<script>console.warn("from the frame")</script>`)
	site.Page("/worker.js", `console.log("from the worker"); fetch("/by-worker"); throw new Error("worker broke")`)
	site.Page("/app.js", "console.info('first moment')\nfunction save() { null.x }\nsetTimeout(save)")
	agent := testkit.NewAgent(t)
	id := agent.Must("console_logs", `{"action":"start"}`).Match(`capture_id=(\w{26})`)[1]
	agent.Navigate(site.Page("/", `<script src=/app.js></script><iframe src="{{other}}/frame"></iframe><script>new Worker("/worker.js")</script>`))
	for _, text := range []string{"from the frame", "worker broke", "TypeError"} {
		agent.Must("console_logs", testkit.Args{"action": "wait", "pattern": text, "capture_id": id, "timeout": 50_000})
	}
	all := agent.Must("console_logs", nil).Has("info: first moment (app.js:1)", "warning: from the frame (frame:1)",
		"log: from the worker (worker.js:1)", "error: Uncaught TypeError: Cannot read properties of null (reading 'x') (app.js:2)\n  at save (")
	if strings.Count(all.Text, "from the worker") != 1 || strings.Count(all.Text, "worker broke") != 1 {
		t.Errorf("a worker's message is repeated:\n%s", all.Text)
	}
	agent.Must("console_logs", `{"level":"warn"}`).Has("3 of 5 messages, 2 errors", "from the frame").Lacks("first moment")
	agent.Must("console_logs", `{"pattern":"FIRST|frame$"}`).Has("first moment", "from the frame").Lacks("TypeError")
	testkit.Eventually(t, "the worker's request", func() bool {
		return strings.Contains(agent.Must("network_monitor", `{"failed":true}`).Text, "GET /by-worker 404")
	})
}

func TestACaptureHasItsOwnMessagesAndABanner(t *testing.T) {
	t.Parallel()
	const banner = `getComputedStyle(document.documentElement, "::after").content`
	agent := testkit.Visit(t, `<script>console.log("before")</script>
		<button style="position:fixed;bottom:0;left:45%;width:10%" onclick="console.log('during')">Log</button>`)
	view, markup := agent.View().Text, agent.Eval("document.documentElement.outerHTML")
	id := agent.Must("console_logs", `{"action":"start"}`).Match(`capture_id=(\w+)`)[1]
	agent.Expect(banner+`.includes("capturing this tab's console")`, true)
	agent.Expect("document.documentElement.outerHTML", markup)
	if now := agent.View().Text; now != view {
		t.Errorf("the banner changed the snapshot to:\n%s", now)
	}
	agent.Click("text=Log")
	agent.Must("console_logs", testkit.Args{"capture_id": id}).Has("during").Lacks("before")
	agent.Must("navigate", `{"action":"reload"}`)
	agent.Expect(banner+`.includes("capturing")`, true)

	agent.Fails("not_found", "network_monitor", testkit.Args{"action": "finish", "capture_id": id})
	agent.Must("console_logs", testkit.Args{"action": "finish", "capture_id": id}).Has("2 messages", "during")
	agent.Expect(banner, "none")
	agent.Fails("not_found", "console_logs", testkit.Args{"action": "finish", "capture_id": id})
	agent.Fails("invalid_args", "console_logs", `{"action":"finish"}`)
	agent.Fails("invalid_args", "console_logs", `{"level":"loud"}`)
}

func TestConsoleWaitsForTheNextMatch(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<script>console.log("old news"); setInterval(() => console.log("tick"), 50)</script>`)
	agent.Must("console_logs", `{"action":"wait","pattern":"tick"}`).Has("log: tick")
	agent.Fails("timeout", "console_logs", `{"action":"wait","pattern":"old","timeout":100}`).Has("log: old news")
}

func TestAPopupsFirstErrorIsInTheReplyThatOpenedIt(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/popup", `<script>console.error("popup broke")</script>`)
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<a href=/popup target=_blank>Open</a>`))
	agent.Click("text=Open").Has("console error: popup broke (popup:1)")
}
