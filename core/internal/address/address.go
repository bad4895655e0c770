// Package address reads URLs as people type them and as Chrome would take them.
package address

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

var (
	schemeForm   = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	hostPortForm = regexp.MustCompile(`^[^:/?#]+:\d+([/?#]|$)`)
	blankPage    = regexp.MustCompile(`(?i)^about:blank([?#]|$)`)
	// signInForm is user:password@host, whose user reads as a scheme.
	signInForm = regexp.MustCompile(`^([^:/?#@]+):[^/?#@]*@[^/?#@]`)
	drivePath  = regexp.MustCompile(`^[a-zA-Z]:[\\/]`)
	pathForm   = regexp.MustCompile(`^(/|\.\.?/|[?#])`)
	lineBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

	localEndings = []string{".localhost", ".local", ".test", ".internal", ".lan", ".home.arpa"}
)

// Scheme is a URL's scheme in lower case, or "". It is that of the URL which
// Complete makes of it, wherever the text names one.
func Scheme(address string) string {
	address = clean(address)
	match := schemeForm.FindStringSubmatch(address)
	if match == nil {
		return ""
	}
	scheme := strings.ToLower(match[1])
	if hostPortForm.MatchString(address) && scheme != "javascript" {
		return ""
	}
	return scheme
}

// CarriesCode is true of a URL that holds its own script or page.
func CarriesCode(address string) bool {
	scheme := Scheme(address)
	return scheme == "javascript" || scheme == "data"
}

// IsWeb is true of a URL that reaches neither the machine's files nor Chrome's own pages.
func IsWeb(address string) bool {
	if address == "" || blankPage.MatchString(address) {
		return true
	}
	return slices.Contains([]string{"http", "https", "data", "blob", "javascript"}, Scheme(address))
}

// StartsAtRoot is true of an address such as /orders.
func StartsAtRoot(address string) bool { return strings.HasPrefix(clean(address), "/") }

// clean drops what Chrome ignores in a URL, and the quotes that it was pasted
// in. Either could hide its scheme.
func clean(address string) string {
	address = strings.TrimFunc(lineBreaks.Replace(address), func(r rune) bool { return r <= ' ' })
	last := len(address) - 1
	if last < 2 {
		return address
	}
	if slices.Contains([]string{`""`, "''", "<>", "``"}, address[:1]+address[last:]) {
		return clean(address[1:last])
	}
	return address
}

// Complete makes a whole URL of an address. A path is relative to base.
func Complete(address, base string) (string, error) {
	address = clean(address)
	whole, ok := complete(address, base)
	if !ok {
		return "", fault.New(fault.InvalidArgs, "%s is not a URL. Give one like https://example.com or localhost:3000.", ax.Quote(ax.Clip(address, 200)))
	}
	return whole, nil
}

func complete(address, base string) (string, bool) {
	scheme := Scheme(address)
	switch {
	case scheme == "http" || scheme == "https":
		return address, strings.Trim(address[len(scheme):], ":/") != ""
	case drivePath.MatchString(address):
		return "file:///" + strings.ReplaceAll(address, `\`, "/"), true
	case scheme != "" && !isSignIn(address, scheme):
		return address, true
	case strings.HasPrefix(address, "//"):
		return withScheme(strings.TrimLeft(address, "/"))
	case pathForm.MatchString(address):
		return resolvePath(address, base)
	case strings.HasPrefix(address, ":"):
		return withScheme("localhost" + address)
	}
	return withScheme(address)
}

func isSignIn(address, scheme string) bool {
	hasNoHost := slices.Contains([]string{"javascript", "data", "mailto", "about"}, scheme)
	return signInForm.MatchString(address) && !hasNoHost
}

func withScheme(address string) (string, bool) {
	// Only the host is parsed, since Chrome takes paths that Go refuses, such as /100%.
	authority := address[:strings.IndexAny(address+"/", "/?#")]
	u, err := url.Parse("http://" + authority)
	if err != nil || u.Hostname() == "" {
		return "", false
	}
	if looksLocal(u) {
		return "http://" + address, true
	}
	return "https://" + address, true
}

// looksLocal is true of a server that is unlikely to have a certificate.
func looksLocal(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	if net.ParseIP(host) != nil || !strings.Contains(host, ".") {
		return true
	}
	if u.Port() != "" && u.Port() != "443" {
		return true
	}
	return slices.ContainsFunc(localEndings, func(end string) bool { return strings.HasSuffix(host, end) })
}

func resolvePath(path, base string) (string, bool) {
	from, err := url.Parse(base)
	if err != nil || from.Host == "" && from.Scheme != "file" {
		return "", false
	}
	to, err := from.Parse(path)
	if err != nil {
		return "", false
	}
	return to.String(), true
}
