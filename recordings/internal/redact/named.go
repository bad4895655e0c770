package redact

import (
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/needle"
)

// This file finds "name, then value" in text of any syntax: URLs, JSON, HTML, XML,
// scripts, GraphQL and prose, each of which may be quoted inside another.

// sighting is a credential at text[start:end].
type sighting struct {
	start, end int
	// name is empty for a password that is hidden without becoming a named secret.
	name string
	// value is what the text spells, with its escapes undone.
	value string
}

const (
	quote = `(?:\\*["'` + "`" + `]|&quot;|&#0?3[49];|&#x2[27];|%(?:25)?2[27]|\\+u002[27])`
	space = `(?:[ \t]|%20)*`
	is    = `(?:=>|[:=]|%(?:25)?3[adAD]|\\+u003[dD]|&#61;|&#x3[dD];)`
	// labelEnd is what a label may have after its name: API key (optional): *
	labelEnd = `(?: ?[:*]| \([\w ]{1,20}\)){0,3}`
	// gapWindow is how far from its name a value may start.
	gapWindow = 160
)

// What can lie between a name and its value. The group is the value's opening quote.
var (
	// token=, "token": ", "tokens": [" and "token": {"value": "
	assignment = regexp.MustCompile(`^(?:\]|%5[dD])?` + quote + `?\]?` + space + is + space +
		`(?:\[\s*|\{\s*` + quote + `?value` + quote + `?:\s*)?(` + quote + `)?`)
	// name="csrf" type="hidden" value=", and "name": "token", "value": "
	valueAttribute = regexp.MustCompile(`^\]?` + labelEnd + quote + `?(?:,\s*|(?:\s+[\w-]+(?:=[^\s<>]+)?){0,4}?\s+)` + quote + `?(?:value|content)` +
		quote + `?\s*[:=]\s*(` + quote + `)?`)
	// API key</label> <input readonly value="
	labelledInput = regexp.MustCompile(`^` + labelEnd + `\s*(?:<[^<>]*>\s*){0,4}?<input\s(?:[^<>]*\s)?value=(` + quote + `)?`)
	// textbox "API key" [ref=e3]: , which is how Playwright shows a field
	labelledField = regexp.MustCompile(`^` + labelEnd + quote + `(?: \[[\w=]+\])+: ()`)
	// API key</dt> <dd><code>. A table's heading is not the label of the row under it.
	labelledText = regexp.MustCompile(`^` + labelEnd + `\s*(?:</?(?:t[dh]|d[td]|b|strong|label|span|div|p|code|pre|kbd|samp)(?:\s[^<>]*)?>\s*){1,5}()`)
	// API key, and on the next line a text by itself, as in a view of the page
	labelledLine = regexp.MustCompile(`^` + labelEnd + quote + `?(?:\n|\\+n)[ +]*(?:NEW )?(?:text (` + quote + `))?`)
	// setItem("token", "
	secondArgument = regexp.MustCompile(`^` + quote + `,\s*(` + quote + `)`)
	// <token type="x">, and the same with its brackets escaped
	elementContent = regexp.MustCompile(`^` + quote + `?(?:\s[^<>]*?)?(?:>|&gt;|\\+u003[eE])\s*(?:<!\[CDATA\[)?()`)
	// token is, and the blank line after the name of a multipart field
	prose = regexp.MustCompile(`^(?:(?: is| was)?:? |"\r\n\r\n)(` + quote + `)?`)
	// value="…" name=", which ends where the name begins
	valueBefore = regexp.MustCompile(`\s(?:value|content)=\\?["']([^"'\\\s<>]+)\\?["'][^<>]*\s(?:name|id)=\\?["']?$`)
	// ?user[, which ends where the name begins
	nestedParameter = regexp.MustCompile(`[?&][\w%\[\]]+(?:\[|%5B)$`)
	// nameTail is one more part of a name, which classOf may take for a qualifier.
	nameTail = regexp.MustCompile(`^(?:[_-][a-zA-Z\d]{1,12}|\.\d)\b`)
	// sourcePosition follows a URL in a stack.
	sourcePosition = regexp.MustCompile(`(?::\d{1,6}){1,2}$`)
	// labelOfASecret is a name that is sure enough to speak for the text beside it.
	labelOfASecret = regexp.MustCompile(`(?i)(?:token|secret|key)$`)
	endOfText      = regexp.MustCompile(`^[ \t\r]*(?:[<\n\\]|` + quote + `|$)`)
	// escapeTail is what an escape leaves at the start of the word after it: 22 of %22.
	escapeTail = regexp.MustCompile(`^(?:%(?:25)?[\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\[nrt])`)
)

