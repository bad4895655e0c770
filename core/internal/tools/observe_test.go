package tools_test

import (
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

const countdown = `<p>Steps run from 1 to ready</p><p id=state>idle</p><button id=go>Start</button><script>
	go.onclick = async () => {
		for (const step of ["one", "two", "ready"]) {
			await new Promise(done => setTimeout(done, 20))
			state.textContent = step
		}
		state.className = "done"
		document.body.append(Object.assign(document.createElement("button"), {textContent: "Claim", onclick: () => window.claimedAt = state.textContent}))
	}</script>`

func TestObserveListsEveryStep(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, countdown)
	agent.Must("observe", `{"target":"#state","duration":50}`).Has("0 changes")
	agent.Must("observe", `{"target":"#state","click_first":"#go","until":"ready","then_click":"text=Claim"}`).
		Has(`Saw text "ready"`, `button "Claim"`).Match(`(?s)ms: text "one".*ms: text "two".*ms: text "ready".*class="done"`)
	agent.Expect("claimedAt", "ready")
}

func TestObserveThePageAndRunOutOfTime(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, countdown)
	agent.Must("observe", `{"click_first":"#go","until":"css=.done"}`).Has(`p#state text "two"`, `added button "Claim"`)
	agent.Fails("timeout", "observe", `{"until":"never","duration":100,"then_click":"text=Claim"}`).Has("0 changes")
	agent.Expect("window.claimedAt ?? null", nil)
	agent.Fails("invalid_args", "observe", `{"then_click":"#go"}`)
}

func TestARiskyButtonThatAppearsLateStillMeetsTheGate(t *testing.T) {
	t.Parallel()
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Ask: "risky", Hold: 50 * time.Millisecond})
	site := testkit.Serve(t)
	agent.Navigate(site.Page("/", `<button id=go onclick="setTimeout(() => later.innerHTML = '<form action=/gone><button>Delete all</button></form>', 50)">Start</button><p id=later>`))
	agent.Fails("held", "observe", `{"click_first":"#go","until":"Delete all","then_click":"text=Delete all"}`).Has(`Clicked`, `"Start"`)
	if got := site.Received(); len(got) != 1 {
		t.Errorf("the site received %q", got)
	}
}
