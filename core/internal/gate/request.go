package gate

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Request is what rules see of an outgoing request, besides its method and URL.
type Request struct {
	Body string
	// Unread is true if Body is not all of it: it is too large, compressed or a file.
	Unread bool
	// Override is its X-HTTP-Method-Override header.
	Override string
	// Page is true if it loads a document for an agent, so that rules about where
	// calls go apply to it.
	Page bool
	// During is the agent's action that is under way in its tab, if any.
	During *Action
	// Approved is true if the human said yes to that action.
	Approved bool
}

// judgeRequest is Judge for a request. The lock is held.
func (g *Gate) judgeRequest(a Action) (effect Effect, reason string) {
	effect, reason = g.ruling(func(r rule) bool { return r.matches(a) || r.stopsPage(a) })
	if effect != "" {
		return effect, reason
	}
	during := a.Request.During
	if during == nil || max(g.mode, during.Mode) < AskRisky || a.Request.Approved {
		return Allow, ""
	}
	// A rule that allows an action stands for the human's approval of it.
	ofAction, _ := g.ruling(func(r rule) bool { return r.matches(*during) })
	risk := riskOfRequest(a)
	if risk == "" || ofAction == Allow {
		return Allow, ""
	}
	return Ask, fmt.Sprintf("risky (%s)", risk)
}

// riskOfRequest names what makes a request look hard to undo, or returns "".
func riskOfRequest(a Action) string {
	if a.meantMethod() == http.MethodDelete {
		return http.MethodDelete
	}
	mutation := riskyMutation(a.Request.Body)
	if mutation == "" {
		return ""
	}
	return "mutation " + mutation
}

// methodField matches _method in a query, a form, a multipart body or JSON.
var methodField = regexp.MustCompile(`(?:(?:^|[?&])_method=|name="_method"\r\n\r\n|"_method"\s*:\s*")([a-zA-Z]+)`)

// meantMethod is the method that a server takes a request for. Many frameworks
// send a DELETE as a POST that says so.
func (a Action) meantMethod() string {
	if a.Method != http.MethodPost {
		return a.Method
	}
	for _, text := range []string{a.Request.Body, a.URL} {
		field := methodField.FindStringSubmatch(text)
		if field != nil {
			return strings.ToUpper(field[1])
		}
	}
	return strings.ToUpper(cmp.Or(a.Request.Override, a.Method))
}

func (r rule) isAboutRequests() bool { return r.has("method") || r.has("body") }

// isAboutPlaces is true for a rule that keeps agents from some URLs, by whatever means.
func (r rule) isAboutPlaces() bool {
	narrower := slices.ContainsFunc(r.conditions, func(c condition) bool {
		return c.key != "url" && c.key != "origin" && c.key != "agent"
	})
	return r.effect != Allow && !narrower && (r.has("url") || r.has("origin"))
}

// stopsPage reports whether a rule about places stops a request for a document,
// which a script, a redirect or a popup can make without any call naming it.
func (r rule) stopsPage(a Action) bool {
	if !a.Request.Page || !r.isAboutPlaces() || !r.fits(a, Element{}) {
		return false
	}
	during := a.Request.During
	alreadyAsked := r.effect == Ask && during != nil && r.matches(*during)
	return !alreadyAsked
}

// acceptsBody reports whether a body fits a condition of a rule with this effect.
// What cannot be read might hold anything, so it is stopped and never allowed.
func (c condition) acceptsBody(request Request, effect Effect) bool {
	if request.Unread {
		return effect != Allow
	}
	decoded, _ := url.QueryUnescape(request.Body) // empty if it is no form
	return c.accepts(request.Body) || c.accepts(cmp.Or(decoded, request.Body))
}

// Pattern covers the requests of one type whose whole URL matches, with * for anything.
type Pattern struct {
	URL string
	// Type is one of Chrome's resource types, or empty for all. XHR takes fetches too.
	Type string
}

// Filtered covers every request that could be stopped in the tab of an agent with
// this mode of its own. Pausing a request costs a round trip, so it covers no more.
func (g *Gate) Filtered(own Mode) []Pattern {
	patterns := g.Restricted(own)
	if slices.Contains(patterns, Pattern{URL: "*"}) {
		return patterns
	}
	for _, port := range g.config.OwnPorts() {
		patterns = append(patterns, Pattern{URL: fmt.Sprintf("*:%d/*", port)})
	}
	return patterns
}

// Restricted is the part of Filtered that the user's own choices call for.
func (g *Gate) Restricted(own Mode) []Pattern {
	g.mu.Lock()
	defer g.mu.Unlock()
	stopsRequests := slices.ContainsFunc(g.rules, func(r rule) bool { return r.isAboutRequests() && r.effect != Allow })
	if stopsRequests || len(g.config.AllowOrigins) > 0 {
		return []Pattern{{URL: "*"}}
	}
	var patterns []Pattern
	asksOfRisks := max(g.mode, own) >= AskRisky
	// A link's script can send a form that stands for a DELETE.
	if asksOfRisks || slices.ContainsFunc(g.rules, rule.isAboutPlaces) {
		patterns = append(patterns, Pattern{URL: "*", Type: "Document"})
	}
	if asksOfRisks {
		patterns = append(patterns, Pattern{URL: "*", Type: "XHR"}, Pattern{URL: "*", Type: "Ping"})
	}
	return patterns
}
