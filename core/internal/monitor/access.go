package monitor

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

// Access is what gets a tab's requests into one origin.
type Access struct {
	// Headers are added to each request.
	Headers map[string]string
	// SignIn is user:password, and answers an HTTP challenge.
	SignIn string
}

// accessTable holds a tab's Access by origin.
type accessTable struct {
	mu       sync.Mutex
	byOrigin map[string]Access
	// answered keeps a wrong password from being offered for ever.
	answered map[challenge]bool
	// barredBy has, by origin, the proxy whose challenge could not be answered.
	barredBy map[string]string
}

// challenge is the demand of a server, or of a proxy, that one request sign in.
type challenge struct {
	request fetch.RequestID
	source  fetch.AuthChallengeSource
}

// SetAccess replaces what the tab's requests carry, and returns the commands that put it in force.
func (f *TabFilter) SetAccess(byOrigin map[string]Access) []*cdp.Pending {
	t := &f.access
	t.mu.Lock()
	unchanged := len(t.byOrigin)+len(byOrigin) == 0
	t.byOrigin = byOrigin
	t.answered = map[challenge]bool{}
	t.barredBy = map[string]string{}
	t.mu.Unlock()
	if unchanged {
		return nil
	}
	return f.configure("")
}

// BarringProxy returns the origin of a proxy that wants a sign-in on the way to a URL, or "".
func (f *TabFilter) BarringProxy(url string) string {
	t := &f.access
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.barredBy[origins.Of(url)]
}

// patterns are the requests to pause. Chrome tells of a challenge only for one that it has paused.
func (t *accessTable) patterns() (patterns []Pattern) {
	t.mu.Lock()
	defer t.mu.Unlock()
	signsIn := false
	for _, origin := range slices.Sorted(maps.Keys(t.byOrigin)) {
		patterns = append(patterns, Pattern{URL: escapeWildcards.Replace(origin) + "/*"})
		signsIn = signsIn || t.byOrigin[origin].SignIn != ""
	}
	if signsIn {
		// A proxy may challenge the first page of any site. Chrome remembers the answer.
		patterns = append(patterns, Pattern{Type: "Document"})
	}
	return patterns
}

// headersFor returns all the headers that a request is to leave with, or nil to leave them alone.
// Chrome drops them at a redirect, and the next hop is paused in its own right.
func (t *accessTable) headersFor(r *network.Request) (entries []*fetch.HeaderEntry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byOrigin) == 0 {
		return nil
	}
	added := t.byOrigin[origins.Of(r.URL)].Headers
	if len(added) == 0 {
		return nil
	}
	// The network stack adds the cookies by itself.
	replaced := map[string]bool{"cookie": true}
	for name, value := range added {
		replaced[strings.ToLower(name)] = true
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
	}
	for name, value := range r.Headers {
		text, _ := value.(string)
		if !replaced[strings.ToLower(name)] {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: text})
		}
	}
	return entries
}

// answer returns the sign-in for a challenge that has not had it yet, or nil. A proxy with
// none of its own gets that of a site on plain HTTP, whose requests it reads anyway.
func (t *accessTable) answer(p *fetch.EventAuthRequired) *fetch.AuthChallengeResponse {
	t.mu.Lock()
	defer t.mu.Unlock()
	asker := origins.Of(p.AuthChallenge.Origin)
	site := origins.Of(p.Request.URL)
	isProxy := p.AuthChallenge.Source == fetch.AuthChallengeSourceProxy
	signIn := t.byOrigin[asker].SignIn
	if signIn == "" && isProxy && strings.HasPrefix(site, "http:") {
		signIn = t.byOrigin[site].SignIn
	}
	asked := challenge{request: p.RequestID, source: p.AuthChallenge.Source}
	if signIn == "" || t.answered[asked] {
		if isProxy && t.barredBy != nil {
			keepBounded(t.barredBy, site, asker, maxEarly)
		}
		return nil
	}
	keepBounded(t.answered, asked, true, maxLive)
	user, password, _ := strings.Cut(signIn, ":")
	return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: user, Password: password}
}
