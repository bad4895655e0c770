//go:build full

package e2e

import "testing"

func TestNavigateAndKGetOutOfEveryKindOfHang(t *testing.T) {
	p := startProving(t)
	spinning := p.signal("/spinning")
	page := p.page("/", `<script>function spin() { navigator.sendBeacon("/spinning"); for (;;); }</script>
		<button id=again onclick="setInterval(spin, 500)">Again and again</button>
		<button id=blocks onclick="const r = new XMLHttpRequest(); r.open('GET', '/never', false); r.send()">Block</button>
		<button id=leaving onclick="onbeforeunload = spin">On leaving</button>`)

	// No call is running when this one hangs, and it hangs again once it is stopped.
	p.visits(page)
	p.clicks("#again").Reply()
	for range 2 {
		spinning()
		p.human.Presses("K")
	}
	Eventually(t, "a page that outlives its next tick", func() bool {
		reply := p.agent.Begins("evaluate", Args{"expression": `new Promise((resolve) => setTimeout(resolve, 600))`}).Reply()
		return !reply.Lacks("page_hung").IsError
	})
	p.visits(page).Has("· t1")

	p.clicks("#leaving").Succeeds()
	p.visits(page).Has("· t1")

	p.names(p.clicks("#blocks"), "page_hung", "synchronous request")
	p.visits(page).Has("t1 could not be stopped", "· t2")

	p.names(p.agent.Begins("navigate", Args{"url": p.page("/loading", "<script>for (;;);</script>")}), "page_hung", "a script")
	p.ends("page_hung")
}
