package monitor

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/recordings"
)

var chrome = sync.OnceValues(func() (*cdp.Browser, error) {
	browser, err := cdp.Open(context.Background(), cdp.Options{Headless: true})
	if err != nil {
		return nil, err
	}
	browser.Listen(func(e cdp.Event) {
		r, ok := rigs.Load(e.Session)
		if ok {
			r.(*rig).Handle(e)
		}
	})
	return browser, nil
})

// rigs holds each test's rig by its session.
var rigs sync.Map

func TestMain(m *testing.M) {
	code := m.Run()
	if b, err := chrome(); err == nil {
		_ = b.Close()
	}
	if err := goleak.Find(); err != nil && code == 0 {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// rig is one real tab on a site of its own, and the sink of its events.
type rig struct {
	*Monitor
	t       *testing.T
	ctx     context.Context
	site    *http.ServeMux
	url     string
	browser *cdp.Browser
	session string
	since   Mark

	logMu  sync.Mutex
	events []recordings.Event
	blobs  []string
}

func (r *rig) Emit(e recordings.Event) {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	r.events = append(r.events, e)
}

func (r *rig) PutBody(_ *recordings.Request, data []byte) (recordings.BlobID, bool) {
	return r.put(data), true
}

func (r *rig) put(data []byte) recordings.BlobID {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	r.blobs = append(r.blobs, string(data))
	return recordings.BlobID(data)
}

func (r *rig) Acting() int64 { return 0 }

func (r *rig) follow(conn *cdp.Conn, tab string) {
	r.Monitor = NewHub(&recordings.Redactor{}).Follow(Config{Conn: conn, BrowserFilter: NewBrowserFilter(conn, nil), Sink: r, TopFrame: tab})
}

func newRig(t *testing.T) *rig {
	t.Helper()
	browser, err := chrome()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 90*time.Second)
	r := &rig{t: t, ctx: ctx, site: http.NewServeMux()}
	server := httptest.NewServer(r.site)
	r.url = server.URL
	r.answer("/{$}", 200, "<!doctype html><title>Home</title>")
	r.browser = browser
	var made struct {
		Target  string `json:"targetId"`
		Session string `json:"sessionId"`
	}
	r.call("Target.createTarget", map[string]any{"url": "about:blank", "newWindow": true}, &made)
	r.call("Target.attachToTarget", map[string]any{"targetId": made.Target, "flatten": true}, &made)
	r.session = made.Session
	r.follow(browser.Conn, made.Target)
	rigs.Store(r.session, r)
	t.Cleanup(func() {
		_ = r.conn.Call(ctx, "", "Target.closeTarget", map[string]any{"targetId": made.Target}, nil)
		r.Close()
		_ = server.Config.Close()
		cancel()
	})
	r.Attach(r.session, false)
	r.call("Runtime.enable", nil, nil)
	r.call("Page.enable", nil, nil)
	r.call("Page.navigate", map[string]any{"url": r.url}, nil)
	r.run("0")
	return r
}

func (r *rig) call(method string, params, result any) {
	r.t.Helper()
	if err := r.browser.Call(r.ctx, r.session, method, params, result); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) answer(pattern string, status int, body string) {
	r.site.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

// run treats a script as an action, and reports once the network is quiet.
func (r *rig) run(script string) Report {
	r.t.Helper()
	action := r.Mark()
	r.eval(script)
	if err := r.Idle(r.ctx, 0); err != nil {
		r.t.Fatalf("waiting for %s: %v", r.Pending(), err)
	}
	return r.report(action)
}

func (r *rig) eval(script string) {
	r.t.Helper()
	r.call("Runtime.evaluate", map[string]any{"expression": "(async () => {" + script + "})()", "awaitPromise": true}, nil)
}

func (r *rig) report(action Mark) Report {
	report := r.Report(r.ctx, r.since, action)
	r.since = report.Next
	return report
}

func (r *rig) wantLines(report Report, want ...string) {
	r.t.Helper()
	if !slices.Equal(Lines(report), want) {
		r.t.Errorf("got lines:\n%s\nwant:\n%s", strings.Join(Lines(report), "\n"), strings.Join(want, "\n"))
	}
}

func TestAReportNamesFailuresOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.answer("/api/items", 500, "{\"error\":\n\"title is required\"}")
	r.answer("/page", 502, "<!doctype html><title>Bad gateway</title><style>p{}</style><nav>Menu<nav>Shop</nav>Help</nav><h1>Bad gateway</h1><a>Home</a><p>Try later")
	r.answer("/none", 204, "")
	report := r.run(`
		await (await fetch('/api/items?token=k3J9x2Qm7Vb4Lp8Z', {method: 'POST', body: '{"password":"open sesame"}'})).text();
		await (await fetch('/page')).text();
		await fetch('/none');
		const gaveUp = new AbortController(), lost = fetch('/', {signal: gaveUp.signal}).catch(() => {});
		gaveUp.abort(); await lost;
		console.warn('only a warning');
		for (const _ of [1, 2]) console.error('two\nlines \x1b[2J');`)
	r.wantLines(report,
		`POST /api/items?token={{secret:TOKEN}} 500 {"error": "title is required"}`,
		`GET /page 502 Bad gateway Try later`,
		`console error: two lines [2J ×2`)
	if len(report.ActionRequests) < 3 || report.ActionRequests[0].Status != 500 || report.ActionRequests[2].Failure != "" || len(Headlines(report.ActionErrors)) != 1 {
		t.Errorf("effects = %+v", report)
	}
	r.wantLines(r.run("0"))
	r.Close()
	if stored := strings.Join(r.blobs, "\n"); strings.Contains(stored, "sesame") || !strings.Contains(stored, `{"password":"[redacted]"}`) {
		t.Errorf("stored bodies:\n%s", stored)
	}
}

func TestAFailureWhoseBodyThePageIgnores(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.answer("/plain", 500, "plain fault")
	r.site.HandleFunc("/uncached", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		http.Error(w, "uncached fault", 500)
	})
	r.wantLines(r.run(`await fetch('/plain')`), "GET /plain 500 plain fault")
	r.wantLines(r.run(`await fetch('/uncached')`), "GET /uncached 500 uncached fault")
}

