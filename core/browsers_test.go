//go:build full

package core_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// usersPage notes everything that would disturb someone who is looking at it.
const usersPage = `<title>Mine</title><input aria-label="Draft" value="unsent"><script>
	document.cookie = "user=ada";
	var disturbed = [], plainTimeout = setTimeout;
	for (const type of ["visibilitychange", "pointerdown", "keydown", "input"]) document.addEventListener(type, () => disturbed.push(type));
</script>`

const workPage = `<title>Work</title><input aria-label="Name" oninput="file.href = '/file/' + value"><a id=file href="/">Get</a>
	<div id=plain>Plain</div><script>plain.addEventListener("click", () => onbeforeunload = (e) => e.preventDefault())</script>`

func usersTabIsInFront(t *testing.T, agent *testkit.Agent) {
	t.Helper()
	testkit.Eventually(t, "the user's tab to be marked", func() bool {
		return regexp.MustCompile(`"Mine".*\(no agent, focused\)`).MatchString(agent.Must("virtual_desk", nil).Text)
	})
}

func TestEverydayBrowser(t *testing.T) {
	t.Parallel()
	for _, kind := range []cdp.Kind{cdp.Attached, cdp.Extension} {
		t.Run(string(kind), func(t *testing.T) { shareEverydayBrowser(t, kind) })
	}
}

