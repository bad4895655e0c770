package tools_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// signsIn challenges a request that lacks a sign-in, and reports whether it has it.
func signsIn(w http.ResponseWriter, r *http.Request, user, password string) bool {
	gotUser, gotPassword, _ := r.BasicAuth()
	if gotUser == user && gotPassword == password {
		return true
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
	w.WriteHeader(http.StatusUnauthorized)
	return false
}

func TestHeadersAndSignInGoToOneOriginAlone(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	var got sync.Map // what each request carried, by its query
	site.HandleFunc("/see", func(w http.ResponseWriter, r *http.Request) {
		got.Store(r.URL.RawQuery, r.Header.Get("X-Env")+r.Header.Get("Cookie"))
		fmt.Fprint(w, "<!doctype html>Seen")
	})
	site.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("url"), http.StatusFound)
	})
	site.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if signsIn(w, r, "ada", "pit:lane") {
			fmt.Fprint(w, "<!doctype html><h1>Welcome</h1>")
		}
	})
	home := site.Page("/", `<script>document.cookie = "c=1"</script><img src="/see?image"><iframe src="{{other}}/see?frame"></iframe>`)
	carried := func(want string, queries ...string) {
		t.Helper()
		for _, query := range queries {
			if value, _ := got.LoadAndDelete(query); value != want {
				t.Errorf("%s carried %q, want %q", query, value, want)
			}
		}
	}
	agent := isolatedAgent(t, core.Grants{})
	agent.Must("configure_session", `{"headers":{"X-Env":"staging"}}`).Has("next site")
	agent.Navigate(home)
	agent.Must("configure_session", nil).Has("For " + site.URL + " only: headers=X-Env")
	agent.Navigate(home)
	carried("stagingc=1", "image")
	carried("", "frame")
	redirects := func() {
		t.Helper()
		agent.Navigate(site.Other + "/to?url=" + site.URL + "/see?back")
		agent.Eval(`Promise.all(["/see?own", "` + site.Other + `/see?fetched"].map((url) => fetch("/to?url=" + url, {mode: "no-cors"}).then(() => 1)))`)
		agent.Navigate(site.URL + "/to?url=" + site.Other + "/see?away")
		carried("stagingc=1", "back", "own")
		carried("", "fetched", "away")
	}
	redirects()
	// With a rule about requests, each is paused twice.
	rule := recordings.Command{Op: recordings.OpAddRule, Text: "deny method:PUT"}
	_, err := testkit.Shared(t).Control().Do(t.Context(), rule)
	testkit.Succeeds(t, err)
	redirects()
	rule.Op = recordings.OpRemoveRule
	_, err = testkit.Shared(t).Control().Do(t.Context(), rule)
	testkit.Succeeds(t, err)

	agent.Fails("navigation_failed", "navigate", testkit.Args{"url": site.URL + "/private"}).Has("http_auth")
	agent.Must("configure_session", `{"http_auth":"ada:wrong","headers":{}}`).Has("For " + site.URL + " only: http_auth=set")
	agent.Fails("navigation_failed", "navigate", testkit.Args{"url": site.URL + "/private"})
	agent.Must("configure_session", `{"http_auth":{"username":"ada","password":"pit:lane"}}`)
	agent.Navigate(site.URL + "/private").Has("Welcome")
	agent.Fails("navigation_failed", "navigate", testkit.Args{"url": site.Other + "/private"})
	agent.Navigate(site.URL + "/see?cleared")
	carried("c=1", "cleared")
}

