//go:build full

package gate_test

import (
	"slices"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestSteeringInOtherBrowsers(t *testing.T) {
	t.Parallel()
	both := []func(*testing.T){TestEditRetargetAndAlways, TestRulesStopCallsAndRequests, TestPickingInChrome, TestWhatTheHumanDidInChromeReplays}
	testkit.RunIn(t, cdp.Attached, append(slices.Clone(both), TestRulesStopANewTabsFirstRequest)...)
	testkit.RunIn(t, cdp.Extension, append(both, aHungPageThatCannotBeStoppedIsLeft)...)
	testkit.RunIn(t, cdp.WebDriver, TestRulesStopANewTabsFirstRequest)
}

func TestTheAllowlistBindsTheAgentAndNotTheUser(t *testing.T) {
	t.Parallel()
	for _, kind := range []cdp.Kind{cdp.Attached, cdp.Extension} {
		t.Run(string(kind), func(t *testing.T) {
			user, outside := testkit.StartEveryday(t, kind, cdp.Options{}), testkit.Serve(t)
			outside.Page("/", "<h1>Outside</h1>")
			user.Opens(outside.Other + "/")
			s := stage(t, testkit.Open(t, core.Options{Browser: user.Reach, AllowOrigins: []string{"127.0.0.1"}}), core.AgentOptions{})
			s.agent.Navigate(s.site.Page("/link", `<a href=`+outside.Other+`>Away</a>`))
			// Through the extension the request gets out, and the page is of no use.
			reply, _ := s.agent.Call("click", `{"target":"a","button":"middle"}`)
			reply.Has("Opened new tab").Lacks("Outside")
			reply, _ = s.agent.Call("view_page", nil)
			reply.Lacks("Outside")
			s.agent.Navigate(s.site.URL + "/orders").Has("Orders")
			if got := user.Opens(outside.Other + "/?again")("document.body.innerText"); got != "Outside" {
				t.Errorf("the user sees %q", got)
			}
		})
	}
}

func aHungPageThatCannotBeStoppedIsLeft(t *testing.T) {
	s := shared(t, core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/spin", `<button onclick="for (;;);">Spin</button>`))
	s.agent.ExpectingHang().Fails("page_hung", "click", `{"target":"button"}`)
	if said, err := s.try(command{Op: recordings.OpStop}); err == nil {
		t.Errorf("the human was told %q", said)
	}
	s.agent.Navigate(s.site.URL + "/orders").Has("Orders")
}
