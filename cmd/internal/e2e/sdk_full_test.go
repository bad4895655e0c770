//go:build full

package e2e

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheOfficialSDKsOverStdioAndHTTP(t *testing.T) {
	t.Parallel()
	h, site := newUser(t), OpenShop(t)
	err := os.CopyFS(h.WorkDir, os.DirFS("testdata/sdk"))
	if err == nil {
		err = os.Symlink(NPM(t, "."), filepath.Join(h.WorkDir, "node_modules"))
	}
	if err != nil {
		t.Fatal(err)
	}
	status := h.Serve("--rule", "ask tool:evaluate")
	prints(t, h.program("node", "story.mjs", site.URL, Binary(t), status.URL, h.Token()),
		"1-stdio ok", "1-http ok", "2-stdio 2026-07-28", "2-http 2026-07-28")
}

func TestConformanceScenarios(t *testing.T) {
	t.Parallel()
	h := newUser(t)
	workbench, err := url.Parse(h.Serve().URL)
	if err != nil {
		t.Fatal(err)
	}
	// The suite cannot send a token, so a proxy adds it and changes nothing else.
	token := h.Token()
	proxy := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(workbench)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer proxy.Close()
	suite := []string{NPM(t, "@modelcontextprotocol/conformance/dist/index.js"), "server", "--url", proxy.URL + "/mcp", "--scenario"}

	// The other scenarios need the tools, prompts and resources of the suite's own server.
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "logging-set-level", "server-sse-multiple-streams"} {
		prints(t, h.program("node", append(suite, scenario)...), " 0 failed")
	}

	// This one also wants pages on localhost let in, and those are the very pages
	// that an agent opens. Pitwall refuses every Origin.
	out, _ := h.program("node", append(suite, "dns-rebinding-protection")...).CombinedOutput()
	if !regexp.MustCompile(`(?s)rebinding-rejected[^\n]*SUCCESS.*valid-accepted[^\n]*FAILURE.*got 403`).Match(out) {
		t.Errorf("want both origins refused:\n%s", out)
	}
}
