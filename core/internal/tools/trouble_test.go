package tools_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestAFailureIsCreditedToTheCallThatCausedIt(t *testing.T) {
	t.Parallel()
	agent := testkit.NewAgent(t)
	site := testkit.Serve(t)
	released := make(chan struct{})
	site.HandleFunc("/export", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	site.HandleFunc("/release", func(w http.ResponseWriter, _ *http.Request) {
		close(released)
		w.WriteHeader(http.StatusConflict)
	})
	agent.Navigate(site.Page("/", `<p id=out></p>
<button id=first onclick="fetch('/export').then(() => fetch('/retry')).then(() => out.textContent = 'Gave up')">Export</button>
<button id=second onclick="fetch('/release')">Release</button>`))
	agent.Click("#first").Has("still pending: GET /export")
	reply := agent.Must("click", `{"target":"#second","until":"Gave up"}`)
	own, earlier, _ := strings.Cut(reply.Text, "Before this call:")
	if !strings.Contains(own, "GET /release 409") || strings.Contains(own, "GET /export") || strings.Contains(own, "/retry") {
		t.Errorf("the call's own part is wrong:\n%s", reply.Text)
	}
	if !strings.Contains(earlier, "GET /export 502 (from call ") || !strings.Contains(earlier, "GET /retry 404") {
		t.Errorf("the earlier part is wrong:\n%s", reply.Text)
	}
}

func TestThirdPartiesGetOneLine(t *testing.T) {
	t.Parallel()
	agent := testkit.NewAgent(t)
	site := testkit.Serve(t)
	site.Page("/tracker.js", `console.error('no consent'); fetch('{{other}}/collect').catch(() => {}); null.slot`)
	reply := agent.Must("navigate", testkit.Args{"settle": "network_idle", "url": site.Page("/", `<h1>News</h1>
<img src="{{other}}/pixel.gif"><script src="{{other}}/tracker.js"></script><script src="{{other}}/gone.js"></script>
<script>fetch('{{other}}/api/rates').catch(() => {}); console.error('our own')</script>`)})
	reply.Has("\nconsole error: our own", "\nGET "+site.Other+"/api/rates", "\nthird party: GET "+site.Other+"/gone.js")
	reply.Lacks("pixel", "consent", "collect", "slot")

	// A frame that the agent works in is no third party.
	site.Page("/widget", `<button onclick="fetch('/pay', {method: 'POST'})">Go</button>`)
	agent.Must("navigate", testkit.Args{"settle": "load", "url": site.Page("/host", `<iframe src="{{other}}/widget"></iframe>`)})
	agent.Click(`button "Go"`).Has("\nPOST " + site.Other + "/pay 404")
}

func TestAnAgentReadsItsOwnRunsAndThoseItIsSent(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	bench := testkit.Open(t, core.Options{RecordingsDir: folder})
	author := testkit.Connect(t, bench, core.AgentOptions{Name: "author"})
	author.Fails("not_found", "recording", nil)
	author.Navigate(testkit.Serve(t).Page("/", `<script>console.error('broken')</script>`))
	author.Must("recording", nil).Has("step 2 navigate", "console error: broken")
	author.Fails("invalid_args", "recording", `{"step":99}`)
	path, err := recordings.Find(folder, "last")
	testkit.Succeeds(t, err)

	reader := testkit.Connect(t, bench, core.AgentOptions{Name: "reader"})
	reader.Fails("not_found", "recording", testkit.Args{"id": filepath.Base(path)})
	reader.Fails("not_found", "recording", testkit.Args{"id": path})
	message := recordings.Command{Op: recordings.OpMessage, Agent: "reader", Text: "Look at " + filepath.Base(path) + "."}
	_, err = bench.Control().Do(t.Context(), message)
	testkit.Succeeds(t, err)
	reader.Must("recording", testkit.Args{"id": filepath.Base(path), "part": "console"}).Has("error: broken")
}
