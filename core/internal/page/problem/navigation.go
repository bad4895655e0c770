package problem

import (
	"cmp"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// LoadError is the failure to load a URL, which is the last of any redirects.
type LoadError struct {
	URL string
	// Failure is Chrome's name for it, or empty if only the error page tells of it.
	Failure string
	// Proxy is the origin of a proxy on the way that wants a sign-in, if one is known to.
	Proxy string
}

func (e LoadError) Error() string { return e.Unwrap().Error() }
func (e LoadError) Unwrap() error {
	failure := cmp.Or(e.Failure, "Chrome shows its error page")
	advice := adviceOn(failure)
	if e.Proxy != "" && (strings.Contains(failure, "AUTH") || strings.Contains(failure, "TUNNEL")) {
		advice = "The proxy asks for a sign-in; give configure_session origin=" + e.Proxy + " http_auth=user:password, and open it again."
	}
	return fault.New(fault.NavigationFailed, "Could not load %s: %s. %s", showURL(e.URL), failure, advice)
}

// CouldNotLoad is a LoadError, unless Chrome forbade the load.
func CouldNotLoad(address, failure, proxy string) error {
	if failure == "net::ERR_UNSAFE_REDIRECT" {
		return fault.New(fault.Forbidden, "%s redirects to a URL that no site may open, such as file: or chrome:.", showURL(address))
	}
	return LoadError{URL: address, Failure: failure, Proxy: proxy}
}

var loadAdvice = []struct{ sign, advice string }{
	{sign: "CONNECTION_REFUSED", advice: "Nothing is listening there; check the port and that the server runs."},
	{sign: "NAME_NOT_RESOLVED", advice: "Check the host name."},
	{sign: "ERR_CERT", advice: "Its certificate is not trusted; --ignore-https-errors accepts it."},
	{sign: "ERR_SSL", advice: "The TLS handshake failed; the server may speak plain http."},
	{sign: "TOO_MANY_REDIRECTS", advice: "It redirects in a loop."},
	{sign: "AUTH", advice: "It asks for HTTP authentication; give configure_session http_auth=user:password, and open it again."},
	{sign: "UNSAFE_PORT", advice: "Chrome never connects to that port; serve on another."},
	{sign: "BLOCKED_BY_CLIENT", advice: "A rule, a route or the origin allowlist blocks it."},
	{sign: "EMPTY_RESPONSE", advice: "The server closed the connection without an answer."},
	{sign: "ABORTED", advice: "The server sent no page, or the page that is open refused to leave."},
}

func adviceOn(failure string) string {
	for _, known := range loadAdvice {
		if strings.Contains(strings.ToUpper(failure), known.sign) {
			return known.advice
		}
	}
	return "Check the address, or try again."
}

// StillLoading is a call whose time went to a navigation that is still under way.
func StillLoading(tab, address string) error {
	return fault.New(fault.Timeout, "%s is still waiting for %s. Give a longer timeout, or navigate elsewhere.", tab, showURL(address))
}

// LoadingStopped is a navigation that was given up because its server did not answer.
func LoadingStopped(tab, address string) error {
	return fault.New(fault.Timeout, "%s did not answer in time, so loading was stopped and %s shows what it did before. "+
		"Try again with a longer timeout.", showURL(address), tab)
}

// EndOfHistory is a move back, or with a positive delta forward, that has nowhere to go.
func EndOfHistory(tab string, delta int) error {
	direction := "back"
	if delta > 0 {
		direction = "forward"
	}
	return fault.New(fault.NavigationFailed, "%s has no page to go %s to.", tab, direction)
}

// RedirectLoop is a page that keeps replacing itself.
func RedirectLoop(address string) error {
	return fault.New(fault.NavigationFailed, "%s redirects or reloads in a loop, by script. Navigate elsewhere.", showURL(address))
}

// NothingToSave is a download that was answered with an HTTP error.
func NothingToSave(address string, status int) error {
	return fault.New(fault.NavigationFailed, "%s answered HTTP %d, so nothing was saved.", showURL(address), status)
}
