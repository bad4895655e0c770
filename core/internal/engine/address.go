package engine

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

var (
	schemeForm   = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	hostPortForm = regexp.MustCompile(`^[^:/?#]+:\d+([/?#]|$)`)
	blankPage    = regexp.MustCompile(`(?i)^about:blank([?#]|$)`)
	// signInForm is user:password@host, whose user reads as a scheme.
	signInForm = regexp.MustCompile(`^([^:/?#@]+):[^/?#@]*@[^/?#@]`)
	drivePath  = regexp.MustCompile(`^[a-zA-Z]:[\\/]`)
	pathForm   = regexp.MustCompile(`^(/|\.\.?/|[?#])`)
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
	if n := len(address); n > 2 && slices.Contains([]string{`""`, "''", "<>", "``"}, address[:1]+address[n-1:]) {
		address = cleanAddress(address[1 : n-1]) // as it was pasted
	}
	invalid := fault.New(fault.InvalidArgs, "%s is not a URL. Give one like https://example.com or localhost:3000.", ax.Quote(ax.Clip(address, 200)))
	switch scheme := Scheme(address); {
	case scheme == "http" || scheme == "https":
		if strings.Trim(address[len(scheme):], ":/") == "" {
			return "", invalid
		}
		return address, nil
	case drivePath.MatchString(address):
		return "file:///" + strings.ReplaceAll(address, `\`, "/"), nil
	case scheme != "" && (!signInForm.MatchString(address) || slices.Contains([]string{"javascript", "data", "mailto", "about"}, scheme)):
		return address, nil
	case strings.HasPrefix(address, "//"):
		address = strings.TrimLeft(address, "/")
	case pathForm.MatchString(address):
		return resolvePath(address, base, invalid)
	case strings.HasPrefix(address, ":"):
		address = "localhost" + address
	}
	// Chrome takes paths that Go refuses, such as /100%.
	authority := address[:strings.IndexAny(address+"/", "/?#")]
	u, err := url.Parse("http://" + authority)
	if err != nil || u.Hostname() == "" {
		return "", invalid
	}
	host := strings.ToLower(u.Hostname())
	local := net.ParseIP(host) != nil || !strings.Contains(host, ".") || u.Port() != "" && u.Port() != "443" ||
		slices.ContainsFunc([]string{".localhost", ".local", ".test", ".internal", ".lan", ".home.arpa"}, func(end string) bool { return strings.HasSuffix(host, end) })
	if local {
		return "http://" + address, nil
	}
	return "https://" + address, nil
}

func resolvePath(path, base string, invalid error) (string, error) {
	from, err := url.Parse(base)
	if err != nil || from.Host == "" && from.Scheme != "file" {
		return "", invalid
	}
	to, err := from.Parse(path)
	if err != nil {
		return "", invalid
	}
	return to.String(), nil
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
	scheme := Scheme(address)
	web := slices.Contains([]string{"http", "https", "data", "blob", "javascript"}, scheme) || address == "" || blankPage.MatchString(address)
	if !web && !a.Grants.AllowFile {
		return fault.New(fault.Forbidden, "%s may not be opened: a URL that is not http or https needs --allow-file.", a.showAddress(address))
	}
	if why := a.engine.steering.gate.Forbids(strings.TrimPrefix(address, "view-source:")); why != "" {
		return fault.New(fault.Forbidden, "%s may not be opened: %s.", a.showAddress(address), strings.TrimSuffix(why, "."))
	}
	return nil
}

func (a *Agent) showAddress(address string) string {
	return ax.Plain(ax.Clip(a.engine.Log.Redactor().URL(address), 200))
}

// Blame turns the failure to load a URL that the agent may not open, which a
// link or a redirect led to, into that refusal. Other errors stay as they are.
func (a *Agent) Blame(err error) error {
	if failed, ok := errors.AsType[page.LoadError](err); ok {
		return cmp.Or(a.MayOpen(failed.URL), err)
	}
	return err
}
