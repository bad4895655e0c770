package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

// SiteArgs are the arguments of configure_session that go to one origin. An empty one
// takes back what was given.
type SiteArgs struct {
	Headers     map[string]string `json:"headers,omitzero"`
	HTTPAuth    any               `json:"http_auth,omitempty" doc:"user:password, also for a proxy"`
	Permissions []string          `json:"permissions,omitzero" doc:"clipboard, notifications, camera…"`
	Origin      string            `json:"origin,omitempty" doc:"Who gets those three; default: this page, or the next"`
}

func (a *SiteArgs) given() bool { return a.Headers != nil || a.HTTPAuth != nil || a.Permissions != nil }

// signIn is "" for none. check has made it a string.
func (a *SiteArgs) signIn() string {
	text, _ := a.HTTPAuth.(string)
	return text
}

func (a *SiteArgs) check() (err error) {
	if a.Origin != "" {
		if a.Origin, err = parseOrigin(a.Origin); err != nil {
			return err
		}
	}
	if a.HTTPAuth != nil {
		if a.HTTPAuth, err = parseSignIn(a.HTTPAuth); err != nil {
			return err
		}
	}
	if a.Permissions != nil {
		if a.Permissions, err = parsePermissions(a.Permissions); err != nil {
			return err
		}
	}
	return checkHeaders(a.Headers)
}

func parseOrigin(text string) (string, error) {
	whole, _ := address.Complete(text, "") // "" has no origin
	origin := origins.Of(whole)
	if !strings.HasPrefix(origin, "http") || strings.ContainsAny(text, "*{") {
		return "", invalid("origin must be one origin, such as https://staging.example.com.")
	}
	return origin, nil
}

// parseSignIn reads user:password or {username, password}; none is "".
func parseSignIn(given any) (string, error) {
	var parts struct {
		Username string `json:"username" alias:"user"`
		Password string `json:"password" alias:"pass"`
	}
	raw := textOf(given)
	text := string(raw)
	switch {
	case isOff(text), text == "{}":
		return "", nil
	case !json.Valid(raw) && (strings.Contains(text, ":") || secrets.Mentions(text)):
		return text, nil
	case schema.Parse(raw, &parts) == nil && parts.Username+parts.Password != "":
		return parts.Username + ":" + parts.Password, nil
	}
	return "", invalid("http_auth must be user:password, or none.")
}

// textOf is a string itself, or any other argument as JSON.
func textOf(given any) []byte {
	if text, isText := given.(string); isText {
		return []byte(text)
	}
	encoded, _ := json.Marshal(given) // it came from JSON
	return encoded
}

var permissionAliases = map[string]string{
	"clipboard-read": "clipboard", "clipboard-write": "clipboard", "location": "geolocation", "notification": "notifications", "midi-sysex": "midi",
}

func parsePermissions(given []string) ([]string, error) {
	names := []string{}
	for _, name := range strings.FieldsFunc(strings.ToLower(strings.Join(given, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		if alias, known := permissionAliases[name]; known {
			name = alias
		}
		switch {
		case name == "none", slices.Contains(names, name):
		case slices.Contains(page.PermissionNames(), name):
			names = append(names, name)
		default:
			return nil, invalid("There is no permission %s. Valid: %s.", ax.Quote(ax.Clip(name, 40)), strings.Join(page.PermissionNames(), ", "))
		}
	}
	return names, nil
}

// ownHeaders are those that Chrome lets nobody set.
var ownHeaders = regexp.MustCompile(`(?i)^(host|connection|keep-alive|content-length|transfer-encoding|te|trailer|upgrade|` +
	`(set-)?cookie2?|proxy-.*|x-(http-)?method(-override)?)$`)

func checkHeaders(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return invalid(`headers must be an object of names and values, such as {"X-Env":"staging"}.`)
		case ownHeaders.MatchString(name):
			return invalid("Chrome sets the header %s itself. storage sets cookies, and http_auth signs in to a proxy.", name)
		case !httpguts.ValidHeaderFieldValue(headers[name]):
			return invalid("The value of the header %s has a line break or a control character.", name)
		}
	}
	return nil
}

var (
	tellingHeader  = regexp.MustCompile(`(?i)auth|token|key|secret|pass|sess|sig|cred|jwt|access|csrf|xsrf`)
	ordinaryHeader = regexp.MustCompile(`(?i)^(accept|content-|cache-|user-agent|referer|origin$|x-forwarded-|x-real-ip|x-requested-with)`)
	// opaqueValue is one long word, or a shorter one that mixes letters and digits.
	opaqueValue = regexp.MustCompile(`^(\S{16,}|\S*(\pL\S*\d|\d\S*\pL)\S*)$`)
	authScheme  = regexp.MustCompile(`(?i)^(bearer|basic|token) +`)
	// userPart ends at the first colon that is not in the name of a secret.
	userPart = regexp.MustCompile(`^(\{\{[^{}]*\}\}|[^:{]|\{[^{:])*:`)
)

