// Package redact finds credentials and puts stand-ins in their place.
//
// It knows two kinds of secret. A typed one is told to it by Learn. A found one
// it meets on the way: a random value under a telling name, or a value whose shape
// needs no name. Both are remembered, and replaced wherever they turn up.
package redact

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/needle"
)

// Hidden stands in for a credential that has no name.
const Hidden = "[redacted]"

// StandIn matches what is put in place of a secret. Its group is the name.
var StandIn = regexp.MustCompile(`\{\{secret:([^{}]+)\}\}|\[redacted\]`)

func holdsStandIn(text string) bool {
	return strings.Contains(text, "{{secret:") || strings.Contains(text, Hidden) || strings.Contains(text, "{{withheld}}")
}

func isStandIn(text string) bool { return holdsStandIn(text) && StandIn.FindString(text) == text }

// Redactor is safe for concurrent use, and the zero value knows no secrets yet.
type Redactor struct{ memory }

// Learn makes {{secret:NAME}} stand in for a typed value, and for the request
// parameters of those names. With no name it is Hidden, until it gets one.
func (r *Redactor) Learn(name, value string, params ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	standIn := Hidden
	if name != "" {
		standIn = standInNamed(name)
	}
	r.addTyped(standIn, value, params)
}

// LearnTyped is Learn for a value that has no name yet. It gets the next of KIND,
// KIND_2…, and its stand-in is returned.
func (r *Redactor) LearnTyped(kind, value string, params ...string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	standIn, known := r.typed.standInFor(value)
	if !known {
		standIn, known = r.found.standInFor(value)
	}
	if !known || standIn == Hidden {
		standIn = r.nextStandIn(strings.ToUpper(kind))
	}
	r.addTyped(standIn, value, params)
	return standIn
}

// Named returns the values that have a name.
func (r *Redactor) Named() map[string]string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	values := map[string]string{}
	for _, p := range []*pool{&r.found, &r.typed} {
		for e := p.byAge.Front(); e != nil; e = e.Next() {
			s := e.Value.(secret)
			name := StandIn.FindStringSubmatch(s.standIn)
			if name != nil && name[1] != "" && !s.reformatted {
				values[name[1]] = s.value
			}
		}
	}
	return values
}

// Lessons grows with each secret learnt. What was redacted when it was lower may
// hold one that Known would now replace.
func (r *Redactor) Lessons() uint64 { return r.lessons.Load() }

// Known replaces the secrets that have been learnt, and looks for no others.
func (r *Redactor) Known(text string) string {
	return r.replace(&r.found, r.replace(&r.typed, text))
}

var queryInText = regexp.MustCompile(`\?[^\s"'<>?=\\]*=[^\s"'<>\\]*`)

// Typed replaces only typed secrets, in text and in the parameters of its URLs.
func (r *Redactor) Typed(text string) string {
	text = r.replace(&r.typed, text)
	if !strings.Contains(text, "?") || !r.hasTyped() {
		return text
	}
	return queryInText.ReplaceAllStringFunc(text, func(query string) string {
		query, fragment, cut := strings.Cut(query[1:], "#")
		if cut {
			fragment = "#" + fragment
		}
		return "?" + replaceParams(query, r.typedParam) + fragment
	})
}

// Text learns the credentials in text, and replaces them and all known secrets.
func (r *Redactor) Text(text string) string {
	const shortest = len("?a=b")
	if len(text) < shortest {
		return text
	}
	// Names go before shapes, so that ?token= gives TOKEN even if it is a JWT.
	text = r.hideAll(r.Typed(text), eachNamed)
	for _, sh := range shapes {
		if len(text) >= needle.Shortest && strings.Contains(text, sh.lead) {
			text = r.hideAll(text, sh.each)
		}
	}
	for _, ending := range noticeEndings {
		text = r.hideAll(text, func(text string, see func(sighting)) { eachAnnounced(text, ending, see) })
	}
	return r.replace(&r.found, text)
}

// replaceParams rewrites the values of a query string, keeping its order and
// the spelling of whatever it leaves.
func replaceParams(query string, replace func(key, value string) (string, bool)) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		if with, ok := replace(unescape(key), unescape(value)); ok {
			pairs[i] = key + "=" + with
		}
	}
	return strings.Join(pairs, "&")
}

// unescape decodes a part of a query, or returns it as it is if it cannot.
func unescape(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}

var userPassword = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://[^/?#:@]*:)[^/?#]+@`)

// URL is Text for a whole URL, which can still be parsed afterwards.
func (r *Redactor) URL(address string) string {
	address, fragment, hasFragment := strings.Cut(r.replace(&r.typed, address), "#")
	if path, query, ok := strings.Cut(address, "?"); ok {
		address = path + "?" + replaceParams(query, r.urlParam)
	}
	if hasFragment {
		route := strings.IndexByte(fragment, '?') + 1
		address += "#" + fragment[:route] + replaceParams(fragment[route:], r.urlParam)
	}
	address = r.Text(address)
	if strings.Contains(address, "@") {
		address = userPassword.ReplaceAllString(address, "${1}"+hiddenPassword+"@")
	}
	return address
}

func (r *Redactor) urlParam(key, value string) (string, bool) {
	if standIn, ok := r.typedParam(key, value); ok {
		return standIn, true
	}
	c := classOf(key)
	// Text goes over the URL next, and keeps a stack's line and column.
	if !isCredential(c, value) || c == token && sourcePosition.MatchString(value) {
		return "", false
	}
	return r.remember(key, value), true
}
