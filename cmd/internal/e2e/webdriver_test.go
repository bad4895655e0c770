//go:build full

package e2e

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
)

func TestParallelReplaysTakeABrowserEachFromWebDriver(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("chromedriver", "--port=0")
	out, _ := cmd.StdoutPipe() // Start reports what is wrong
	t.Cleanup(started(t, cmd, cmd.Start()).end)
	driver := &url.URL{Scheme: "http"}
	for lines := bufio.NewScanner(out); driver.Host == "" && lines.Scan(); {
		if _, port, ok := strings.Cut(lines.Text(), "started successfully on port "); ok {
			driver.Host = "127.0.0.1:" + strings.TrimSuffix(port, ".")
		}
	}
	var lent, returned atomic.Int32
	grid := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		switch r.SetURL(driver); r.In.Method {
		case http.MethodPost:
			lent.Add(1)
		case http.MethodDelete:
			returned.Add(1)
		}
	}})
	defer grid.Close()

	h, site := NewHome(t), OpenShop(t)
	h.Must("call", "navigate", "url="+site.URL+"/login")
	h.Must("call", "type", "target=#email", "text=ada")
	h.Must("stop")
	h.exits(t, 0, "replay last last last --parallel 2 --webdriver "+grid.URL, "3 same")
	if lent.Load() != 2 || returned.Load() != 2 {
		t.Errorf("%d browsers were lent and %d returned, want 2", lent.Load(), returned.Load())
	}
}