func shareEverydayBrowser(t *testing.T, kind cdp.Kind) {
	user, site := testkit.StartEveryday(t, kind, cdp.Options{}), testkit.Serve(t)
	work := site.Page("/work", workPage)
	site.HandleFunc("/file/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.txt"`)
		_, _ = io.WriteString(w, r.PathValue("name"))
	})
	mine := user.Opens(site.Page("/mine", usersPage))
	saved := t.TempDir()
	w := testkit.Open(t, core.Options{Browser: user.Reach, DownloadDir: saved})
	connect := func(t *testing.T) *testkit.Agent { return testkit.Connect(t, w, core.AgentOptions{}) }
	usersTab := func(agent *testkit.Agent) string { return agent.Must("virtual_desk", nil).Match(`(t\d+) "Mine"`)[1] }

	t.Run("eight agents work behind the user's tab", func(t *testing.T) {
		var agents sync.WaitGroup
		for i := range 8 {
			agents.Go(func() { t.Run(fmt.Sprint(i), func(t *testing.T) { workAlone(t, connect(t), work, saved) }) })
		}
		agents.Wait()
		usersTabIsInFront(t, connect(t))
		if got := mine(`[document.visibilityState, setTimeout === plainTimeout, ...disturbed].join()`); got != "visible,true" {
			t.Errorf("the user's tab: %s", got)
		}
	})
	t.Run("the user's download goes where it always does", func(t *testing.T) {
		mine(`location = "/file/mine"`)
		testkit.Eventually(t, "the user's download, alone in their folder", func() bool {
			data, _ := os.ReadFile(filepath.Join(user.Downloads, "report.txt"))
			all, _ := os.ReadDir(user.Downloads)
			return string(data) == "mine" && len(all) == 1
		})
	})
	t.Run("a download in a new window is the agent's", func(t *testing.T) {
		agent := connect(t)
		agent.Navigate(site.Page("/aside", `<a href="/file/aside" target=_blank>Get</a>`))
		agent.Click("text=Get")
		agent.Must("download", `{"start_wait":50000}`).Has("completed", saved)
	})
	t.Run("a tab that asks before unloading can be closed", func(t *testing.T) {
		agent := connect(t)
		agent.Navigate(work)
		agent.Click(agent.Ref("clickable", "Plain"))
		agent.Must("switch_tab", `{"action":"close"}`)
	})
	t.Run("the focus is borrowed only for a press that does not arrive", func(t *testing.T) {
		agent := testkit.Connect(t, w, core.AgentOptions{Name: "deaf", Grants: core.Grants{AllowCDP: true}})
		agent.Navigate(work)
		agent.Must("cdp", `{"method":"Input.setIgnoreInputEvents","params":{"ignore":true}}`)
		mine(`disturbed.length = 0`)
		agent.Must("configure_session", `{"focus":"never"}`)
		agent.Fails("not_confirmed", "click", `{"target":"#plain"}`).Lacks("front")
		if got := mine(`disturbed.join()`); got != "" {
			t.Errorf("the user's tab saw %s", got)
		}
		agent.Must("configure_session", `{"focus":"auto"}`)
		agent.Fails("not_confirmed", "click", `{"target":"#plain"}`).Has("brought to the front")
		usersTabIsInFront(t, agent)
	})
	t.Run("the user's tab is used only once selected, and given back", func(t *testing.T) {
		agent := connect(t)
		agent.Fails("forbidden", "view_page", testkit.Args{"tab": usersTab(agent)})
		agent.Must("switch_tab", testkit.Args{"tab": usersTab(agent)}).Has("unsent")
		agent.Must("switch_tab", `{"action":"release"}`)
		agent.Must("switch_tab", testkit.Args{"tab": usersTab(agent)})
		agent.Must("type", `{"target":"input","text":"edited"}`)
		testkit.Succeeds(t, agent.Close())
		if got := mine(`document.querySelector("input").value`); got != "edited" {
			t.Errorf("the user's draft is %q", got)
		}
	})
	t.Run("a context of its own", func(t *testing.T) {
		agent := testkit.Connect(t, w, core.AgentOptions{Isolated: true, Name: "apart"})
		if kind == cdp.Extension {
			agent.Fails("unsupported", "navigate", testkit.Args{"url": work}).Has("browser context")
			return
		}
		agent.Navigate(work)
		agent.Expect("document.cookie", "")
	})
	t.Run("the browser dies and comes back", func(t *testing.T) {
		agent := connect(t)
		agent.Navigate(work)
		process, err := os.FindProcess(user.Info.PID)
		testkit.Succeeds(t, err)
		testkit.Succeeds(t, process.Kill())
		testkit.Succeeds(t, user.Close())
		user.Start()
		agent.Fails("browser_restarted", "view_page", nil)
		agent.Navigate(work).Has("Work")
	})

	mine = user.Opens(work)
	testkit.Succeeds(t, w.Close())
	if got := mine(`document.title`); got != "Work" {
		t.Errorf("with the workbench gone the user sees %q", got)
	}
}

func workAlone(t *testing.T, agent *testkit.Agent, url, saved string) {
	name := "agent" + filepath.Base(t.Name())
	agent.Navigate(url)
	agent.Expect("document.cookie", "user=ada")
	agent.Must("type", testkit.Args{"target": agent.Ref("textbox", "Name"), "text": name}).Has(name)
	told := agent.Click(agent.Ref("link", "Get")).Text
	completed := regexp.MustCompile(regexp.QuoteMeta(saved) + `/report[^.]*\.txt`)
	testkit.Eventually(t, "the download", func() bool {
		told += agent.Must("press_key", `{"key":"Shift"}`).Text
		return completed.MatchString(told)
	})
	if data, _ := os.ReadFile(completed.FindString(told)); string(data) != name {
		t.Errorf("%s was given the download of %q", name, data)
	}
}

func TestWebDriverBrowser(t *testing.T) {
	t.Parallel()
	agent := testkit.Connect(t, testkit.Open(t, core.Options{Browser: cdp.Options{WebDriver: testkit.StartChromedriver(t)}}), core.AgentOptions{})
	agent.Navigate(testkit.Serve(t).Page("/", `<button onclick="textContent = confirm('Sure?')">Go</button>`))
	agent.Click("text=Go").Has("Sure?")
	agent.Must("handle_dialog", `{"action":"accept"}`).Has("true")
	agent.Must("virtual_desk", nil).Has("webdriver")
}
