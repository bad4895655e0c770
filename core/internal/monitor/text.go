package monitor

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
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
