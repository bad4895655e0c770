package gate_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core"
)

func TestTheHumansCallsHideNothingFromTheAgent(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.agent.Eval(`void addEventListener("message", () => { save.textContent = "Saved"; console.error("no stock") })`)
	// The agent's own call has ended by the time that the page hears of it.
	s.agent.Eval(`void setTimeout(() => postMessage(0), 400)`)
	s.own("wait_for", `{"text":"Saved"}`)
	s.own("view_page", `{}`)
	s.agent.Click("#name").Has(`button "Saved"`, "no stock")
	s.agent.Click("#name").Has("No change")

	s.own("navigate", `{"action":"reload"}`)
	s.agent.Click("#name").Has(`heading "Orders"`)
}
