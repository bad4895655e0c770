// Package secrets puts values in place of {{secret:NAME}}, and keeps each one
// to the sites and fields where it belongs.
package secrets

import (
	"crypto/sha256"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

var placeholder = regexp.MustCompile(`(?i)\{\{\s*secret\s*:\s*([\w.-]+)\s*\}\}`)

// Mentions reports whether text holds a {{secret:NAME}}.
func Mentions(text string) bool { return placeholder.MatchString(text) }

// ShortestHidden is the length below which a typed text is part of other words.
const ShortestHidden = 4

// Hide puts stand-ins in place of the typed texts that a text quotes.
func Hide(text string, standIns map[string]string) string {
	var pairs []string
	// The longest go first, since a password may begin with the user's name.
	for _, typed := range slices.SortedFunc(maps.Keys(standIns), func(a, b string) int { return len(b) - len(a) }) {
		if len(typed) >= ShortestHidden {
			pairs = append(pairs, typed, standIns[typed])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Stray is the error for an argument that names a secret and is neither typed nor opened.
func Stray(arg string) error {
	return fault.New(fault.InvalidArgs, "%s names a secret, but secrets are filled in only where text is typed or a URL is opened.", arg)
}

// Replace puts what value returns for each name in place of its {{secret:NAME}}.
func Replace(text string, value func(name string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(m string) string {
		return value(placeholder.FindStringSubmatch(m)[1])
	})
}

// Destination is the origin that a URL with secrets in it goes to. It is "" if that
// depends on a secret, as a host's name is told to whoever resolves it.
func Destination(link string, originOf func(url string) string) string {
	one := originOf(Replace(link, func(string) string { return "1" }))
	other := originOf(Replace(link, func(string) string { return "2" }))
	if one != other {
		return ""
	}
	return one
}

// Secret is a value that an agent can type but is never told.
type Secret struct {
	Value string
	// Origins are patterns for where it may be typed. Empty binds it to the
	// origin and kind of field of its first use.
	Origins []string
}

// Vault holds the secrets that one agent may use. It is safe for concurrent use.
type Vault struct {
	secrets map[string]Secret // by name in upper case
	bound   *bindings
}

type place struct{ origin, fieldKind string }

// identity includes the value, because two agents can give one name to
// different secrets.
type identity struct {
	name  string
	value [sha256.Size]byte
}

type bindings struct {
	sync.Mutex
	places map[identity]place
}

// NewVault makes a vault in which nothing is bound yet.
func NewVault(secrets map[string]Secret) *Vault {
	empty := Vault{secrets: map[string]Secret{}, bound: &bindings{places: map[identity]place{}}}
	return empty.With(secrets)
}

// With returns a view that also has more. Bindings are shared, so that an agent
// cannot unbind a secret by reconnecting, and a secret given again without
// origins keeps those that it has.
func (v *Vault) With(more map[string]Secret) *Vault {
	view := &Vault{secrets: maps.Clone(v.secrets), bound: v.bound}
	for name, s := range more {
		name = strings.ToUpper(name)
		if known := v.secrets[name]; known.Value == s.Value && len(known.Origins) > 0 {
			continue
		}
		view.secrets[name] = s
	}
	return view
}

// Expand replaces the placeholders in text, which is about to be typed into a
// field of that kind on that origin. used has the values by name, as text spells
// it. On an error nothing is bound.
func (v *Vault) Expand(text, origin, fieldKind string) (expanded string, used map[string]string, err error) {
	matches := placeholder.FindAllStringSubmatch(text, -1)
	if matches == nil {
		return text, nil, nil
	}
	here := place{origin: origins.Of(origin), fieldKind: fieldKind}
	v.bound.Lock()
	defer v.bound.Unlock()
	used = map[string]string{}
	fresh := map[identity]place{}
	for _, m := range matches {
		name := strings.ToUpper(m[1])
		s, ok := v.secrets[name]
		if !ok {
			return "", nil, v.missing(name)
		}
		id := identity{name: name, value: sha256.Sum256([]byte(s.Value))}
		if err := v.admit(id, s, here); err != nil {
			return "", nil, err
		}
		used[m[1]] = s.Value
		if len(s.Origins) == 0 {
			fresh[id] = here
		}
	}
	maps.Copy(v.bound.places, fresh)
	return Replace(text, func(name string) string { return used[name] }), used, nil
}

func (v *Vault) admit(id identity, s Secret, here place) error {
	first, bound := v.bound.places[id]
	switch {
	case here.origin == "":
		return fault.New(fault.Forbidden, "Secret %s cannot be typed into a page that has no origin.", id.name)
	case len(s.Origins) > 0:
		if !origins.Allow(s.Origins, here.origin) {
			return fault.New(fault.Forbidden, "Secret %s may be typed only on %s, not on %s.",
				id.name, strings.Join(s.Origins, ", "), here.origin)
		}
	case bound && first != here:
		return fault.New(fault.Forbidden,
			"Secret %s is bound to %s fields on %s, where it was first used; this is a %s field on %s. "+
				"The human can list its origins in the config.",
			id.name, first.fieldKind, first.origin, here.fieldKind, here.origin)
	}
	return nil
}

func (v *Vault) missing(name string) error {
	known := ""
	if len(v.secrets) > 0 {
		known = " Known: " + strings.Join(slices.Sorted(maps.Keys(v.secrets)), ", ") + "."
	}
	return fault.New(fault.InvalidArgs,
		"There is no secret %[1]s. The human can set PITWALL_SECRET_%[1]s or add it to the --secrets file.%[2]s", name, known)
}
