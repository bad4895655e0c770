//go:build full

package gate_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestPromptsInAVisibleBrowser(t *testing.T) {
	t.Parallel()
	testkit.RunIn(t, cdp.Attached, promptsOpenForTheHumanAlone)
}

func promptsOpenForTheHumanAlone(t *testing.T) {
	s := stage(t, testkit.Shared(t), core.AgentOptions{})
	s.site.HandleFunc("/open", func(http.ResponseWriter, *http.Request) {})
	// The page asks again and again, and tells when a prompt stays unanswered.
	s.agent.Navigate(s.site.Page("/nag", `<button onclick="nag()">Notify</button><script>
async function nag() {
  const unanswered = setTimeout(() => fetch("/open"), 2000);
  await Notification.requestPermission();
  clearTimeout(unanswered);
  setTimeout(nag, 400);
}</script>`))
	promptOpened := func() bool { return slices.Contains(s.site.Received(), "GET /open") }

	s.agent.Click("button").Has(`permission "notifications"`)
	if promptOpened() {
		t.Fatal("a prompt opened over the agent")
	}
	s.addRule("deny risk:permission")
	s.agent.Fails("denied", "configure_session", `{"permissions":["clipboard"]}`)
	s.do(command{Op: recordings.OpTakeOver, Agent: s.agent.Name()})
	testkit.Eventually(t, "a prompt for the human", promptOpened)
}
