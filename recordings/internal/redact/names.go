package redact

import (
	"regexp"
	"strings"
)

// class is what a name says about the value under it.
type class int

const (
	ordinary class = iota
	// token names tell if the value also looks random.
	token
	// param names tell only in a URL or a form: code and key.
	param
	// password names tell whatever the value looks like.
	password
	// number names tell if the value is digits or looks random: a PIN, a card's.
	number
)

// The patterns see a name in snake case.
var (
	passwordName = regexp.MustCompile(`pass_?(word|wd|phrase|code)\d?(_?(confirm|confirmation|repeat|again|new|old))?$|(^|_)(pass|pwd|pw)\d?$`)
	numberName   = regexp.MustCompile(`(^|_)(pin|otp|totp|cvv|cvc|csc)\d?$|(card|cc)_?num(ber)?$`)
	tokenName    = regexp.MustCompile(`(tokens?|secret|authorization|cookie|credentials?|signature|sess(ion)?_?id|saml_?response|code_?verifier)$` +
		`|(api|access|private|secret|subscription|auth|sess|session|signing|encryption|app|master|licen[cs]e|form)_?keys?(_base)?$` +
		`|(auth|authorization|device)_?code$|(token|secret)_?value$|csrf|xsrf|wp_?nonce$` +
		`|(^|_)(auth|authentication|jwt|sid|sig|session|bearer|crumb)$`)
	// pagingName is that of a place in a list, which is random and opens nothing.
	pagingName = regexp.MustCompile(`(^|_)(page|nextpage|next|prev|previous|paging|pagination|continuation|cursor|skip)_?token$`)
	// aboutAPassword is the name of a switch, a link or a label, or of another kind of pass.
	aboutAPassword = regexp.MustCompile(`(^|_)(has|is|use|show|hide|forgot|forgotten|lost|change|reset|requires?|allow|remember|invalid|boarding)_pass(word)?$`)
	// qualifier may follow a token's name: token_v2, API_KEY_PROD, session-token.0.
	qualifier = regexp.MustCompile(`(?i)[_.-](v?\d{1,2}|prod|production|dev|staging|test|live|sandbox)$`)
)

// endings has, by its last two letters, how each name that the patterns accept ends.
// Most words end otherwise, and so never reach a pattern.
var endings = byLastLetters(`token tokens secret authorization cookie credential credentials signature csrf xsrf
	sid sessionid session_id session-id sess_id samlresponse saml_response verifier key key_base keybase code auth jwt sig session bearer
	tokenvalue token_value secretvalue secret_value csrfvalue csrf_value xsrfvalue xsrf_value keys nonce crumb authentication
	password pass_word passwd phrase confirm confirmation repeat again new old pass pwd pw pin otp cvv cvc csc num number`)

func byLastLetters(words string) (table [1 << 10][]string) {
	for word := range strings.FieldsSeq(words) {
		table[lastLetters(word)] = append(table[lastLetters(word)], word)
	}
	return table
}

// lastLetters packs the last two bytes of text, whatever their case, into ten bits.
func lastLetters(text string) int {
	return int(text[len(text)-2]&31)<<5 | int(text[len(text)-1]&31)
}

// mayTell is a fast first test of whether text ends in a telling name.
func mayTell(text string) bool {
	if len(text) < 2 {
		return false
	}
	for _, ending := range endings[lastLetters(text)] {
		start := len(text) - len(ending)
		if start >= 0 && lower(text[start]) == ending[0] && strings.EqualFold(text[start:], ending) {
			return true
		}
	}
	return false
}

func classOf(name string) class {
	const longest = 200
	name = strings.TrimRight(name[max(0, len(name)-longest):], "[]_")
	if !mayTell(strings.TrimRight(name, "0123456789")) {
		return classOfQualified(name)
	}
	name = snakeCase(name)
	switch {
	case name == "code" || name == "key":
		return param
	case pagingName.MatchString(name):
		return ordinary
	case tokenName.MatchString(name), aboutAPassword.MatchString(name):
		return token
	case passwordName.MatchString(name):
		return password
	case numberName.MatchString(name):
		return number
	}
	return ordinary
}

// classOfQualified is for a name that goes on after its telling part. That of a CSRF
// value may go on in any way, as with the id of its server.
func classOfQualified(name string) class {
	cut := strings.LastIndexAny(name, "_.-")
	if cut < 0 || !mayTell(name[:cut]) {
		return ordinary
	}
	stem := snakeCase(name[:cut])
	isCSRF := strings.Contains(stem, "csrf") || strings.Contains(stem, "xsrf")
	if isCSRF || qualifier.MatchString(name) && classOf(stem) == token {
		return token
	}
	return ordinary
}

// Telling reports whether a parameter or header is named like a credential.
func Telling(name string) bool {
	c := classOf(name)
	return c != ordinary && c != param
}

// snakeCase turns X-CSRFToken, user[apiKey] and "API key" into lower-case words
// with underscores between them.
func snakeCase(name string) string {
	var out []byte
	for i := range len(name) {
		c := name[i]
		if !isAlphanumeric(c) {
			continue
		}
		startsWord := i > 0 && (!isAlphanumeric(name[i-1]) || isUpper(c) && !isUpper(name[i-1]))
		if startsWord && len(out) > 0 {
			out = append(out, '_')
		}
		out = append(out, lower(c))
	}
	return string(out)
}

// secretName is what follows PITWALL_SECRET_ for a value found under name.
func secretName(name string) string {
	const longest = 32
	name = strings.TrimPrefix(snakeCase(name), "x_")
	if len(name) > longest || looksRandom(name) {
		return "TOKEN" // such a name could be a secret itself
	}
	return strings.ToUpper(name)
}

func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// isWordByte is true of the bytes that names and most tokens are made of.
func isWordByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

func lower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}
