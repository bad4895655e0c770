package core_test

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestNavigationFailuresAreNamedAndTheNextCallWorks(t *testing.T) {
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	site.HandleFunc("/gone", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No such order", http.StatusNotFound) })
	home := site.Page("/", `<a href=/never>Slow</a><a href=/loop>Loop</a>`)
	closed, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	closed.Close()

	agent.Fails("navigation_failed", "navigate", args{"url": closed.Addr().String()}).Has("CONNECTION_REFUSED")
	agent.Fails("forbidden", "navigate", `{"url":"file:///"}`)
	agent.Navigate(site.URL+"/gone").Has("404", "No such order")
	agent.Fails("timeout", "navigate", args{"url": site.URL + "/never", "timeout": 500})
	agent.Navigate(home).Has(`link "Slow"`)
	agent.Fails("timeout", "click", `{"target":"text=Slow","timeout":3000}`).Has("Clicked", "/never")
	agent.Fails("navigation_failed", "click", `{"target":"text=Loop"}`).Has("Clicked", "TOO_MANY_REDIRECTS")
	agent.Must("navigate", `{"action":"back"}`).Has(`link "Slow"`)
}

func TestAMissingBrowserIsACodedError(t *testing.T) {
	w := testkit.Open(t, core.Options{Browser: cdp.Options{Chrome: t.TempDir() + "/chrome"}})
	testkit.Connect(t, w, core.AgentOptions{}).Fails("browser_unavailable", "view_page", nil)
}

func TestAHungPageIsNamedAndNavigateGetsOut(t *testing.T) {
	url := testkit.Serve(t).Page("/", `<button onclick="for (;;);">Spin</button>`)
	agent := testkit.NewAgent(t)
	agent.Navigate(url)
	agent.Fails("page_hung", "click", `{"target":"button"}`).Has("may have taken effect")
	agent.Navigate(url).Has(`button "Spin"`)
}

func TestCrashesAreNamedAndRecoveredFrom(t *testing.T) {
	url := testkit.Serve(t).Page("/", `<button>Alive</button>`)
	agent := testkit.Connect(t, testkit.Open(t, core.Options{}), core.AgentOptions{Grants: core.Grants{AllowCDP: true}})
	agent.Navigate(url)
	_, _ = agent.Call("cdp", `{"method":"Page.crash"}`)
	agent.Fails("page_crashed", "view_page", nil)
	agent.Navigate(url).Has("Alive")

	if reply, _ := agent.Call("cdp", `{"method":"Browser.crash"}`); !strings.HasPrefix(reply.Text, "browser_restarted") {
		agent.Fails("browser_restarted", "view_page", nil).Has(url)
	}
	agent.Navigate(url).Has("Alive")
}
