package cdp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// gateway stands in front of a debugging port, as a hosted browser's does. It
// passes on what admit answers 0 for.
func gateway(t *testing.T, host string, admit func(*http.Request) int) *httptest.Server {
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: host}) }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := admit(r); status != 0 {
			w.WriteHeader(status)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server
}

func announce(t *testing.T, server *httptest.Server, path string) string {
	dir := t.TempDir()
	port := server.URL[strings.LastIndex(server.URL, ":")+1:]
	must(t, os.WriteFile(filepath.Join(dir, activePortFile), []byte(port+"\n"+path), 0o600))
	return dir
}

func TestAttach(t *testing.T) {
	dir := t.TempDir()
	users := open(t, Options{Headless: true, Transport: "port", UserDataDir: dir})
	home := site(t) + "/mine"
	openTab(t, users, home)
	address, err := activePort(dir)
	must(t, err)
	socket, err := url.Parse(address)
	must(t, err)

	var through atomic.Int32
	hosted := gateway(t, socket.Host, func(r *http.Request) int {
		if r.Header.Get("X-Key") != "k" || r.URL.Query().Get("token") != "hunter2" {
			return http.StatusUnauthorized
		}
		through.Add(1)
		return 0
	})
	socketOnly := gateway(t, socket.Host, func(r *http.Request) int {
		if !strings.HasPrefix(r.URL.Path, browserPath) {
			return http.StatusNotFound
		}
		r.URL.Path = socket.Path
		return 0
	})
	for name, o := range map[string]Options{
		"port":                 {Endpoint: socket.Port()},
		"host and port":        {Endpoint: socket.Host},
		"http":                 {Endpoint: "http://" + socket.Host + "/"},
		"ws":                   {Endpoint: address},
		"ws of an earlier run": {Endpoint: "ws://" + socket.Host + browserPath + "/old"},
		"headers and token":    {Endpoint: hosted.URL + "?token=hunter2", Headers: map[string]string{"X-Key": "k"}},
		"socket only":          {Endpoint: socketOnly.URL},
		"found":                {Attach: true, UserDataDir: dir},
		"found with consent":   {Attach: true, UserDataDir: announce(t, socketOnly, browserPath)},
	} {
		t.Run(name, func(t *testing.T) {
			b := open(t, o)
			if got := pages(t, b); b.Info.Kind != Attached || !slices.Equal(got, []string{home}) {
				t.Errorf("%s browser has tabs %v", b.Info.Kind, got)
			}
		})
	}
	if got := pages(t, users); !slices.Equal(got, []string{home}) || through.Load() != 2 {
		t.Errorf("afterwards the user has tabs %v, and %d of 2 requests took the gateway", got, through.Load())
	}

	t.Run("a refusal does not show the key", func(t *testing.T) {
		_, err := Open(t.Context(), Options{Endpoint: hosted.URL + "?token=hunter2"})
		if failsWith(t, err, "401"); strings.Contains(err.Error(), "hunter2") {
			t.Error(err)
		}
	})
	t.Run("consent denied", func(t *testing.T) {
		denier := gateway(t, socket.Host, func(*http.Request) int { return http.StatusForbidden })
		_, err := Open(t.Context(), Options{Attach: true, UserDataDir: announce(t, denier, browserPath)})
		failsWith(t, err, "press Allow")
	})
	t.Run("a stale file is passed over", func(t *testing.T) {
		stale := "ws://" + socket.Host + browserPath + "/old"
		failsWith(t, new(Browser).attachToFirst(t.Context(), []string{stale}), "chrome://inspect")
		var b Browser
		must(t, b.attachToFirst(t.Context(), []string{stale, address}))
		must(t, b.Close())
	})
	t.Run("not a Chrome", func(t *testing.T) {
		_, err := Open(t.Context(), Options{Endpoint: site(t)})
		failsWith(t, err, "not a Chrome")
	})
	t.Run("a locked folder names its holder", func(t *testing.T) {
		_, err := Open(t.Context(), Options{Headless: true, UserDataDir: dir})
		failsWith(t, err, fmt.Sprintf("in use by process %d", users.Info.PID))
	})
}

func TestValidate(t *testing.T) {
	for want, o := range map[string]Options{
		"use pipe or port":      {Transport: "tcp"},
		"--cdp and --extension": {Endpoint: "1", Extension: true},
		"from 1 to 65535":       {Endpoint: "70000"},
		"has the scheme ftp":    {Endpoint: "ftp://example.test"},
		"is not a port":         {Endpoint: "nonsense"},
		"address of one tab":    {Endpoint: "ws://example.test/devtools/page/A"},
		"--webdriver is not":    {WebDriver: "ws://example.test"},
		"to Pitwall itself":     {Args: []string{"--user-data-dir=x"}},
		"has no name":           {Env: []string{"=x"}},
	} {
		failsWith(t, o.Validate(), want)
	}
	must(t, Options{Profile: "Work", UserDataDir: "data"}.Validate())
}
