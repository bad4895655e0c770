package monitor

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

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

// AddRoute puts a route in force, in place of any with the same pattern. Where
// several match, the latest wins.
func (t *Tab) AddRoute(ctx context.Context, r Route) error {
	t.mu.Lock()
	t.fetch.routes = slices.DeleteFunc(t.fetch.routes, func(old *route) bool { return old.Pattern == r.Pattern })
	if len(t.fetch.routes) >= maxRoutes {
		t.mu.Unlock()
		return fault.New(fault.TooLarge, "This tab already has %d routes. Remove some with action=unroute.", maxRoutes)
	}
	t.fetch.routes = append(t.fetch.routes, &route{r, Match(r.Pattern)})
	t.mu.Unlock()
	return t.Rescreen(ctx)
}

// RemoveRoutes removes the route with a pattern, or all if that is empty, and
// returns what it removed.
func (t *Tab) RemoveRoutes(ctx context.Context, pattern string) ([]Route, error) {
	var removed []Route
	t.mu.Lock()
	t.fetch.routes = slices.DeleteFunc(t.fetch.routes, func(r *route) bool {
		if pattern != "" && r.Pattern != pattern {
			return false
		}
		removed = append(removed, r.Route)
		return true
	})
	t.mu.Unlock()
	return removed, t.Rescreen(ctx)
}

// Routes lists the routes in force, oldest first.
func (t *Tab) Routes() []Route {
	t.mu.Lock()
	defer t.mu.Unlock()
	var routes []Route
	for _, r := range t.fetch.routes {
		routes = append(routes, r.Route)
	}
	return routes
}

// routed returns the verdict of the route that takes a request, if one does.
func (t *Tab) routed(p Paused) (Verdict, bool) {
	method := p.Method
	asked := p.Headers["access-control-request-method"]
	preflight := method == http.MethodOptions && asked != ""
	if preflight {
		method = asked
	}
	short := relative(p.URL, originOf(p.URL))
	for _, r := range slices.Backward(t.fetch.routes) {
		if !r.matcher.matches(p.URL, short, method+" "+p.URL, method+" "+short) {
			continue
		}
		headers := map[string]string{"cache-control": "no-cache"}
		if origin := p.Headers["origin"]; origin != "" {
			// A mock of another origin is of no use if the page may not read it.
			headers["access-control-allow-origin"], headers["access-control-allow-credentials"] = origin, "true"
		}
		if preflight {
			headers["access-control-allow-methods"], headers["access-control-max-age"] = asked, "0"
			headers["access-control-allow-headers"] = p.Headers["access-control-request-headers"]
			return Verdict{Response: &Response{Status: http.StatusNoContent, Headers: headers}}, true
		}
		r.Hits++
		if r.Abort {
			return Verdict{Block: "blocked by route"}, true
		}
		headers["content-type"] = contentType(p.Type, []byte(r.Body))
		return Verdict{Response: &Response{Status: r.Status, Headers: headers, Body: []byte(r.Body)}}, true
	}
	return Verdict{}, false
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
