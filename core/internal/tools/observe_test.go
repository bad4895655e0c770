package tools_test

import (
	"testing"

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
	agent := testkit.Visit(t, countdown)
	agent.Must("observe", `{"target":"#state","duration":50}`).Has("0 changes")
	agent.Must("observe", `{"target":"#state","click_first":"#go","until":"ready","then_click":"text=Claim"}`).
		Has(`Saw text "ready"`, `button "Claim"`).Match(`(?s)ms: text "one".*ms: text "two".*ms: text "ready".*class="done"`)
	agent.Expect("claimedAt", "ready")
}

func TestObserveThePageAndRunOutOfTime(t *testing.T) {
	agent := testkit.Visit(t, countdown)
	agent.Must("observe", `{"click_first":"#go","until":"css=.done"}`).Has(`p#state text "two"`, `added button "Claim"`)
	agent.Fails("timeout", "observe", `{"until":"never","duration":100,"then_click":"text=Claim"}`).Has("0 changes")
	agent.Expect("window.claimedAt ?? null", nil)
	agent.Fails("invalid_args", "observe", `{"then_click":"#go"}`)
}
