//go:build full

package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// A script that logs this much gets longer than the call has, as any script does on a busy machine.
func TestACallThatRunsOutOfTimeInAHungFrameSaysSo(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/frame", `<button onclick="for (;;) { console.log(0); for (const end = Date.now() + 2; Date.now() < end;); }">Spin</button>`)
	agent := testkit.Connect(t, testkit.Open(t, core.Options{}), core.AgentOptions{})
	agent.Navigate(site.Page("/", `<iframe src="`+site.Other+`/frame"></iframe>`))
	agent.Must("wait_for", `{"text":"Spin"}`)
	agent.ExpectingHang().Fails("page_hung", "click", `{"target":"text=Spin","timeout":8000}`).Has("may have taken effect").Lacks("No change")
}
