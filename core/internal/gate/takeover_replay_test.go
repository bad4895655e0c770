package gate_test

import (
	"slices"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestWhatTheHumanDidInChromeReplays(t *testing.T) {
	t.Parallel()
	s, human := atTheWindow(t)
	s.agent.Navigate(s.site.Page("/login", signIn))
	s.do(command{Op: recordings.OpTakeOver})
	human.see(banner)
	human.click(50, 50)
	human.write("ada")
	human.click(50, 150)
	human.write(password)
	human.press("Enter", "\r", 13)
	human.see(`document.title === "Orders" && ` + banner)
	s.do(command{Op: recordings.OpHandBack})
	s.agent.Must("wait_for", `{"text":"Orders"}`)

	events, err := s.bench.Control().Events(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	other := testkit.Serve(t)
	other.Page("/login", signIn)
	other.Page("/orders", orders)
	result, err := s.bench.Replay(t.Context(), core.Replay{
		Steps: recordings.Steps(events), Blobs: s.bench.Control(), BaseURL: other.URL,
		Agent: core.AgentOptions{CloseTabs: true, Grants: core.Grants{Secrets: map[string]core.Secret{"PASSWORD": {Value: password}}}},
	})
	if err != nil || result.Divergence() != nil || len(result.Steps) != 6 {
		t.Fatalf("%v: %+v", err, result.Steps)
	}
	if got := other.Received(); !slices.Contains(got, "POST /orders") {
		t.Errorf("the other site received %v", got)
	}
}
