package gate_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// stall makes a path of the site wait. arrived returns once it has been asked for.
func (s *scene) stall(pattern string) (arrived, release func()) {
	asked := make(chan struct{}, 100)
	released := make(chan struct{})
	s.site.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		select {
		case <-released:
		case <-r.Context().Done():
		}
		fmt.Fprint(w, "<p>Here")
	})
	return func() { <-asked }, func() { close(released) }
}

func (s *scene) pause() { s.do(command{Op: recordings.OpPause, Agent: s.agent.Name()}) }

func (s *scene) count(request string) int {
	return strings.Count(strings.Join(s.site.Received(), "\n"), request)
}

const slowReport = actScript + `<button id=start onclick="fetch('/slow').then(() => out.textContent = 'Ready')">Start</button>
<p id=out></p><button id=it onclick="act()">Next</button>`

const observeReport = `{"click_first":"#start","until":"Ready","then_click":"#it"}`

func TestAPauseHoldsTheClickThatObserveHasWaitedFor(t *testing.T) {
	t.Parallel()
	s := shared(t, impatient)
	arrived, release := s.stall("/slow")
	s.agent.Navigate(s.site.Page("/report", slowReport))
	ends := s.begins("observe", observeReport)
	arrived()
	s.pause()
	release()
	ends("held")
	s.reached(0)

	s.openGate()
	s.agent.Must("observe", observeReport)
	s.reached(1)
	if n := s.count("/slow"); n != 1 {
		t.Errorf("the first click was made %d times", n)
	}
}

func TestAnApprovalDoesNotExcuseACallFromALaterPauseOrRule(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	arrived, release := s.stall("/slow")
	s.agent.Navigate(s.site.Page("/report", slowReport))
	s.do(command{Op: recordings.OpAddRule, Text: "ask tool:observe agent=" + s.agent.Name()})
	ends := s.begins("observe", observeReport)
	s.do(command{Op: recordings.OpApprove, Hold: s.card()})
	arrived()
	s.pause()
	release()
	s.card("paused")
	s.do(command{Op: recordings.OpAddRule, Text: "deny name:Next agent=" + s.agent.Name()})
	s.do(command{Op: recordings.OpResume, Agent: s.agent.Name()})
	ends("denied").Lacks("Nothing was done")
	s.reached(0)
}

func TestAPauseKeepsABatchFromFurtherPagesAndNoPageRunsTwice(t *testing.T) {
	t.Parallel()
	s := shared(t, impatient)
	arrived, release := s.stall("/page/")
	const atOnce, all = 4, 6
	var urls []string
	for i := range all {
		urls = append(urls, fmt.Sprintf("/page/%d", i))
	}
	args := testkit.Args{"urls": urls, "expression": "location.pathname"}
	ends := s.begins("batch_evaluate", args)
	for range atOnce {
		arrived()
	}
	s.pause()
	release()
	ends("held")
	if n := s.count("/page/"); n != atOnce {
		t.Errorf("%d pages were opened by the end of the pause, want %d", n, atOnce)
	}

	s.openGate()
	s.agent.Must("batch_evaluate", args).Has(`"/page/0"`, `"/page/5"`)
	if n := s.count("/page/"); n != all {
		t.Errorf("%d pages were opened in all, want %d", n, all)
	}
}

func TestAPathIsRelativeToTheTabThatTheCallNames(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	first := s.agent.View().Tab
	other := testkit.Serve(t)
	s.agent.Must("switch_tab", testkit.Args{"url": other.Page("/", "<p>Other")})
	s.agent.Must("navigate", testkit.Args{"url": "/done", "tab": first})
	s.changed("GET /done")
}

func TestTheHumansCallsDoNotFreshenTheAgentsRefs(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	ref := s.agent.Ref("button", "Save")
	s.own("evaluate", `{"expression":"save.textContent = 'Erase all'"}`)
	s.own("hover", `{"target":"`+ref+`"}`)
	s.own("hover", `{"target":"#save"}`)
	s.own("view_page", `{}`)
	s.agent.Fails("stale_ref", "click", testkit.Args{"target": ref})
	s.changed()
	s.agent.Click(ref)
	s.changed("POST /save")
}
