package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// site serves the pages on loopback and remembers what it was sent. It is how
// an effect is verified without asking the tool that claims it.
type site struct {
	*httptest.Server
	mux    *http.ServeMux
	visits sync.Map // by ID
}

// visit is one use of a page, under an address of its own.
type visit struct {
	url string
	// code is on the visit's pages but in no URL, so a reply can have it only by
	// reading them.
	code string

	received sync.Map // the body of the latest request for each page
}

func newSite() *site {
	s := &site{mux: http.NewServeMux()}
	s.mux.HandleFunc("/v/{visit}/{page}", s.serve)
	s.mux.Handle("/pages/", cached(http.FileServerFS(pageFiles)))
	s.Server = httptest.NewServer(s.mux)
	return s
}

func (s *site) serveFiles(prefix, dir string) {
	s.mux.Handle(prefix, cached(http.StripPrefix(prefix, http.FileServer(http.Dir(dir)))))
}

func cached(files http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		files.ServeHTTP(w, r)
	})
}

func (s *site) visit(page string) *visit {
	id := strings.ToLower(rand.Text()[:6])
	v := &visit{url: s.URL + "/v/" + id + "/" + page, code: rand.Text()[:6]}
	s.visits.Store(id, v)
	return v
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	found, ok := s.visits.Load(r.PathValue("visit"))
	body, err := io.ReadAll(r.Body)
	if !ok || err != nil {
		http.NotFound(w, r)
		return
	}
	v := found.(*visit)
	page := r.PathValue("page")
	v.received.Store(page, string(body))
	kind, content := render(page, v.code)
	w.Header().Set("Content-Type", kind)
	_, _ = io.WriteString(w, content) // the browser may have moved on
}

func (v *visit) body(page string) (string, bool) {
	body, ok := v.received.Load(page)
	text, _ := body.(string)
	return text, ok
}

// event is a line of a page's log: see pages/witness.js.
type event struct {
	What string
	At   int64 // Unix milliseconds
}

// within allows a millisecond for the coarseness of the page's clock.
func (e event) within(s span) bool {
	return e.At >= s.from.Add(-time.Millisecond).UnixMilli() && e.At <= s.to.Add(time.Millisecond).UnixMilli()
}

func (v *visit) log(ctx context.Context) (log []event, err error) {
	var body string
	if !eventually(ctx, func() (ok bool) { body, ok = v.body("log"); return ok }) {
		return nil, errors.New("the page never sent its log")
	}
	err = json.Unmarshal([]byte(body), &log)
	return log, err
}
