//go:build full

package cdp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"sync/atomic"
	"testing"
)

func chromedriver(t *testing.T) string {
	started := regexp.MustCompile(`started successfully on port (\d+)`)
	for out := background(t, "chromedriver", "--port=0"); out.Scan(); {
		if m := started.FindStringSubmatch(out.Text()); m != nil {
			return "http://127.0.0.1:" + m[1]
		}
	}
	t.Fatal("chromedriver did not start")
	return ""
}

func TestChromedriverLendsABrowserAndGetsItBack(t *testing.T) {
	address := chromedriver(t)
	b := open(t, Options{WebDriver: address, Headless: true})
	page := openTab(t, b, site(t)+"/lent")
	if got := page.eval(`document.title + navigator.webdriver`); got != "/lentfalse" || b.Info.Kind != WebDriver {
		t.Errorf("a %s browser shows %s", b.Info.Kind, got)
	}
	u, err := url.Parse(address)
	must(t, err)
	sessions := func() (list []object) {
		must(t, driver{url: u}.do(t.Context(), http.MethodGet, "sessions", nil, &list))
		return list
	}
	before := len(sessions())
	must(t, b.Close())
	if after := len(sessions()); before != 1 || after != 0 {
		t.Errorf("%d sessions before Close and %d after", before, after)
	}

	_, err = Open(t.Context(), Options{WebDriver: address, Headless: true, Chrome: t.TempDir() + "/none"})
	failsWith(t, err, "gave no browser", "session not created")
}

func TestGridIsReachedThroughItsOwnAddress(t *testing.T) {
	dir := t.TempDir()
	open(t, Options{Headless: true, Transport: "port", UserDataDir: dir})
	address, err := activePort(dir)
	must(t, err)
	socket, err := url.Parse(address)
	must(t, err)
	node := gateway(t, socket.Host, func(r *http.Request) int { r.URL.Path = socket.Path; return 0 })
	inner := httptest.NewServer(http.NotFoundHandler())
	defer inner.Close()

	var ended atomic.Int32
	grid := func(capabilities string) string {
		mux := http.NewServeMux()
		mux.HandleFunc("POST /wd/hub/session", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"value":{"sessionId":"s1","capabilities":{%s}}}`, capabilities)
		})
		mux.HandleFunc("DELETE /wd/hub/session/s1", func(http.ResponseWriter, *http.Request) { ended.Add(1) })
		mux.Handle("/session/s1/se/cdp", node.Config.Handler)
		server := httptest.NewServer(mux)
		t.Cleanup(server.Close)
		return server.URL + "/wd/hub"
	}
	b := open(t, Options{Headless: true, WebDriver: grid(`"se:cdp":"ws://` + inner.Listener.Addr().String() + `/session/s1/se/cdp"`)})
	openTab(t, b, site(t)+"/")
	must(t, b.Close())

	_, err = Open(t.Context(), Options{Headless: true, WebDriver: grid(`"browserName":"firefox"`)})
	failsWith(t, err, "neither se:cdp nor debuggerAddress")
	if ended.Load() != 2 {
		t.Errorf("%d of 2 sessions were ended", ended.Load())
	}
}