// eachNamed calls see with the credentials that stand under a telling name, in order.
func eachNamed(text string, see func(sighting)) {
	done := 0
	for end := 2; end < len(text); end++ {
		if endings[lastLetters(text[:end])] == nil || isLetter(text[end]) || !mayTell(text[:end]) {
			continue
		}
		n := nameEndingAt(text, end)
		if n.class == ordinary || n.opensStandIn() {
			continue
		}
		s, ok := n.credential()
		if ok && s.start >= done {
			see(s)
			done = s.end
		}
		// Going over a long value again for each name in it would take quadratic time.
		if ok || s.end-s.start > 4*gapWindow {
			end = max(end, s.end)
		}
	}
}

// occurrence is a name at text[start:end].
type occurrence struct {
	text       string
	start, end int
	name       string
	class      class
}

func nameEndingAt(text string, end int) occurrence {
	start := wordStart(text, end)
	if isDigit(text[end]) {
		end++ // password2
	}
	end += len(nameTail.FindString(text[end:min(len(text), end+gapWindow)]))
	if end == len(text) || isWordByte(text[end]) {
		return occurrence{}
	}
	if start > 0 {
		tail := escapeTail.FindString(text[start-1 : end])
		start += max(0, len(tail)-1)
	}
	n := occurrence{text: text, start: start, end: end, name: text[start:end]}
	n.class = classOf(n.name)
	if n.class == param && start > 1 && text[start-1] == ' ' {
		n.name = text[wordStart(text, start-1):end] // API key
		n.class = classOf(n.name)
	}
	if n.class == param {
		n.class = ordinary
		if n.isParameter() || n.isOAuthCode() {
			n.class = token
		}
	}
	return n
}

func wordStart(text string, end int) int {
	const longest = 64
	start := end
	for start > 0 && end-start < longest && isWordByte(text[start-1]) {
		start--
	}
	return start
}

func (n occurrence) follows(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasSuffix(n.text[:n.start], prefix) {
			return true
		}
	}
	return false
}

// standInTail is what follows the word secret in a stand-in, which a URL may have escaped.
var standInTail = regexp.MustCompile(`^(?::|%3A)[\w.-]+(?:\}\}|%7D%7D)`)

// opensStandIn is true of the word secret in {{secret:CSRF_2}}, whose name is no
// credential however random it looks.
func (n occurrence) opensStandIn() bool {
	return n.name == "secret" && n.follows("{{", "%7B%7B") && standInTail.MatchString(n.text[n.end:])
}

// isParameter is true of a name in a query or a fragment, which may be inside another.
func (n occurrence) isParameter() bool {
	rest := n.text[n.end:]
	if strings.HasPrefix(rest, "%3D") {
		return n.follows("%3F", "%26", "%23")
	}
	return rest[0] == '=' && n.follows("?", "&", "#", "&amp;", `\u0026`) && !n.follows("&&")
}

var oauthField = regexp.MustCompile(`(?i)grant_?type|redirect_?uri|code_?verifier|session_state`)

// isOAuthCode is true of a field named code that has the fields of OAuth around it.
func (n occurrence) isOAuthCode() bool {
	around := n.text[max(0, n.start-gapWindow):min(len(n.text), n.end+4*gapWindow)]
	return n.name == "code" && n.follows(`"`) && oauthField.MatchString(around)
}

