//go:build full

package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestNavigateAndKGetOutOfEveryKindOfHang(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	spinning := p.signal("/spinning")
	page := p.page("/", `<script>document.title = "Ran"; function spin() { navigator.sendBeacon("/spinning"); for (;;); }</script>
		<button id=again onclick="setInterval(spin, 500)">Again and again</button>
		<button id=blocks onclick="const r = new XMLHttpRequest(); r.open('GET', '/never', false); r.send()">Block</button>
		<button id=leaving onclick="onbeforeunload = spin">On leaving</button>`)

	// No call is running when this one hangs, and it hangs again once it is stopped.
	p.visits(page)
	p.clicks("#again").Reply()
	p.human.Sees(`click button "Again and again"`)
	p.human.SeesNo("K stop call")
	for range 2 {
		spinning()
		p.human.Presses("K")
	}
	Eventually(t, "a page that outlives its next tick", func() bool {
		reply := p.agent.Begins("evaluate", Args{"expression": `new Promise((resolve) => setTimeout(resolve, 600))`}).Reply()
		return !reply.Lacks("page_hung").IsError
	})
	p.visits(page).Has("Ran · ", "· t1")

	p.clicks("#leaving").Succeeds()
	p.visits(page).Has("Ran · ", "· t1")

	p.names(p.clicks("#blocks"), "page_hung", "synchronous request")
	p.visits(page).Has("t1 could not be stopped", "· t2")

	p.evaluates("for (;;) alert(1)").Has("A dialog is open")
	p.stillWorks()

	p.page("/frame", `<button onclick="for (;;);">Inside</button>`)
	p.visits(p.page("/framed", `<iframe src="`+strings.Replace(p.url, "127.0.0.1", "localhost", 1)+`/frame"></iframe>`))
	p.names(p.agent.Begins("click", Args{"target": "text=Inside", "timeout": 30000}), "page_hung", "a script")

	p.names(p.agent.Begins("navigate", Args{"url": p.page("/again", "<script>location.reload()</script>")}), "navigation_failed", "in a loop")
	p.names(p.agent.Begins("navigate", Args{"url": p.page("/loading", "<script>for (;;);</script>")}), "page_hung", "a script")
	p.ends("page_hung")
}

func TestATimeoutOfItsOwnLetsAScriptOrAWaitOutlastABusyPage(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	working := p.signal("/working")
	p.visits(p.page("/", `<script>function work() { for (const end = Date.now() + 5500; Date.now() < end;); return "Finished" }</script>`))
	p.agent.Calls("evaluate", Args{"expression": "work()", "timeout": 60000}).Has(`"Finished"`)

	p.agent.Calls("evaluate", Args{"expression": `void setTimeout(() => { navigator.sendBeacon("/working"); document.body.append(work()) }, 1500)`, "timeout": 60000})
	working()
	p.agent.Calls("wait_for", Args{"text": "Finished", "timeout": 60000})

	p.names(p.agent.Begins("evaluate", Args{"expression": "for (;;);", "timeout": 8000}), "page_hung", "may have taken effect")
	p.ends("page_hung")
}

func TestAnEndlessLoopIsNamedAndLeftButABusyPageIsWaitedFor(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	spinning := p.signal("/spinning")
	page := p.page("/", `<script>function spin() { navigator.sendBeacon("/spinning"); for (;;); }</script>
		<button id=busy onclick="for (const end = Date.now() + 1500; Date.now() < end;); this.textContent = 'Finished'">Work</button>
		<button id=spin onclick="spin()">Spin</button>`)
	p.stillWorks()
	p.agent.Calls("switch_tab", Args{"url": page})
	p.clicks("#busy").Succeeds(`button "Finished"`)

	call := p.clicks("#spin")
	spinning()
	p.human.Sees(`click button "Spin"`)
	p.human.Presses("K")
	p.names(call, "cancelled", "The human stopped", "may have taken effect")
	p.human.Sees("Stopped the page's script")
	p.agent.Calls("view_page", nil).Has(`button "Finished"`)

	call = p.clicks("#spin")
	spinning()
	p.agent.Calls("click", Args{"target": "button", "tab": "t1"}).Has(`Clicked`, "Alive")
	p.names(call, "page_hung", "t2", "a script", "may have taken effect")
	p.agent.Calls("virtual_desk", nil).Has("current", "hung")
	p.visits(page).Has(`button "Work"`, "· t2")

	p.evaluates("alert(1), alert(2), alert(3)").Has("A dialog is open")
	p.visits(page).Has(`button "Work"`, "· t2").Lacks("dialog")
	p.ends("cancelled", "page_hung")
}

