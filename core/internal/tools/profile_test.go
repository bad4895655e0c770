package tools_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestAProfileIsUsedOnlyOnceTheHumanAgrees(t *testing.T) {
	t.Parallel()
	url, dir := testkit.Serve(t).Page("/", "Shop"), t.TempDir()
	own := testkit.Open(t, core.Options{Browser: cdp.Options{UserDataDir: dir}})
	user := testkit.Connect(t, own, core.AgentOptions{})
	user.Navigate(url)
	user.Eval(`localStorage.who = "ada"`)
	if err := own.Close(); err != nil {
		t.Fatal(err)
	}

	w := testkit.Open(t, core.Options{Hold: 50 * time.Millisecond})
	agent := testkit.Connect(t, w, core.AgentOptions{})
	args := testkit.Args{"profile": filepath.Join(dir, "Default")}
	decide := func(op recordings.Op) {
		agent.Fails("held", "configure_session", args)
		events, err := w.Control().Events(t.Context(), 0)
		command := recordings.Command{Op: op}
		for _, e := range events {
			if e.Hold != nil {
				command.Hold = e.Hold.ID
			}
		}
		if err == nil {
			_, err = w.Control().Do(t.Context(), command)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	agent.Fails("not_found", "configure_session", testkit.Args{"profile": filepath.Join(dir, "Nobody")})
	decide(recordings.OpDeny)
	agent.Fails("denied", "configure_session", args)
	decide(recordings.OpApprove)
	agent.Must("configure_session", args)
	agent.Navigate(url)
	agent.Expect("localStorage.who", "ada")
}
