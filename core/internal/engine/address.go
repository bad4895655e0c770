package engine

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
)

// Scheme is a URL's scheme in lower case as Chrome would read it, or "".
func Scheme(address string) string {
	address = cleanAddress(address)
	if m := schemeForm.FindStringSubmatch(address); m != nil && (!hostPortForm.MatchString(address) || strings.EqualFold(m[1], "javascript")) {
		return strings.ToLower(m[1])
	}
	return ""
}

// cleanAddress drops what Chrome ignores in a URL, which could hide its scheme.
func cleanAddress(address string) string {
	address = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(address)
	return strings.TrimFunc(address, func(r rune) bool { return r <= ' ' })
}

// completeURL reads an address as people type it. A path is relative to base.
func completeURL(address, base string) (string, error) {
	address = cleanAddress(address)
	invalid := fault.New(fault.InvalidArgs, "%s is not a URL. Give one like https://example.com or localhost:3000.", ax.Quote(ax.Clip(address, 200)))
	switch scheme := Scheme(address); {
	case scheme == "http" || scheme == "https":
		if strings.Trim(address[len(scheme):], ":/") == "" {
			return "", invalid
		}
		return address, nil
	case scheme != "":
		return address, nil
	case strings.HasPrefix(address, "/"):
		from, err := url.Parse(base)
		if err != nil || from.Host == "" {
			return "", invalid
		}
		to, err := from.Parse(address)
		if err != nil {
			return "", invalid
		}
		return to.String(), nil
	}
	u, err := url.Parse("http://" + address)
	if err != nil || u.Hostname() == "" {
		return "", invalid
	}
	host := strings.ToLower(u.Hostname())
	local := net.ParseIP(host) != nil || !strings.Contains(host, ".") || u.Port() != "" && u.Port() != "443" ||
		slices.ContainsFunc([]string{".localhost", ".local", ".test"}, func(end string) bool { return strings.HasSuffix(host, end) })
	if local {
		return "http://" + address, nil
	}
	return "https://" + address, nil
}

func destinationsOf(args any) []*string {
	going, ok := args.(interface{ Destinations() []*string })
	if !ok {
		return nil
	}
	return slices.DeleteFunc(going.Destinations(), func(address *string) bool { return *address == "" })
}

// checkDestinations completes the URLs in the arguments and refuses those that
// the agent may not open.
func (c *Call) checkDestinations() error {
	base := ""
	if t := c.Agent.Current(); t != nil {
		base = t.Status().URL
	}
	for _, address := range destinationsOf(c.Args) {
		whole, err := completeURL(*address, base)
		if err != nil {
			return err
		}
		*address = whole
		if err := c.Agent.MayOpen(whole); err != nil {
			return err
		}
	}
	return nil
}

// MayOpen says why the agent may not have this URL in a tab, if it may not.
func (a *Agent) MayOpen(address string) error {
	web := slices.Contains([]string{"http", "https", "data", "blob", "javascript"}, Scheme(address)) || strings.HasPrefix(address, "about:blank")
	if !web && !a.Grants.AllowFile {
		return fault.New(fault.Forbidden, "%s: URLs need --allow-file.", Scheme(address))
	}
	if why := a.engine.steering.gate.Forbids(address); why != "" {
		return fault.New(fault.Forbidden, "%s may not be opened: %s.", ax.Plain(ax.Clip(address, 200)), strings.TrimSuffix(why, "."))
	}
	return nil
}