func TestInterruptedInputLeavesNothingDownAndParallelClicksAllLand(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	// The page stands still in a synchronous request until the call is cancelled.
	held, release := make(chan struct{}, 1), make(chan struct{})
	p.HandleFunc("/hold", func(_ http.ResponseWriter, r *http.Request) {
		held <- struct{}{}
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	p.visits(p.page("/", `<p id=from>From</p><p id=card draggable=true>Card</p><p id=to style="margin-top: 200px">To</p>
		<button onclick="clicks++">Count</button><a href=/closes target=_blank rel=opener>Open</a>
		<script>
		let clicks = 0, stopAt = "";
		const down = new Set();
		const on = (type, change) => addEventListener(type, (e) => {
			change(e);
			if (type !== stopAt || type === "mousemove" && !e.buttons) return;
			stopAt = "";
			const request = new XMLHttpRequest();
			request.open("GET", "/hold", false);
			request.send();
		});
		on("mousedown", () => down.add("button")); on("mouseup", () => down.delete("button")); on("mousemove", () => {});
		on("dragstart", () => { down.delete("button"); down.add("drag") }); on("dragend", () => down.delete("drag")); on("dragover", () => {});
		on("keydown", (e) => down.add(e.code)); on("keyup", (e) => down.delete(e.code));
		</script>`))
	for _, step := range []struct {
		event, tool string
		args        Args
	}{
		{"mousemove", "drag", Args{"from": "#from", "to": "#to"}},
		{"dragstart", "drag", Args{"from": "#card", "to": "#to"}},
		{"dragover", "drag", Args{"from": "#card", "to": "#to"}},
		{"keydown", "press_key", Args{"key": "Control+Shift+k"}},
	} {
		p.evaluates(`getSelection().empty(), stopAt = "` + step.event + `"`)
		step.args["why"] = "Stop at " + step.event
		call := p.agent.Begins(step.tool, step.args)
		Eventually(t, step.event, func() bool { return len(held) > 0 })
		<-held
		p.human.Sees("Stop at "+step.event, "K stop call") // K stops the call that the screen shows
		p.human.Presses("K")
		p.names(call, "cancelled", "may have taken effect")
		release <- struct{}{}
		if reply := p.agent.Begins("wait_for", Args{"js": "down.size === 0"}).Reply(); reply.IsError {
			t.Fatalf("after %s, still down: %s", step.event, p.evaluates("down").Text)
		}
	}

	var calls []*Call
	for range 10 {
		calls = append(calls, p.clicks("button"))
	}
	for _, call := range calls {
		call.Succeeds("Clicked")
	}
	if got := p.evaluates("clicks").Text; !strings.HasPrefix(got+"\n", "10\n") {
		t.Errorf("ten clicks landed %s times", got)
	}

	waiting := p.signal("/waiting")
	p.page("/closes", `<button onclick="window.close()">Close</button>`)
	p.clicks("a").Succeeds("Opened new tab t2")
	p.clicks("button").Succeeds("Clicked", "t2 closed; your current tab is t1")
	p.clicks("a").Succeeds("Opened new tab t3")
	call := p.agent.Begins("wait_for", Args{"js": `window.told ??= fetch("/waiting"), false`, "timeout": 60000})
	waiting()
	queued := p.agent.Begins("switch_tab", Args{"action": "close"})
	p.names(call, "not_found", "t3 was closed")
	queued.Succeeds("Closed t3")
	p.ends("cancelled", "not_found")
}
