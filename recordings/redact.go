package recordings

import (
	"maps"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/needle"
)

// redacted stands in for a credential that has no name.
const redacted = "[redacted]"

// Redactor removes secrets from what is about to be logged or sent. It is safe
// for concurrent use, and the zero value knows no secrets yet.
type Redactor struct {
	learning sync.Mutex
	known    atomic.Pointer[secrets]
}

// secrets is what a Redactor knows at one moment. It is never changed, so that
// readers need no lock.
type secrets struct {
	anywhere *needle.Set
	// values and params map to their stand-ins.
	values, params map[string]string
}

func (r *Redactor) secrets() *secrets {
	if s := r.known.Load(); s != nil {
		return s
	}
	return &secrets{}
}

// Learn makes {{secret:NAME}} stand in for a value. params are the name and id
// of the field that it was typed into: request parameters of those names are
// redacted from now on, as is any parameter that has just this value. A value
// of eight or more characters that is not a plain word is scrubbed everywhere.
func (r *Redactor) Learn(name, value string, params ...string) {
	r.learning.Lock()
	defer r.learning.Unlock()
	old, with := r.secrets(), "{{secret:"+name+"}}"
	s := &secrets{anywhere: old.anywhere, values: map[string]string{}, params: map[string]string{}}
	maps.Copy(s.values, old.values)
	maps.Copy(s.params, old.params)
	for _, p := range params {
		if p != "" {
			s.params[strings.ToLower(p)] = with
		}
	}
	for _, v := range reformatted(value) {
		if _, known := s.values[v]; known || v == "" {
			continue
		}
		s.values[v] = with
		if distinctive(v) {
			s.anywhere = s.anywhere.With(v, with)
		}
	}
	r.known.Store(s)
}

var cardNumber = regexp.MustCompile(`^(\d[ -]?){12,19}$`)

// reformatted returns value with what forms commonly turn it into.
func reformatted(value string) []string {
	forms := []string{value, strings.TrimSpace(value)}
	if cardNumber.MatchString(value) {
		digits := strings.NewReplacer(" ", "", "-", "").Replace(value)
		var groups []string
		for i := 0; i < len(digits); i += 4 {
			groups = append(groups, digits[i:min(i+4, len(digits))])
		}
		forms = append(forms, digits, strings.Join(groups, " "), strings.Join(groups, "-"))
	}
	return forms
}

// distinctive reports whether value is unlikely to turn up in a page by chance.
func distinctive(value string) bool {
	const shortest, longestWord = 8, 13
	n := utf8.RuneCountInString(value)
	if n < shortest || n > longestWord {
		return n >= shortest
	}
	first, size := utf8.DecodeRuneInString(value)
	return !unicode.IsLetter(first) || strings.ContainsFunc(value[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// Text scrubs learnt secrets from text, and from the parameters of URLs in it.
func (r *Redactor) Text(text string) string { return r.secrets().text(text) }

func (s *secrets) empty() bool { return len(s.values)+len(s.params) == 0 }

var queryInText = regexp.MustCompile(`\?[^\s"'<>?=\\]*=[^\s"'<>\\]*`)

func (s *secrets) text(text string) string {
	if s.empty() {
		return text
	}
	text = s.anywhere.Replace(text)
	if !strings.Contains(text, "?") {
		return text
	}
	return queryInText.ReplaceAllStringFunc(text, func(query string) string {
		query, fragment, cut := strings.Cut(query[1:], "#")
		if cut {
			fragment = "#" + fragment
		}
		return "?" + replaceParams(query, s.learnt) + fragment
	})
}

// learnt returns the stand-in for a parameter that holds a learnt secret.
func (s *secrets) learnt(key, value string) (string, bool) {
	if value == "" || standIn.FindString(value) == value {
		return "", false
	}
	if with, ok := s.values[value]; ok {
		return with, true
	}
	with, ok := s.params[strings.ToLower(key)]
	return with, ok
}

var standIn = regexp.MustCompile(`\{\{secret:([^{}]+)\}\}|\[redacted\]`)

// param is learnt, and also hides what is named like a credential.
func (s *secrets) param(key, value string) (string, bool) {
	if with, ok := s.learnt(key, value); ok {
		return with, true
	}
	return redacted, value != "" && standIn.FindString(value) != value && credential(key)
}

var (
	wordBreak     = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	passwordKey   = regexp.MustCompile(`pass(word|wd|phrase|code)|(^|[^a-z])(pass|pwd|pw|pin|otp|totp|cvv|cvc|csc)\d?\]?$|(card|cc).?num(ber)?\]?$`)
	credentialKey = regexp.MustCompile(`(token|secret|authorization|cookie|credentials?|signature|(api|access|private|secret|subscription).?key|sess(ion)?.?id)\]?$|` +
		`(^|[^a-z])(auth|jwt|csrf|xsrf|sid|sig|session|bearer)\]?$`)
)

func words(key string) string { return strings.ToLower(wordBreak.ReplaceAllString(key, "${1}_$2")) }

// credential reports whether a parameter or header is named like one.
func credential(key string) bool {
	key = words(key)
	return passwordKey.MatchString(key) || credentialKey.MatchString(key)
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

func unescape(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}

var userPassword = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://[^/?#:@]*:)[^/?#]+@`)

// URL hides a URL's password, and those parameters of its query and fragment
// that are learnt or named like credentials.
func (r *Redactor) URL(address string) string { return r.secrets().url(address) }

func (s *secrets) url(address string) string {
	address = s.anywhere.Replace(address)
	if strings.Contains(address, "@") {
		address = userPassword.ReplaceAllString(address, "${1}redacted@")
	}
	address, fragment, hasFragment := strings.Cut(address, "#")
	if path, query, ok := strings.Cut(address, "?"); ok {
		address = path + "?" + replaceParams(query, s.param)
	}
	if hasFragment {
		route := strings.IndexByte(fragment, '?') + 1
		address += "#" + fragment[:route] + replaceParams(fragment[route:], s.param)
	}
	return address
}

// Headers returns a copy of headers without cookies, authorization and tokens.
func (r *Redactor) Headers(headers map[string]string) map[string]string {
	return r.secrets().headers(headers)
}

func (s *secrets) headers(headers map[string]string) map[string]string {
	out := maps.Clone(headers)
	for name, value := range headers {
		switch lower := strings.ToLower(name); {
		case lower == "referer" || lower == "location" || lower == "content-location" || lower == ":path":
			out[name] = s.url(value)
		case credential(name) && !strings.HasPrefix(lower, "access-control-"):
			out[name] = redacted
		default:
			out[name] = s.text(value)
		}
	}
	return out
}
