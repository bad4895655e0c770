//go:build full && unix

package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestSitesThatFailAreNamedAndTheNextCallWorks(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	untrusted := httptest.NewUnstartedServer(p)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)
	p.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	p.HandleFunc("/gone", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No such order", http.StatusNotFound) })
	p.HandleFunc("/private/", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "open-sesame-42" {
			w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
			http.Error(w, "Who is it?", http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, "<html><h1>Inside</h1>")
	})
	p.HandleFunc("/drip", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<html><button>Early</button>"+strings.Repeat(" ", 2000))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	page := p.page("/{$}", `<a href=/never>Slow</a> <a href=/loop>Loop</a> <a href=/loop target=_blank>Elsewhere</a> <a href=/private/>Private</a>
		<button id=wait onclick="fetch('/never')">Wait</button>
		<button id=ask onclick="fetch('/private/data').then((r) => this.textContent = r.status)">Ask</button>`)
	page = strings.TrimSuffix(page, "{$}")

	for address, says := range map[string]string{
		p.url + "/loop":     "redirects in a loop",
		untrusted.URL:       "--ignore-https-errors",
		p.url + "/private/": "HTTP authentication",
		strings.Replace(p.url, "http", "https", 1): "may speak plain http",
	} {
		p.names(p.agent.Begins("navigate", Args{"url": address}), "navigation_failed", says)
	}
	p.visits(p.url+"/gone").Has("HTTP 404", "No such order")
	p.visits(p.url+"/drip").Has(`button "Early"`, "still pending: GET /drip")

	p.visits(page)
	p.names(p.agent.Begins("navigate", Args{"url": "/never", "timeout": 1500}), "timeout", "loading was stopped")
	p.clicks("#wait").Succeeds("still pending: GET /never")
	p.agent.Begins("wait_for", Args{"network_idle": true, "timeout": 300}).FailsWith("timeout", "GET /never")
	p.agent.Calls("click", Args{"target": "#ask", "until": "401"})
	if told := p.agent.Told(); !strings.Contains(told, "GET /private/data 401 needs HTTP authentication") {
		t.Errorf("the challenge was not named:\n%s", told)
	}
	p.agent.Begins("click", Args{"target": "text=Slow", "timeout": 2500}).FailsWith("timeout", "Clicked", "/never", "loading was stopped")
	for link, says := range map[string]string{"Loop": "redirects in a loop", "Private": "HTTP authentication"} {
		p.names(p.clicks("text="+link), "navigation_failed", "Clicked", says)
		p.agent.Calls("navigate", Args{"action": "back"}).Has(`link "Slow"`)
	}
	p.clicks("text=Elsewhere").FailsWith("navigation_failed", "redirects in a loop", "Opened new tab t2").Lacks("chrome-error")

	host := strings.TrimPrefix(p.url, "http://")
	p.visits("ann:open-sesame-42@" + host + "/private/").Has(`heading "Inside"`).Lacks("open-sesame-42")
	for _, typed := range []string{host + "/alive", strings.Replace(host, "127.0.0.1", "LocalHost", 1) + "/alive", " <" + p.url + "/alive>\n", "./alive?a=b c"} {
		p.visits(typed).Has(`button "Alive"`)
	}
	p.agent.Begins("navigate", Args{"url": "two words"}).FailsWith("invalid_args", "is not a URL")
	p.ends("navigation_failed", "timeout")
}
