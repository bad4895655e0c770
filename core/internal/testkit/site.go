package testkit

import (
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Site is a web server on loopback that lives as long as its test.
type Site struct {
	// ServeMux takes more handlers at any time.
	*http.ServeMux
	// URL is http://127.0.0.1:PORT.
	URL string
	// Other is the same server as another site, http://localhost:PORT, whose
	// frames Chrome puts in a process of their own.
	Other string

	mu       sync.Mutex
	received []string
}

// Serve starts a site with no pages.
func Serve(t testing.TB) *Site {
	t.Helper()
	s := &Site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/favicon.ico" {
			w.WriteHeader(http.StatusNoContent) // a 404 would put an error in the console
			return
		}
		s.mu.Lock()
		s.received = append(s.received, r.Method+" "+r.URL.RequestURI())
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		// Close would wait for the requests that a page keeps open.
		_ = server.Config.Close()
	})
	s.URL = server.URL
	s.Other = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// Page serves body at exactly that path and returns its URL. The path's
// extension gives the type; HTML, the default, gets a doctype. In body, {{url}}
// and {{other}} stand for the site's two origins.
func (s *Site) Page(at, body string) string {
	kind := mime.TypeByExtension(path.Ext(at))
	if kind == "" {
		kind = "text/html; charset=utf-8"
	}
	if strings.HasPrefix(kind, "text/html") && !strings.HasPrefix(strings.ToLower(body), "<!doctype") {
		body = "<!doctype html>" + body
	}
	body = strings.NewReplacer("{{url}}", s.URL, "{{other}}", s.Other).Replace(body)
	pattern := at
	if strings.HasSuffix(at, "/") {
		pattern += "{$}"
	}
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, body)
	})
	return s.URL + at
}

// Received lists the requests so far, oldest first: "POST /pay?id=1".
func (s *Site) Received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}
