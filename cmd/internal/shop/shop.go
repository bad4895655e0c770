// Package shop is a small web shop for the demo and for tests: a sign-in, a
// list of orders with a filter and a Delete per row, and a Save that is broken.
package shop

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// The only account.
const (
	Email    = "demo@shop.example"
	Password = "Box-box-lap-42"
)

// Secret is the name under which the demo's agent types the password.
const Secret = "SHOP_PASSWORD"

// Label is the recording label that holds the origin of a demo's shop.
const Label = "shop"

// Variation changes the shop as a new release of a site might.
type Variation struct {
	// Restyled changes every id and class and adds wrappers. Roles and names stay.
	Restyled bool
	// Fail makes requests that start like this answer 500: "DELETE /api/orders".
	Fail string
	// SaveWorks mends the Save button.
	SaveWorks bool
	// Gone and Doubled name a button to leave out or to show twice: "Sign in",
	// "Save" or "Delete".
	Gone, Doubled string
}

// Request is a request that the shop received.
type Request struct {
	Method, Path, Body string
}

// String is the method and the path: "POST /api/items".
func (r Request) String() string { return r.Method + " " + r.Path }

type order struct {
	ID          int
	Name, Total string
}

// Shop is a running shop.
type Shop struct {
	// URL is its origin: http://127.0.0.1:PORT.
	URL string

	server  *http.Server
	serving sync.WaitGroup
	session string

	mu        sync.Mutex
	variation Variation
	orders    []order
	received  []Request
	// rules are added to the style sheet.
	rules string
}

// Start opens a shop on a free loopback port.
func Start() (*Shop, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("opening the shop: %w", err)
	}
	s := &Shop{URL: "http://" + listener.Addr().String(), session: rand.Text()}
	s.Reset(Variation{})
	s.server = &http.Server{Handler: s.record(s.routes()), ReadHeaderTimeout: time.Minute}
	s.serving.Go(func() { _ = s.server.Serve(listener) }) // it ends only by Close
	return s, nil
}

// Close stops the shop.
func (s *Shop) Close() error {
	defer s.serving.Wait()
	return s.server.Close()
}

// Reset restores the orders, forgets the requests and applies v.
func (s *Shop) Reset(v Variation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.variation = v
	s.received = nil
	s.orders = []order{
		{1, "Alpha", "48.50"},
		{2, "Beta", "12.00"},
		{3, "Gamma", "230.00"},
		{4, "Delta", "75.25"},
		{5, "Omega", "9.90"},
	}
}

// Highlight edits the style sheet, as an agent would its project's. Reset leaves the edit.
func (s *Shop) Highlight(selector string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules += selector + " { background: #ffe14d !important; color: #1c2333 !important }\n"
}

// Received lists the requests so far, oldest first, without static files.
func (s *Shop) Received() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Orders lists the names of the orders that are left.
func (s *Shop) Orders() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, o := range s.orders {
		names = append(names, o.Name)
	}
	return names
}

func (s *Shop) record(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil {
			answer(w, http.StatusBadRequest, "error", err.Error())
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		request := Request{Method: r.Method, Path: r.URL.Path, Body: string(body)}

		s.mu.Lock()
		if !strings.HasPrefix(request.Path, "/static/") {
			s.received = append(s.received, request)
		}
		fail := s.variation.Fail
		s.mu.Unlock()

		if fail != "" && strings.HasPrefix(request.String(), fail) {
			answer(w, http.StatusInternalServerError, "error", "internal error")
			return
		}
		next.ServeHTTP(w, r)
	})
}