func TestSurroundingsOfAStagingSite(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/frame", `<script>parent.postMessage([window.early, new Date(0).getHours()], "*")</script>`)
	site.Page("/", `<script>
		atStart = window.early ?? null;
		inFrame = new Promise((done) => { onmessage = (e) => done(e.data) });
		where = () => new Promise((done) => navigator.geolocation.getCurrentPosition((p) => done(p.coords.latitude), (e) => done(e.code)));
		state = async (name) => (await navigator.permissions.query({name})).state;
		const bytes = new Uint8Array(16);
		enrol = async () => (await navigator.credentials.create({publicKey: {challenge: bytes, rp: {name: "Shop"},
			user: {id: bytes, name: "ada", displayName: "Ada"}, pubKeyCredParams: [{type: "public-key", alg: -7}],
			authenticatorSelection: {residentKey: "required"}}})).id;
		prove = async () => (await navigator.credentials.get({publicKey: {challenge: bytes}})).id;
	</script><a href=/ target=_blank>Again</a><iframe src="{{url}}/frame"></iframe>`)
	const facts = `(async () => [atStart, await inFrame, navigator.userAgent, await where(), await state("notifications")])()`
	want := []any{7, []int{7, 9}, "Probe/1", 59.91, "granted"}
	agent := testkit.NewAgent(t)
	agent.Must("configure_session", `{"user_agent":"Probe/1","timezone":"Asia/Tokyo","geolocation":"59.91, 10.75",
		"permissions":["clipboard-read","notifications"],"init_script":"window.early = 7","passkeys":true}`)
	agent.Navigate(site.Other) // a passkey needs a host name
	agent.Expect(facts, want)
	agent.Expect(`navigator.clipboard.writeText("tyre").then(() => navigator.clipboard.readText())`, "tyre")
	passkey := agent.Eval("enrol()")
	agent.Click("text=Again").Has("new tab")
	agent.Expect(facts, want)
	agent.Expect("prove()", passkey)
	agent.Navigate(site.URL)
	agent.Expect(`Promise.all([where(), state("notifications")])`, []any{59.91, "prompt"})

	agent.Navigate(site.Other)
	agent.Must("configure_session", `{"user_agent":"auto","timezone":"auto","geolocation":"none","permissions":[],"init_script":"","passkeys":false}`).
		Lacks("only", "=set")
	agent.Navigate(site.Other)
	agent.Expect(`(async () => [atStart, navigator.userAgent.includes("Chrome"), await state("geolocation"), await state("clipboard-read")])()`,
		[]any{nil, true, "prompt", "prompt"})
	agent.Must("configure_session", `{"throttle":"Fast 3G","geolocation":{"lat":1,"lng":2}}`).Has("throttle=562.5,", "geolocation=1,2")
	agent.Must("configure_session", `{"throttle":"off","geolocation":false,"http_auth":""}`).Lacks("throttle", "geolocation", "http_auth")
	for _, bad := range []string{
		`{"http_auth":"{\"username\":\"ada\",\"realm\":\"shop\"}"}`, `{"throttle":"offline"}`,
		`{"timezone":"Mars/Olympus"}`, `{"geolocation":"91,0"}`, `{"geolocation":"Oslo"}`, `{"geolocation":{"latitude":1}}`, `{"permissions":"wings"}`,
		`{"http_auth":"ada"}`, `{"headers":{"Host":"x"}}`, `{"headers":{"X-A":"a\nb"}}`, `{"origin":"*.test","headers":{}}`, `{"origin":"shop.test"}`,
		`{"init_script":"go('{{secret:KEY}}')"}`, `{"headers":{"X-A":"{{secret:UNSET}}"}}`, `{"user_agent":"a\nb"}`,
	} {
		agent.Fails("invalid_args", "configure_session", bad)
	}
	agent.Must("configure_session", `{"origin":"shop.test","geolocation":[1,2]}`).Has("plain HTTP")
	agent.Fails("unsupported", "configure_session", `{"origin":"shop.test","permissions":"camera"}`).Has("plain HTTP").Lacks("=camera")
}

