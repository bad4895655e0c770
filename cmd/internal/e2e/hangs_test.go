package e2e

import (
	"net/http"
	"strings"
	"testing"
)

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
