package monitor

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

var urlInText = regexp.MustCompile(`\b(?:https?|wss?)://[^\s"'<>)]+`)

// text redacts free text, and the URLs in it.
func (h *Hub) text(s string) string {
	if strings.Contains(s, "://") {
		s = urlInText.ReplaceAllStringFunc(s, h.redactor.URL)
	}
	return h.redactor.Text(s)
}

func (h *Hub) redactRequest(r *recordings.Request) {
	r.URL = h.redactor.URL(r.URL)
	r.RequestHeaders = h.redactor.Headers(r.RequestHeaders)
	r.ResponseHeaders = h.redactor.Headers(r.ResponseHeaders)
}

// clip cuts s to about limit bytes, and lets go of the rest.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return fmt.Sprintf("%s… (%d more bytes)", s[:limit], len(s)-limit)
}

// originOf returns the scheme and host of a URL as Chrome writes it.
func originOf(raw string) string {
	scheme, rest, ok := strings.Cut(raw, "://")
	if !ok {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host[strings.LastIndexByte(host, '@')+1:]
}

// relative leaves out the origin where it is the page's own.
func relative(raw, origin string) string {
	if origin != "" && strings.HasPrefix(raw, origin+"/") {
		return raw[len(origin):]
	}
	return raw
}

// sourceOf names a place in a script, given Chrome's line counted from zero.
func sourceOf(raw string, line int) string {
	u, err := url.Parse(raw)
	if raw == "" || err != nil {
		return ""
	}
	name := path.Base(u.Path)
	switch {
	case u.Opaque != "":
		name = u.Scheme
	case name == "/" || name == ".":
		name = "(index)"
	}
	return fmt.Sprintf("%s:%d", ax.OneLine(name, 80), line+1)
}

func errTabClosed() error { return fault.New(fault.NotFound, "The tab was closed.") }

// Matcher is a pattern as an agent writes one: a piece of text in any letter
// case, in which * stands for anything, or else a regular expression. The zero
// value matches everything.
type Matcher struct{ forms []*regexp.Regexp }

// Match reads a pattern. Any text is a valid one.
func Match(pattern string) Matcher {
	var m Matcher
	if pattern == "" {
		return m
	}
	forms := []string{strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD")), `\*`, ".*")}
	// A dot, a question mark or brackets alone are far more often meant as they stand.
	if strings.ContainsAny(pattern, `|\^$+`) || strings.Contains(pattern, ".*") || characterRange.MatchString(pattern) {
		forms = append(forms, pattern)
	}
	for _, form := range forms {
		if re, err := regexp.Compile("(?is)" + form); err == nil {
			m.forms = append(m.forms, re)
		}
	}
	return m
}

var characterRange = regexp.MustCompile(`\[\w-\w`)

func (m Matcher) matches(texts ...string) bool {
	for _, re := range m.forms {
		for _, text := range texts {
			if re.MatchString(text) {
				return true
			}
		}
	}
	return m.forms == nil
}
