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
	return l.isForeignCode(at)
}

// The methods below run with the log locked.

// isForeign reports whether an address is on a site that is not the application's.
func (l *requestLog) isForeign(address string) bool {
	if l.origin == "" || strings.HasPrefix(address, l.origin+"/") {
		return false
	}
	site := domainOf(address)
	return site != "" && site != domainOf(l.origin) && !l.ownSites[site]
}

// isForeignCode is true if some script is known to have had a part, and none was the
// application's.
func (l *requestLog) isForeignCode(at site) bool {
	isOwn := func(frame sources.Frame) bool { return !l.isForeign(frame.URL) }
	return len(at.frames) > 0 && !slices.ContainsFunc(at.frames, isOwn)
}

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
	if l.isForeign(r.URL) && l.isAnswerToInput(r) {
		keepBounded(l.ownSites, domainOf(r.URL), true, maxOwnSites)
	}
	if l.isForeign(r.URL) {
		r.ThirdParty = !scripted || l.isForeignCode(caller)
		return
	}
	// A script that calls the application's server is the application's, though a CDN serves it.
	if scripted && l.isForeignCode(caller) {
		for _, frame := range caller.frames {
			keepBounded(l.ownSites, domainOf(frame.URL), true, maxOwnSites)
		}
	}
}
