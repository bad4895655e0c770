package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const maxRoutes = 100

// Route mocks or blocks the requests that match a pattern.
type Route struct {
	Pattern string
	Status  int
	Body    string
	Abort   bool
	// Hits counts the requests that it has taken.
	Hits int
}

type route struct {
	Route
	matcher Matcher
}

// routeTable holds a tab's routes, oldest first.
type routeTable struct {
	mu   sync.Mutex
	list []*route
}

// AddRoute puts a route in force, in place of any with the same pattern. Where
// several match, the latest wins.
func (f *TabFilter) AddRoute(ctx context.Context, r Route) error {
	if err := f.routes.add(r); err != nil {
		return err
	}
	return f.Refilter(ctx)
}

// RemoveRoutes removes the route with a pattern, or all if that is empty, and
// returns what it removed.
func (f *TabFilter) RemoveRoutes(ctx context.Context, pattern string) ([]Route, error) {
	removed := f.routes.remove(pattern)
	return removed, f.Refilter(ctx)
}

// Routes lists the routes in force, oldest first.
func (f *TabFilter) Routes() []Route { return f.routes.all() }

// mocks reports whether a route or a stand-in for the network would take a request.
func (f *TabFilter) mocks(p Paused) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.answer != nil || f.routes.find(p) != nil
}

func (t *routeTable) add(r Route) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.list = slices.DeleteFunc(t.list, func(old *route) bool { return old.Pattern == r.Pattern })
	if len(t.list) >= maxRoutes {
		return fault.New(fault.TooLarge, "This tab already has %d routes. Remove some with action=unroute.", maxRoutes)
	}
	t.list = append(t.list, &route{Route: r, matcher: Match(r.Pattern)})
	return nil
}

func (t *routeTable) remove(pattern string) (removed []Route) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.list = slices.DeleteFunc(t.list, func(r *route) bool {
		if pattern != "" && r.Pattern != pattern {
			return false
		}
		removed = append(removed, r.Route)
		return true
	})
	return removed
}

func (t *routeTable) all() (routes []Route) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.list {
		routes = append(routes, r.Route)
	}
	return routes
}

func (t *routeTable) empty() bool { return len(t.all()) == 0 }

// preflightFor returns the method that a request asks leave for, if it is a preflight.
func preflightFor(p Paused) string {
	if p.Method != http.MethodOptions {
		return ""
	}
	return p.Headers["access-control-request-method"]
}

func (t *routeTable) find(p Paused) *route {
	t.mu.Lock()
	defer t.mu.Unlock()
	method := cmp.Or(preflightFor(p), p.Method)
	short := relative(p.URL, originOf(p.URL))
	for _, r := range slices.Backward(t.list) {
		if r.matcher.matches(p.URL, short, method+" "+p.URL, method+" "+short) {
			return r
		}
	}
	return nil
}

// take returns the verdict of the route that takes a request, if one does.
func (t *routeTable) take(p Paused) (v Verdict, taken bool) {
	r := t.find(p)
	if r == nil {
		return Verdict{}, false
	}
	headers := map[string]string{"cache-control": "no-cache"}
	// A mock of another origin is of no use if the page may not read it.
	if p.Headers["origin"] != "" {
		headers["access-control-allow-origin"] = p.Headers["origin"]
		headers["access-control-allow-credentials"] = "true"
	}
	if preflightFor(p) != "" {
		headers["access-control-allow-methods"] = preflightFor(p)
		headers["access-control-allow-headers"] = p.Headers["access-control-request-headers"]
		headers["access-control-max-age"] = "0"
		return Verdict{Response: &Response{Status: http.StatusNoContent, Headers: headers}}, true
	}
	t.mu.Lock()
	r.Hits++
	t.mu.Unlock()
	if r.Abort {
		return Verdict{Block: "blocked by route"}, true
	}
	headers["content-type"] = contentType(p.Type, []byte(r.Body))
	return Verdict{Response: &Response{Status: r.Status, Headers: headers, Body: []byte(r.Body)}}, true
}

// contentType is what a page that asked for a kind of resource will accept.
func contentType(kind string, body []byte) string {
	switch {
	case kind == "Script":
		return "text/javascript; charset=utf-8"
	case kind == "Stylesheet":
		return "text/css; charset=utf-8"
	case json.Valid(body):
		return "application/json"
	case kind == "Document":
		return "text/html; charset=utf-8"
	}
	return http.DetectContentType(body)
}