func TestALaunchedBrowserTakesAProxyAndAnExtension(t *testing.T) {
	t.Parallel()
	// The proxy answers for every host itself.
	var offered sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offered.Store(r.Header.Get("Proxy-Authorization"), true)
		if r.Header.Get("Proxy-Authorization") != "Basic YWRhOmdhdGU=" { // ada:gate
			w.Header().Set("Proxy-Authenticate", `Basic realm="office"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		fmt.Fprint(w, "<!doctype html><h1>Through</h1>")
	}))
	t.Cleanup(proxy.Close)
	extension := t.TempDir()
	for name, text := range map[string]string{
		"mark.js": `document.documentElement.dataset.marked = "yes"`,
		"manifest.json": `{"manifest_version":3,"name":"Mark","version":"1",
			"content_scripts":[{"matches":["<all_urls>"],"js":["mark.js"],"run_at":"document_start"}]}`,
	} {
		testkit.Succeeds(t, os.WriteFile(filepath.Join(extension, name), []byte(text), 0o600))
	}
	args := []string{"--proxy-server=" + proxy.URL, "--proxy-bypass-list=<-loopback>"}
	w := testkit.Open(t, core.Options{Browser: cdp.Options{Args: args, Unpacked: []string{extension}}})
	const shop = "http://shop.localhost/"
	wary := testkit.Connect(t, w, core.AgentOptions{Isolated: true})
	wary.Must("configure_session", `{"http_auth":"ada:site"}`)
	wary.Fails("navigation_failed", "navigate", `{"url":"https://shop.localhost/"}`).Has("The proxy asks", "origin="+proxy.URL)
	if _, leaked := offered.Load("Basic YWRhOnNpdGU="); leaked { // ada:site
		t.Error("the proxy was given the sign-in of a site on HTTPS")
	}
	for _, origin := range []string{proxy.URL, ""} {
		agent := testkit.Connect(t, w, core.AgentOptions{Isolated: origin != ""})
		agent.Fails("navigation_failed", "navigate", testkit.Args{"url": shop}).Has("http_auth")
		agent.Must("configure_session", testkit.Args{"http_auth": "ada:gate", "origin": origin})
		agent.Navigate(shop).Has("Through")
		agent.Expect("document.documentElement.dataset.marked ?? null", "yes")
	}
}

func TestPartitionedCookiesAreSavedLoadedAndDeleted(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", r.URL.RawQuery+"=1; Secure; SameSite=None; Partitioned; Path=/")
	})
	site.Page("/frame", `<script>parent.postMessage(document.cookie, "*")</script>`)
	site.Page("/", `<script>inFrame = new Promise((done) => { onmessage = (e) => done(e.data) })</script><iframe src="{{url}}/frame"></iframe>`)
	site.Page("/enter", `<img src="/set?own"><iframe src="{{url}}/set?widget"></iframe>`)
	const cookies = `inFrame.then((theirs) => [document.cookie, theirs])`
	agent := isolatedAgent(t, core.Grants{})
	agent.Must("navigate", testkit.Args{"url": site.Other + "/enter", "settle": "load"})
	agent.Must("storage", nil).Has(`own="1"`, `widget="1" domain=127.0.0.1 secure partition=http://localhost`)
	var saved struct{ Path string }
	agent.Must("storage", `{"action":"save"}`).Has("2 cookies").Decode(&saved)
	defer os.Remove(saved.Path)
	agent.Must("storage", `{"action":"delete","kind":"cookies"}`).Has("2 items")
	agent.Navigate(site.Other)
	agent.Expect(cookies, []string{"", ""})
	agent.Must("storage", testkit.Args{"action": "load", "path": saved.Path})
	agent.Navigate(site.Other)
	agent.Expect(cookies, []string{"own=1", "widget=1"})
	agent.Navigate(site.URL)
	agent.Expect("document.cookie", "")
}

func TestAStateFileSaysWhatWasNotLoaded(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	agent := isolatedAgent(t, core.Grants{UploadDirs: []string{dir}})
	write := func(lines ...string) testkit.Args {
		testkit.Succeeds(t, os.WriteFile(filepath.Join(dir, "given.json"), []byte(strings.Join(lines, "\r\n")), 0o600))
		return testkit.Args{"action": "load", "path": "given.json"}
	}
	agent.Must("storage", write(`{"cookies":[],"origins":[{"origin":"http://shop.test","localStorage":[],"indexedDB":[{"name":"auth","stores":[]}]}]}`)).
		Has(`Skipped IndexedDB`, `"auth" of http://shop.test`)
	const good = `{"name":"a","value":"b","domain":"shop.test","path":"/"},`
	for third, says := range map[string]string{
		`{"name":"c" "value":"d"}`:                      "is not JSON",
		`{"name":"c","expires":"soon"}`:                 "cookies.expires must be a number",
		`{"name":"c","value":"d"}`:                      "needs a name and a domain",
		`{"name":"c","value":";","domain":"shop.test"}`: "having loaded 1 cookie",
	} {
		agent.Fails("invalid_args", "storage", write(`{"cookies":[`, good, third, `]}`)).Has(`"given.json" line 3`, says)
	}
}
