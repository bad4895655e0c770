package redact

import (
	"regexp"
	"strings"
)

// shape is a kind of credential that needs no name to be known.
type shape struct {
	// lead is searched for first, which is many times faster than a pattern.
	lead string
	// pattern starts at lead. Its group is the credential.
	pattern *regexp.Regexp
	name    string
	// accepts, if not nil, has the last word.
	accepts func(value string) bool
}

const (
	schemeValue = `(?: +|%20|\+)((?:[\w.~+/-]|%2[bBfF]|\\/){8,}(?:=|%3[dD])*)`
	lineBreak   = `(?:\s|\\+[rn]|%0[AD]|&#1[03];)`
)

func newShape(lead, pattern, name string, accepts func(string) bool) shape {
	return shape{lead: lead, pattern: regexp.MustCompile("^" + pattern), name: name, accepts: accepts}
}

var shapes = []shape{
	newShape("-----BEGIN ", `(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----`+lineBreak+`(?:[\w+/=:,%&#;\\\s]|-\w){32,}(?:-----END [A-Z ]+-----)?)`, "PRIVATE_KEY", nil),
	newShape("eyJ", `(eyJ[\w-]{8,}\.(?:eyJ[\w-]*(?:\.[\w-]+)?|[\w-]*(?:\.[\w-]{8,}){1,3}))`, "JWT", nil),
	newShape("Bearer", `Bearer`+schemeValue, "BEARER", unmistakable),
	newShape("bearer", `bearer`+schemeValue, "BEARER", looksRandom),
	newShape("Basic ", `Basic`+schemeValue, "BASIC", isBasicSignIn),
	newShape("://", `://[^\s/?#:@"'<>\\]*:([^\s/?#"'<>\\]+)@[\w\[]`, "PASSWORD", isURLPassword),
	newShape(`:\/\/`, `:\\/\\/[^\s/?#:@"'<>\\]*:([^\s/?#"'<>\\]+)@[\w\[]`, "PASSWORD", isURLPassword),
	newShape("%3A%2F%2F", `%3A%2F%2F[\w.-]*%3A((?:[\w.~!*-]|%25)+)%40\w`, "PASSWORD", isURLPassword),
	// Keys whose issuers give them a prefix so that they can be recognised.
	newShape("gh", `(gh[pousr]_[a-zA-Z\d]{30,})`, "API_KEY", nil),
	newShape("github_pat_", `(github_pat_\w{30,})`, "API_KEY", nil),
	newShape("glpat-", `(glpat-[\w-]{20,})`, "API_KEY", nil),
	newShape("sk-", `(sk-[\w-]{30,})`, "API_KEY", looksRandom),
	newShape("sk_", `(sk_(?:live|test)_[a-zA-Z\d]{16,})`, "API_KEY", nil),
	newShape("xox", `(xox[abprs]-[\w-]{20,})`, "API_KEY", nil),
	newShape("AKIA", `(AKIA[A-Z\d]{16})\b`, "API_KEY", nil),
	newShape("AIza", `(AIza[\w-]{35})(?:[^\w+/-]|$)`, "API_KEY", nil),
}

// hiddenPassword is in a recorded URL in place of its password, where a stand-in's
// braces would keep the URL from being parsed.
const hiddenPassword = "redacted"

func isURLPassword(value string) bool {
	return value != hiddenPassword && !holdsStandIn(value) && !strings.ContainsAny(value, "{}")
}

func isBasicSignIn(value string) bool {
	_, ok := basicPassword(value)
	return ok
}

// each calls see with the credentials of this shape, in order.
func (sh shape) each(text string, see func(sighting)) {
	for at := 0; ; {
		i := strings.Index(text[at:], sh.lead)
		if i < 0 {
			return
		}
		at += i
		if isLetter(sh.lead[0]) && insideWord(text, at) {
			at += len(sh.lead)
			continue
		}
		m := sh.pattern.FindStringSubmatchIndex(text[at:min(len(text), at+longestValue)])
		if m == nil {
			at += len(sh.lead)
			for at < len(text) && isWordByte(text[at]) {
				at++
			}
			continue
		}
		s := sighting{start: at + m[2], end: at + m[3], name: sh.name}
		s.value = decode(text[s.start:s.end])
		if sh.accepts == nil || sh.accepts(s.value) {
			see(s)
		}
		at = s.end
	}
}

var endsInEscape = regexp.MustCompile(`(?:%(?:25)?[\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\[nrt])$`)

// insideWord is true of the sk- in task-list, but not of what follows %20.
func insideWord(text string, at int) bool {
	if at == 0 || !isAlphanumeric(text[at-1]) {
		return false
	}
	before := text[max(0, at-6):at]
	return !strings.ContainsAny(before, `%\`) || !endsInEscape.MatchString(before)
}
