package redact

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Headers returns a copy of headers without cookies, authorization and tokens,
// and learns those.
func (r *Redactor) Headers(headers map[string]string) map[string]string {
	if headers == nil {
		return nil
	}
	for name, value := range headers {
		r.learnHeader(name, value)
	}
	out := make(map[string]string, len(headers))
	for name, value := range headers {
		out[r.Known(name)] = r.header(name, value)
	}
	return out
}

func hidesWhole(header string) bool {
	return Telling(header) && !strings.HasPrefix(strings.ToLower(header), "access-control-")
}

func (r *Redactor) header(name, value string) string {
	switch strings.ToLower(name) {
	case "referer", "location", "content-location", ":path":
		return r.URL(value)
	}
	if hidesWhole(name) || r.carriesTyped(name) {
		return Hidden
	}
	return r.Text(value)
}

func (r *Redactor) learnHeader(name, value string) {
	switch strings.ToLower(name) {
	case "cookie":
		for pair := range strings.SplitSeq(value, ";") {
			r.learnCookie(pair, false)
		}
	case "set-cookie":
		for line := range strings.Lines(value) {
			pair, attributes, _ := strings.Cut(line, ";")
			r.learnCookie(pair, strings.Contains(strings.ToLower(attributes), "httponly"))
		}
	case "authorization", "proxy-authorization":
		r.learnAuthorization(value)
	case "sec-websocket-protocol":
		// It is the only header that a page can set on a socket, so tokens go there.
		for protocol := range strings.SplitSeq(value, ",") {
			r.learnIfRandom("TOKEN", strings.TrimSpace(protocol))
		}
	default:
		if hidesWhole(name) {
			r.learnIfRandom(name, value)
		}
	}
}

func (r *Redactor) learnIfRandom(name, value string) {
	if looksRandom(value) {
		r.remember(name, value)
	}
}

// learnCookie leaves out a cookie that scripts can read and that has no telling
// name, since a cart's id, say, is also in the URLs that a replay must open.
func (r *Redactor) learnCookie(pair string, httpOnly bool) {
	name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
	if httpOnly || Telling(name) {
		r.learnIfRandom(name, decode(strings.Trim(value, `"`)))
	}
}

func (r *Redactor) learnAuthorization(header string) {
	scheme, value, ok := strings.Cut(header, " ")
	if !ok {
		r.learnIfRandom("AUTHORIZATION", header)
		return
	}
	if password, ok := basicPassword(value); ok {
		r.standInFor("", password)
	}
	if unmistakable(value) {
		r.remember(scheme, value)
	}
}

// basicPassword reads the password in the value of Basic authorization.
func basicPassword(value string) (password string, ok bool) {
	plain, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	if err != nil || !utf8.Valid(plain) || strings.ContainsFunc(string(plain), unicode.IsControl) {
		return "", false
	}
	_, password, ok = strings.Cut(string(plain), ":")
	return password, ok
}
