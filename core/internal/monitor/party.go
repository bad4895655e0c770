package monitor

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"github.com/pitwall-dev/pitwall/core/internal/sources"
)

// maxOwnSites bounds what a page can make a tab remember.
const maxOwnSites = 100

// domainOf is the registrable domain of a web address, or "".
func domainOf(address string) string {
	u, err := url.Parse(originOf(address))
	if err != nil || !strings.HasPrefix(u.Scheme, "http") && !strings.HasPrefix(u.Scheme, "ws") {
		return ""
	}
	host := u.Hostname()
	if net.ParseIP(host) != nil {
		return host
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return host
	}
	return domain
}

// application knows which sites belong to the page under test.
type application struct {
	// origin is the top document's.
	origin string
	// ownSites are other sites that serve the application's scripts.
	ownSites map[string]bool
}

// adopt counts the site of an address as the application's from now on.
func (a *application) adopt(address string) {
	keepBounded(a.ownSites, domainOf(address), true, maxOwnSites)
}

// isForeign reports whether an address is on a site that is not the application's.
func (a *application) isForeign(address string) bool {
	if a.origin == "" || strings.HasPrefix(address, a.origin+"/") {
		return false
	}
	site := domainOf(address)
	return site != "" && site != domainOf(a.origin) && !a.ownSites[site]
}

// isForeignCode is true if some script is known to have had a part, and none was the
// application's.
func (a *application) isForeignCode(at site) bool {
	isOwn := func(frame sources.Frame) bool { return !a.isForeign(frame.URL) }
	return len(at.frames) > 0 && !slices.ContainsFunc(at.frames, isOwn)
}

// isThirdParty reports whether an error comes from other sites' scripts alone, or is
// Chrome's word on a recent request of theirs.
func (l *requestLog) isThirdParty(text string, at site) bool {
	const recent = 50
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.all.items[max(len(l.all.items)-recent, 0):] {
		if r.ThirdParty && strings.Contains(text, "'"+r.URL+"'") {
			return true
		}
	}
	return l.app.isForeignCode(at)
}

// The methods below run with the log locked.

// isAnswerToInput is true of a loaded frame's request that the acting call caused. The
// agent is then working in that frame, whoever serves it.
func (l *requestLog) isAnswerToInput(r *request) bool {
	inFrame := r.frame != l.topFrame && r.primary() && r.Cause != l.loads[r.frame].cause
	_, loaded := l.loads[r.frame]
	return inFrame && loaded && r.Cause.Call != 0 && r.Cause.Call == l.sink.Acting()
}

// noteParty says whether a new request is a third party's. The application's own calls to
// another site are not, and neither is a page that it opens.
func (l *requestLog) noteParty(r *request, by *network.Initiator) {
	if by == nil || r.Type == "Document" && r.frame == l.topFrame {
		return
	}
	scripted := r.Type == "Fetch" || r.Type == "XHR"
	caller := siteOf(r.session, by.Stack)
	if l.app.isForeign(r.URL) && l.isAnswerToInput(r) {
		l.app.adopt(r.URL)
	}
	if l.app.isForeign(r.URL) {
		r.ThirdParty = !scripted || l.app.isForeignCode(caller)
		return
	}
	// A script that calls the application's server is the application's, though a CDN serves it.
	if scripted && l.app.isForeignCode(caller) {
		for _, frame := range caller.frames {
			l.app.adopt(frame.URL)
		}
	}
}