// isCredential errs towards yes, since staging sites give their headers any name.
func isCredential(header, value string) bool {
	const shortest = 8
	opaque := len(value) >= shortest && opaqueValue.MatchString(value)
	return !ordinaryHeader.MatchString(header) && (tellingHeader.MatchString(header) || opaque || authScheme.MatchString(value))
}

func (a *SiteArgs) credentials() (credentials []engine.Credential) {
	for _, header := range slices.Sorted(maps.Keys(a.Headers)) {
		value := a.Headers[header]
		if !isCredential(header, value) && !secrets.Mentions(value) {
			continue
		}
		scheme := authScheme.FindString(value)
		credentials = append(credentials, engine.Credential{
			Arg:    "headers",
			Name:   secretNameOf(header),
			Header: header,
			Value:  value[len(scheme):],
			Set:    func(other string) { a.Headers[header] = scheme + other },
		})
	}
	if signIn := a.signIn(); signIn != "" {
		user := userPart.FindString(signIn)
		credentials = append(credentials, engine.Credential{
			Arg:   "http_auth",
			Name:  "HTTP_PASSWORD",
			Value: signIn[len(user):],
			Set:   func(other string) { a.HTTPAuth = user + other },
		})
	}
	return credentials
}

var notInName = regexp.MustCompile(`\W`)

// secretNameOf is STAGING_KEY for X-Staging-Key.
func secretNameOf(header string) string {
	return notInName.ReplaceAllString(strings.TrimPrefix(strings.ToUpper(header), "X-"), "_")
}

func (a *SiteArgs) gift(tab string) *engine.Gift {
	return &engine.Gift{
		Origin:      &a.Origin,
		Tab:         tab,
		Credentials: a.credentials(),
		Clipboard:   slices.Contains(a.Permissions, "clipboard"),
		Sensors:     slices.Contains(a.Permissions, "camera") || slices.Contains(a.Permissions, "microphone"),
	}
}

// over is a site with what the arguments give it, or take back.
func (a *SiteArgs) over(site, given page.Site) page.Site {
	if a.Headers != nil {
		site.Headers = given.Headers
	}
	if a.HTTPAuth != nil {
		site.SignIn = given.SignIn
	}
	if a.Permissions != nil {
		site.Permissions = given.Permissions
	}
	return site
}

// apply is the settings with the changes that the arguments ask for.
func (a *SiteArgs) apply(c *engine.Call, s desk.Settings) (desk.Settings, error) {
	given := page.Site{Permissions: a.Permissions}
	given.Headers = a.Headers
	given.SignIn = a.signIn()
	if a.Origin == "" {
		var next page.Site
		if s.NextSite != nil {
			next = *s.NextSite
		}
		next = a.over(next, given)
		s.NextSite = nil
		if describeSite(next) != "" {
			s.NextSite = &next
		}
		return s, nil
	}
	given, err := c.Agent.FillSite(a.Origin, given)
	if err != nil {
		return s, err
	}
	was := s.Sites[a.Origin]
	site := a.over(was, given)
	if was.SignIn != "" && was.SignIn != site.SignIn {
		c.Note("If the earlier sign-in was accepted, Chrome goes on using it until the browser closes.")
	}
	site.Located = s.Location != page.Location{}
	c.NoteUngranted(a.Origin, site)
	return s.WithSite(a.Origin, site), nil
}

// describeSites has a line for each origin that gets something.
func describeSites(s desk.Settings) (lines []string) {
	for _, origin := range slices.Sorted(maps.Keys(s.Sites)) {
		if gets := describeSite(s.Sites[origin]); gets != "" {
			lines = append(lines, fmt.Sprintf("For %s only: %s", origin, gets))
		}
	}
	if s.NextSite != nil {
		lines = append(lines, "For the next site that you open: "+describeSite(*s.NextSite))
	}
	return lines
}

// describeSite gives no value that could be a credential.
func describeSite(site page.Site) string {
	var parts []string
	if len(site.Headers) > 0 {
		parts = append(parts, "headers="+strings.Join(slices.Sorted(maps.Keys(site.Headers)), ","))
	}
	if site.SignIn != "" {
		parts = append(parts, "http_auth=set")
	}
	if len(site.Permissions) > 0 {
		parts = append(parts, "permissions="+strings.Join(site.Permissions, ","))
	}
	return strings.Join(parts, " ")
}
