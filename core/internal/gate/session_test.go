package gate_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestSessionSettingsPassTheGate(t *testing.T) {
	t.Parallel()
	s := asking(t, "risky", core.AgentOptions{})
	// A headless browser's clipboard is not the human's.
	s.agent.Must("configure_session", `{"permissions":["clipboard"],"timezone":"UTC"}`)
	for args, says := range map[string][]string{
		`{"init_script":"window.early = 1","http_auth":"ada:plain"}`: {"risky (script)", "window.early", `"ada:{{secret:HTTP_PASSWORD`},
		`{"permissions":["camera"]}`:                                 {"risky (permission)", s.site.URL},
	} {
		ends := s.begins("configure_session", args)
		s.do(command{Op: recordings.OpDeny, Hold: s.card(says...)})
		ends("denied").Lacks("=set")
	}
	s.do(command{Op: recordings.OpAsk, Text: "none"})
	s.addRule("deny risk:permission")
	s.agent.Fails("denied", "configure_session", `{"permissions":["camera"],"init_script":"1"}`)
	s.addRule("deny origin:" + s.site.Other)
	s.agent.Must("configure_session", `{"headers":{"X-Env":"1"}}`)
	s.agent.Fails("denied", "configure_session", testkit.Args{"headers": testkit.Args{"X-Env": "1"}, "origin": s.site.Other})
	s.agent.Fails("denied", "configure_session", `{"init_script":"1"}`)
}
