// Package origins matches URLs against patterns such as https://example.com,
// *.example.com and localhost:3000.
package origins

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// origin has an empty scheme or port where a pattern takes any.
type origin struct{ scheme, host, port string }

func defaultPort(scheme string) string {
	switch scheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return ""
}

// split reads the part of s before any path. It treats a WebSocket as the HTTP
// origin that serves it.
func split(s string) (origin, bool) {
	scheme, rest, ok := strings.Cut(strings.TrimSpace(s), "://")
	if !ok {
		rest = scheme
		scheme = ""
	}
	if i := strings.IndexAny(rest, `/\?#`); i >= 0 {
		rest = rest[:i]
	}
	rest, anyPort := strings.CutSuffix(rest[strings.LastIndexByte(rest, '@')+1:], ":*")
	u, err := url.Parse("//" + rest)
	if err != nil {
		return origin{}, false
	}
	o := origin{strings.ToLower(scheme), strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), u.Port()}
	if ascii, err := idna.ToASCII(o.host); err == nil {
		o.host = ascii
	}
	if o.scheme == "ws" || o.scheme == "wss" {
		o.scheme = "http" + o.scheme[2:]
	}
	if n, err := strconv.Atoi(o.port); err == nil {
		o.port = strconv.Itoa(n)
	}
	if !anyPort {
		o.port = cmp.Or(o.port, defaultPort(o.scheme))
	}
	return o, o.host != "" || o.scheme == "file"
}

func ofURL(rawURL string) (origin, bool) {
	o, ok := split(strings.TrimPrefix(rawURL, "blob:"))
	return o, ok && o.scheme != "" && !strings.Contains(o.scheme, ":")
}

// Of returns the origin of a URL, or "" if it has none, like about:blank.
func Of(rawURL string) string {
	o, ok := ofURL(rawURL)
	if !ok {
		return ""
	}
	return o.scheme + "://" + strings.TrimSuffix(strings.TrimSuffix(net.JoinHostPort(o.host, o.port), ":"+defaultPort(o.scheme)), ":")
}

// Check says what is wrong with a pattern, if anything.
func Check(pattern string) error {
	o, ok := split(pattern)
	_, rest, _ := strings.Cut(strings.Replace(pattern, "://", "", 1), "/")
	if !ok || rest != "" || o.host != "*" && strings.Contains(strings.TrimPrefix(o.host, "*."), "*") {
		return fmt.Errorf("%q is not an origin such as https://example.com, *.example.com or localhost:3000", pattern)
	}
	return nil
}

// Allow reports whether the URL's origin fits one of the patterns. A pattern
// without a scheme takes any, and then any port unless it names one.
// *.example.com takes example.com too.
func Allow(patterns []string, rawURL string) bool {
	o, ok := ofURL(rawURL)
	return ok && slices.ContainsFunc(patterns, func(pattern string) bool {
		p, ok := split(pattern)
		parent, wild := strings.CutPrefix(p.host, "*.")
		host := p.host == "*" || o.host == parent || wild && strings.HasSuffix(o.host, "."+parent)
		return ok && host && cmp.Or(p.scheme, o.scheme) == o.scheme && cmp.Or(p.port, o.port) == o.port
	})
}

// Port returns the port that a URL would be fetched from, or zero.
func Port(rawURL string) int {
	o, _ := ofURL(rawURL)
	n, _ := strconv.Atoi(o.port)
	return n
}

// Local reports whether a URL, as Chrome writes it, names this machine by a
// loopback or unspecified address or a localhost name.
func Local(rawURL string) bool {
	o, _ := ofURL(rawURL)
	ip := net.ParseIP(o.host)
	return o.host == "localhost" || strings.HasSuffix(o.host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// Secure reports whether Chrome gives an origin's pages what it keeps for secure contexts.
func Secure(origin string) bool { return strings.HasPrefix(origin, "https:") || Local(origin) }

// ResolverRules returns a value for Chrome's --host-resolver-rules under which
// only the patterns' hosts are found, or "" if they take any host.
func ResolverRules(patterns []string) string {
	var rules []string
	for _, pattern := range patterns {
		switch p, _ := split(pattern); {
		case p.host == "*":
			return ""
		case p.host == "":
		case strings.HasPrefix(p.host, "*."):
			rules = append(rules, "EXCLUDE "+p.host, "EXCLUDE "+p.host[2:])
		case p.port == "" || strings.Contains(p.host, ":"):
			rules = append(rules, "EXCLUDE "+p.host)
		default:
			// Only a mapping can name a port, and the first that fits is used.
			rules = append(rules, fmt.Sprintf("MAP %[1]s:%[2]s %[1]s:%[2]s", p.host, p.port))
		}
	}
	if len(rules) == 0 {
		return ""
	}
	return strings.Join(append(rules, "MAP * ~NOTFOUND"), ", ")
}