func TestARequestThatNeverEndsIsPendingUntilThePageGoes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.site.HandleFunc("/never", func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() })
	action := r.Mark()
	r.eval(`fetch('/never'); document.head.append(Object.assign(document.createElement('script'), {src: '/never?js'}))`)
	r.wantLines(r.report(action), "still pending: GET /never, GET /never?js")
	if !r.Loading(action) || r.Loading(r.Mark()) {
		t.Error("the script is not loading, or counts for a later action")
	}
	r.wantLines(r.report(r.Mark()))
	var went struct {
		Loader string `json:"loaderId"`
	}
	r.call("Page.navigate", map[string]any{"url": r.url + "/missing"}, &went)
	r.run("0")
	if status, _ := r.Document(went.Loader); status != 404 {
		t.Errorf("the status is %d, want 404", status)
	}
}

func TestHTTPAuthenticationDoesNotHang(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.site.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
		http.Error(w, "sign in", http.StatusUnauthorized)
	})
	// Chrome holds a page's own request at its prompt, and says nothing of it.
	action := r.Mark()
	r.eval(`fetch('/private')`)
	r.wantLines(r.report(action), "still pending: GET /private")
	r.call("Page.navigate", map[string]any{"url": r.url + "/private?page"}, nil)
	r.run("0")
	rows, _ := r.Requests(r.ctx, Filter{Failed: true})
	if !slices.ContainsFunc(rows, func(row Row) bool { return row.Brief() == "GET /private?page 401 needs HTTP authentication" }) {
		t.Errorf("the failures are %+v", rows)
	}
}

func TestAFloodKeepsItsFirstErrorAndItsTotals(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	report := r.run(`for (let i = 0; i < 3000; i++) { console.error('fault ' + i); console.log('line ' + i) }`)
	r.wantLines(report, "console error: fault 0", "console error: fault 1", "console error: fault 2",
		"console error: fault 3", "… 2996 more console errors (console_logs)")
	kept, totals := r.Messages(Filter{})
	if len(kept) > keptEntries+keptErrors+keptPinned || kept[0].Text != "fault 0" || totals != (Totals{6000, 3000, 6000 - len(kept)}) {
		t.Errorf("kept %d from %q; totals %+v", len(kept), kept[0].Text, totals)
	}
	r.Close()
	logged, counted := 0, 0
	for _, e := range r.events {
		if e.Console != nil {
			logged++
			counted += 1 + e.Console.Dropped
		}
	}
	if logged > loggedMessages+loggedErrors+1 || counted != 6000 {
		t.Errorf("%d events stand for %d messages", logged, counted)
	}
}

