//go:build unix && (race || full)

package soak

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// site remembers what it received under each token.
type site struct {
	*httptest.Server
	mu   sync.Mutex
	hits map[string][]string
}

func openSite(t *testing.T) *site {
	s := &site{hits: map[string][]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /page", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/page.html") })
	mux.HandleFunc("POST /hit", func(w http.ResponseWriter, r *http.Request) {
		token := r.FormValue("token")
		what := r.FormValue("what")
		s.mu.Lock()
		s.hits[token] = append(s.hits[token], what)
		s.mu.Unlock()
		switch {
		case strings.HasPrefix(what, "fail"):
			http.Error(w, "no room", http.StatusInternalServerError)
		case strings.HasPrefix(what, "drop"):
			// The answer breaks off. Without any of it, Chrome itself would ask again.
			w.Header().Set("Content-Length", "100")
			w.WriteHeader(http.StatusOK)
		}
	})
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func (s *site) received(token string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.hits[token])
}