// credential returns the value of the name, and whether it is one.
func (n occurrence) credential() (sighting, bool) {
	if n.isParameter() && n.text[n.end] == '=' {
		return n.parameter(n.end + len("="))
	}
	for _, bracket := range []string{"]=", "%5D="} { // user[password]=
		if strings.HasPrefix(n.text[n.end:], bracket) && nestedParameter.MatchString(n.text[max(0, n.start-gapWindow):n.start]) {
			return n.parameter(n.end + len(bracket))
		}
	}
	s, found := n.valueAfter(assignment)
	// With a space, the quote was the end of a label: "Secret:" value="…".
	if found && s.value[0] != ' ' {
		return n.judge(s, n.inGraphQL())
	}
	if n.follows("<", ":", "&lt;", `\u003c`) {
		s, found = n.valueAfter(elementContent)
		if found {
			return n.judge(s, strings.HasPrefix(n.text[s.end:], "</") || strings.HasPrefix(n.text[s.end:], "]]>"))
		}
	}
	// The looser forms are too often something else to trust a short value.
	n.class = token
	for _, gap := range []*regexp.Regexp{valueAttribute, labelledInput, labelledField, secondArgument, prose} {
		s, found = n.valueAfter(gap)
		if found && looksRandom(s.value) && !n.listsName(s) {
			return s, true
		}
	}
	if s, found = n.textBeside(); found {
		return s, true
	}
	if !n.follows(`="`, `='`, `=\"`, "=") {
		return sighting{}, false
	}
	s, found = n.valueBefore()
	if !found || !looksRandom(s.value) {
		s, found = n.valueAfter(elementContent)
	}
	return s, found && looksRandom(s.value)
}

// textBeside finds a random value that stands alone after its label.
func (n occurrence) textBeside() (sighting, bool) {
	if !labelOfASecret.MatchString(n.name) {
		return sighting{}, false
	}
	for _, gap := range []*regexp.Regexp{labelledText, labelledLine} {
		s, found := n.valueAfter(gap)
		if found && looksRandom(s.value) && endOfText.MatchString(n.text[s.end:min(len(n.text), s.end+gapWindow)]) {
			return s, true
		}
	}
	return sighting{}, false
}

// listsName is true of "cookie NAME=" and "session NAME=", where the word is a kind of storage.
func (n occurrence) listsName(s sighting) bool {
	return (n.name == "cookie" || n.name == "session") && s.start == n.end+1 && strings.HasSuffix(s.value, "=")
}

// inGraphQL is true of an argument that a mutation is given inline.
func (n occurrence) inGraphQL() bool {
	return n.class != token && strings.Contains(n.text[max(0, n.start-gapWindow):n.start], "mutation")
}

// judge decides on a value. Scripts have such things as ok ? "password" : "text",
// so a password that is a plain word counts only where the syntax is certain.
func (n occurrence) judge(s sighting, certain bool) (sighting, bool) {
	if n.class == token {
		return s, isCredential(token, s.value)
	}
	s.name = ""
	const shortest = 6
	return s, isCredential(n.class, s.value) && (certain || len(s.value) >= shortest && unmistakable(s.value))
}