func TestFiveThousandRequestsStayBounded(t *testing.T) {
	t.Parallel()
	r := &rig{t: t, ctx: t.Context()}
	r.follow(nil, "")
	for i := range 5000 {
		r.Handle(cdp.Event{Method: "Network.requestWillBeSent", Params: fmt.Appendf(nil,
			`{"requestId":"%d","type":"Fetch","request":{"method":"GET","url":"http://shop.test/%d"}}`, i, i)})
		r.Handle(cdp.Event{Method: "Network.loadingFailed", Params: fmt.Appendf(nil, `{"requestId":"%d","errorText":"net::ERR_FAILED"}`, i)})
	}
	lines := Lines(r.report(Mark{}))
	if len(lines) != 5 || lines[0] != "GET http://shop.test/0 net::ERR_FAILED" || lines[4] != "… 4996 more failed requests (network_monitor)" {
		t.Errorf("lines = %q", lines)
	}
	rows, totals := r.Requests(r.ctx, Filter{})
	if len(rows) > keptEntries+keptPinned || rows[0].ID != "r1" || totals.All != 5000 {
		t.Errorf("kept %d from %s; totals %+v", len(rows), rows[0].ID, totals)
	}
	r.Close()
	stands, counted := map[string]int{}, 0
	for _, e := range r.events {
		stands[e.Request.ID] = 1 + e.Request.Dropped
	}
	for _, n := range stands {
		counted += n
	}
	if len(stands) > loggedRequests+loggedFailures+1 || counted != 5000 {
		t.Errorf("%d logged requests stand for %d", len(stands), counted)
	}
}

func TestMessagesReadAsInDevTools(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`
		console.log('%s has %d%% %cleft', 'Ada', 5, 'color:red', true, null, undefined, 1e21, 10n);
		console.info({a: 1, b: 'x', c: [1]}, [1, 'two'], new Map([['k', 1]]), document.body);
		console.assert(false, 'no');
		setTimeout(() => { throw new TypeError('late') });
		Promise.reject('plain');
		await new Promise(done => setTimeout(done, 50))`)
	if _, err := r.WaitMessage(r.ctx, Filter{Pattern: Match("plain")}); err != nil {
		t.Fatal(err)
	}
	messages, _ := r.Messages(Filter{})
	var got []string
	for _, m := range messages {
		got = append(got, m.Level+" "+m.Headline(200))
	}
	for _, want := range []string{
		"log Ada has 5% left true null undefined 1e+21 10n",
		`info {"a":1,"b":"x","c":[1]} [1, "two"] Map(1) {"k" => 1} body`,
		"error Assertion failed: no", "error Uncaught TypeError: late", "error Uncaught (in promise) plain",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, strings.Join(got, "\n"))
		}
	}
}

func TestAScreenBlocksAnswersAndSeesRedirects(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.site.Handle("/hop", http.RedirectHandler("/api/denied", http.StatusFound))
	r.site.HandleFunc("/api/", func(_ http.ResponseWriter, req *http.Request) { t.Errorf("%s reached the site", req.URL) })
	r.SetFilter(func() []Pattern { return []Pattern{{URL: "*/api/*"}} }, func(_ context.Context, p Paused) Verdict {
		if strings.HasSuffix(p.URL, "denied") {
			return Verdict{Block: "denied by a rule"}
		}
		return Verdict{Response: &Response{Status: 418, Body: p.Body}}
	})
	if err := r.Refilter(r.ctx); err != nil {
		t.Fatal(err)
	}
	r.wantLines(r.run(`await fetch('/hop').catch(() => {}); await (await fetch('/api/echo', {method: 'PUT', body: 'tea'})).text()`),
		"GET /api/denied denied by a rule", "PUT /api/echo 418 tea")
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"", "anything", true},
		{"API/items", "http://x/api/items?a=1", true},
		{"items?a=1", "http://x/api/items?a=1", true},
		{"**/api/*", "http://x/api/items", true},
		{"*.png", "http://x/a.jpg", false},
		{"app.js", "http://x/app/js", false},
		{"[app]", "a happy line", false},
		{"saved|failed", "it failed", true},
		{`item \d+$`, "item 12", true},
		{"c++ (", "c++ (old)", true},
	} {
		if got := Match(c.pattern).matches(c.text); got != c.want {
			t.Errorf("%q on %q = %v", c.pattern, c.text, got)
		}
	}
}
