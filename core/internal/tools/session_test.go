package tools_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestBatchEvaluateAnswersForEachPage(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	agent := testkit.NewAgent(t)
	tab := agent.Navigate(site.Page("/", "<title>Home</title>")).Tab
	urls := []string{site.Page("/a", "<h1>Älpha</h1>"), site.Page("/b", "<p>No heading"), "/loop", site.Page("/c", "<h1>Gamma</h1>")}
	agent.Must("batch_evaluate", testkit.Args{"urls": urls, "expression": `document.querySelector("h1").textContent`}).
		Match(`(?s)2 of 4 pages failed.*/a → "Älpha".*/b → script_error: TypeError.*/loop → navigation_failed.*/c → "Gamma"`)
	if now := agent.Must("evaluate", `{"expression":"document.title"}`); now.Tab != tab || now.Text != `"Home"` {
		t.Errorf("the agent is now in %s:\n%s", now.Tab, now.Text)
	}
	agent.Must("virtual_desk", nil).Lacks(site.URL + "/a")
	agent.Fails("script_error", "batch_evaluate", testkit.Args{"urls": urls[:1], "expression": "missing()"}).Lacks("Nothing was done")
	agent.Fails("too_large", "batch_evaluate", testkit.Args{"urls": make([]string, 101), "expression": "1"})
}

func TestPageDataArrivesWhole(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "logo.bin"), []byte{0, 255, 7}, 0o600); err != nil {
		t.Fatal(err)
	}
	agent := isolatedAgent(t, core.Grants{UploadDirs: []string{dir}})
	agent.Navigate(testkit.Serve(t).Page("/", "Data"))
	agent.Must("set_page_data", testkit.Args{"key": "text", "data": "a" + strings.Repeat("€😀", 200_000)})
	agent.Must("set_page_data", `{"key":"rows","data":[{"id":1}]}`)
	agent.Must("set_page_data", `{"key":"logo","path":"logo.bin"}`).Has("Uint8Array")
	agent.Expect(`[pitwallData.text == "a" + "€😀".repeat(200000), pitwallData.rows[0].id, pitwallData.logo.join()]`, []any{true, 1, "0,255,7"})
	agent.Fails("forbidden", "set_page_data", testkit.Args{"key": "x", "path": filepath.Join(t.TempDir(), "other.txt")})
	agent.Fails("invalid_args", "set_page_data", `{"key":"x"}`)
}

func TestEmulationHoldsInEveryTabOfItsAgentAlone(t *testing.T) {
	t.Parallel()
	const facts = `[innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, navigator.language, 1234.5.toLocaleString()]`
	url := testkit.Serve(t).Page("/", `<meta name=viewport content="width=device-width"><a href=/ target=_blank>Again</a>`)
	agent, other := testkit.NewAgent(t), testkit.NewAgent(t)
	agent.Navigate(url)
	other.Navigate(url)
	plain := other.Eval(facts)
	agent.Must("configure_session", `{"viewport":{"width":500,"height":400},"color_scheme":"dark","locale":"de_de"}`).Has("viewport=500x400", "locale=de-DE")
	want := []any{500, true, "de-DE", "1.234,5"}
	agent.Expect(facts, want)
	agent.Click("text=Again").Has("new tab")
	agent.Expect(facts, want)
	agent.Must("switch_tab", testkit.Args{"action": "open", "url": url})
	agent.Expect(facts, want)
	other.Expect(facts, plain)

	agent.Must("configure_session", `{"device":"iPhone 15","offline":true}`)
	agent.Expect(`[innerWidth, navigator.userAgent.includes("iPhone"), navigator.maxTouchPoints > 0, navigator.onLine]`, []any{393, true, true, false})
	agent.Fails("navigation_failed", "navigate", testkit.Args{"url": url + "?offline"})
	agent.Must("configure_session", `{"device":"desktop","offline":false,"color_scheme":"auto","locale":"auto"}`)
	agent.Navigate(url)
	agent.Expect(facts, plain)
	for _, bad := range []string{`{"viewport":"wide"}`, `{"device":"toaster"}`, `{"locale":"not a tag"}`, `{"timeout":-1}`} {
		agent.Fails("invalid_args", "configure_session", bad)
	}
}

func TestDefaultsAreSuggestedAndKept(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, "First")
	first := agent.View().Tab
	agent.Must("switch_tab", `{"action":"open"}`)
	args := testkit.Args{"tab": first, "timeout": 40_000}
	for range 3 {
		agent.Must("view_page", args).Lacks("Tip")
	}
	agent.Must("view_page", args).Has("configure_session tab="+first, "configure_session timeout=40000")
	agent.Must("configure_session", testkit.Args{"tab": first, "timeout": 70, "focus": "keep"}).Has("tab="+first, "focus=keep")
	if reply := agent.Fails("timeout", "console_logs", `{"action":"wait"}`).Has("in 70ms"); reply.Tab != first {
		t.Errorf("the call went to %s", reply.Tab)
	}
}

func TestClosingTheBrowser(t *testing.T) {
	t.Parallel()
	w := testkit.Open(t, core.Options{})
	agent := testkit.Connect(t, w, core.AgentOptions{})
	agent.Eval("window.kept = 1")
	agent.Must("configure_session", `{"close":true}`).Has("Closed the browser")
	if browser := w.Status().Browser; browser != "" {
		t.Errorf("the browser is still %q", browser)
	}
	agent.Expect("window.kept ?? null", nil)
}

func TestRawCDPNeedsItsGrant(t *testing.T) {
	t.Parallel()
	testkit.NewAgent(t).Fails("forbidden", "cdp", `{"method":"Browser.getVersion"}`)
	agent := isolatedAgent(t, core.Grants{AllowCDP: true})
	agent.Must("cdp", `{"method":"Browser.getVersion"}`).Has("protocolVersion")
	agent.Must("cdp", `{"method":"Runtime.evaluate","params":{"expression":"6*7"}}`).Has(`"value":42`)
	agent.Fails("invalid_args", "cdp", `{"method":"Page.fly"}`).Has("Page.fly")
	agent.Fails("forbidden", "cdp", `{"method":"Network.disable"}`)
}

func TestAViewportLargerThanTheWindowTakesClicksAndPictures(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button style="position:fixed;right:0;bottom:0;width:200px;height:200px;background:#0f0" onclick="this.remove()">Corner</button>`)
	agent.Must("configure_session", `{"viewport":"2000x1500"}`)
	if picture := decodePicture(t, agent.Must("capture_image", nil).Has("800×600"), "jpeg"); !isGreen(picture, 740, 540) {
		t.Error("the corner is not in the picture")
	}
	agent.Click("text=Corner").Has("REMOVED")
}

func TestAPictureBeingTakenDoesNotUndoANewViewport(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, "Page")
	for width := 900; width < 1300; width += 100 {
		picture := agent.Begin("capture_image", nil)
		agent.Must("configure_session", testkit.Args{"viewport": []int{width, 500}})
		if _, err := picture(); err != nil {
			t.Fatal(err)
		}
		agent.Expect("innerWidth", width)
	}
}

func TestEmulationDoesNotBringHeadlessBack(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, "")
	agent.Must("configure_session", `{"locale":"de-DE"}`)
	agent.Expect(`navigator.language + /Headless/.test(navigator.userAgent)`, "de-DEfalse")
}