// parameter judges the value that starts at start, in a URL.
func (n occurrence) parameter(start int) (sighting, bool) {
	belongs := func(c byte) bool { return isTokenByte(c) || strings.IndexByte("=:!*@$|^", c) >= 0 }
	plus := "+"
	if n.class != token {
		belongs = func(c byte) bool { return c > ' ' && strings.IndexByte(`&#"'<>\`+"`", c) < 0 }
		plus = " "
	}
	s := sighting{start: start, end: start + valueLength(n.text[start:], belongs), name: n.name}
	if n.class == token {
		s.end -= len(sourcePosition.FindString(n.text[s.start:s.end]))
	}
	s.value = decode(strings.ReplaceAll(n.text[s.start:s.end], "+", plus))
	return s, isCredential(n.class, s.value)
}

func (n occurrence) valueAfter(gap *regexp.Regexp) (sighting, bool) {
	m := gap.FindStringSubmatch(n.text[n.end:min(len(n.text), n.end+gapWindow)])
	if m == nil {
		return sighting{}, false
	}
	s := sighting{start: n.end + len(m[0]), name: n.name}
	rest := n.text[s.start:min(len(n.text), s.start+longestValue)]
	size := -1
	if m[1] != "" {
		size = strings.Index(rest, m[1])
	}
	if size < 0 || strings.HasSuffix(rest[:size], "…") || strings.HasSuffix(rest[:size], `\`) {
		size = bareLength(rest, strings.Contains(m[0], "%3"))
	}
	s.end = s.start + size
	s.value = decode(rest[:size])
	isCall := m[1] == "" && strings.HasPrefix(rest[size:], "(")
	return s, s.value != "" && !isCall && !holdsPair(s.value)
}

// holdsPair is true of document.cookie="id=…", where the inner name is the one to judge.
func holdsPair(value string) bool {
	name, rest, _ := strings.Cut(value, "=")
	return strings.Trim(rest, "=") != "" && !looksRandom(name)
}

func (n occurrence) valueBefore() (sighting, bool) {
	from := max(0, n.start-4*gapWindow)
	from += strings.LastIndexByte(n.text[from:n.start], '<') + 1
	m := valueBefore.FindStringSubmatchIndex(n.text[from:n.start])
	if m == nil {
		return sighting{}, false
	}
	s := sighting{start: from + m[2], end: from + m[3], name: n.name}
	s.value = decode(n.text[s.start:s.end])
	return s, true
}

func isTokenByte(c byte) bool { return isWordByte(c) || strings.IndexByte(".~+/%", c) >= 0 }

var (
	// escapedTokenByte is + / or = as JSON and HTML may write them.
	escapedTokenByte = regexp.MustCompile(`^(?i:\\/|\\u00(2b|2f|3d)|&#(43|47|61|x2b|x2f|x3d);)`)
	// encodedDelimiter ends a value inside a URL that is itself a parameter.
	encodedDelimiter = regexp.MustCompile(`%(25)?(2[0236C]|3B|7D)`)
)

// valueLength counts the bytes at the start of text that belong to a value.
func valueLength(text string, belongs func(byte) bool) int {
	size := 0
	for size < min(len(text), longestValue) {
		step := 0
		if belongs(text[size]) {
			step = 1
		} else if text[size] == '\\' || text[size] == '&' {
			step = len(escapedTokenByte.FindString(text[size:min(len(text), size+8)]))
		}
		if step == 0 {
			break
		}
		size += step
	}
	return len(strings.TrimRight(text[:size], ".:")) // those end a sentence
}

// bareLength is the length of a value that has no quotes around it.
func bareLength(text string, encoded bool) int {
	size := valueLength(text, isTokenByte)
	if encoded {
		if m := encodedDelimiter.FindStringIndex(text[:size]); m != nil {
			return m[0]
		}
	}
	padding := len(text[size:]) - len(strings.TrimLeft(text[size:], "="))
	if size == 0 {
		return 0
	}
	return size + padding
}

// decode undoes the escapes of JSON, HTML and URLs.
func decode(raw string) string {
	if strings.Contains(raw, `\`) {
		raw = strings.ReplaceAll(strings.ReplaceAll(raw, `\\/`, "/"), `\/`, "/")
		if plain, err := strconv.Unquote(`"` + raw + `"`); err == nil {
			raw = plain
		}
	}
	if strings.Contains(raw, ";") {
		raw = html.UnescapeString(raw)
	}
	for range 2 {
		if plain, err := url.PathUnescape(raw); err == nil {
			raw = plain
		}
	}
	return raw
}

// hideAll replaces what each sees in text by its stand-in, and learns it.
func (m *memory) hideAll(text string, each func(string, func(sighting))) string {
	var out strings.Builder
	done := 0
	each(text, func(s sighting) {
		out.WriteString(text[done:s.start])
		if needle.IsCut(text[s.end:]) {
			out.WriteString(Hidden) // the start of a value must not take the name of the whole
		} else {
			out.WriteString(m.standInFor(s.name, s.value))
		}
		done = s.end
	})
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// standInFor learns a credential, unless it is a nameless one that pages could
// hold as something else.
func (m *memory) standInFor(name, value string) string {
	if name == "" && !unmistakable(value) {
		return Hidden
	}
	return m.remember(name, value)
}
