package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// In a pattern, * stands for any text within one line, and \* for a star.

// Literal returns the pattern that matches only this text.
func Literal(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

var patternPart = regexp.MustCompile(`\\\*|\*|[\s\pZ]+|(?s:.)`)

func expression(pattern string) string {
	return patternPart.ReplaceAllStringFunc(strings.TrimSpace(pattern), func(part string) string {
		switch {
		case part == "*":
			return `[^\n]*`
		case part == `\*`:
			return part
		case strings.TrimSpace(part) == "":
			return `[\s\pZ]+`
		}
		return regexp.QuoteMeta(strings.ToValidUTF8(part, "\ufffd"))
	})
}

// compiled keeps the latest expressions, as a step tests the same ones many times a second.
var compiled = struct {
	sync.Mutex
	byText map[string]*regexp.Regexp
}{byText: map[string]*regexp.Regexp{}}

func compile(text string) *regexp.Regexp {
	const most = 256
	compiled.Lock()
	defer compiled.Unlock()
	if compiled.byText[text] == nil {
		if len(compiled.byText) == most {
			clear(compiled.byText)
		}
		compiled.byText[text] = regexp.MustCompile(text)
	}
	return compiled.byText[text]
}

// Matches reports whether a pattern matches all of a text.
func Matches(pattern, text string) bool {
	return compile(`^` + expression(pattern) + `$`).MatchString(tidy(text))
}

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

// unspaced are the scripts that put no space between words.
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}`

var unspacedLetter = regexp.MustCompile(`[` + unspaced + `]`)

// A number also ends at neither its sign nor its separators: 500 is not in -500, 1,500 or 500.25.
const (
	wordStart   = `(?:^|[^\pL\pN]|[` + unspaced + `])`
	wordEnd     = `(?:$|[^\pL\pN]|[` + unspaced + `])`
	numberStart = `(?:^|[^\pL\pN.,\-−]|(?:^|\D)[.,]|[\pL\pN]-|[` + unspaced + `])`
	numberEnd   = `(?:$|[^\pL\pN.,]|[.,](?:$|\D)|[` + unspaced + `])`
)

// wordsOf compiles a pattern that matches whole words only, as its first group.
func wordsOf(pattern string) *regexp.Regexp {
	pattern = strings.TrimSpace(pattern)
	first, _ := utf8.DecodeRuneInString(pattern)
	last, _ := utf8.DecodeLastRuneInString(pattern)
	return compile(edge(first, wordStart, numberStart) + "(" + expression(pattern) + ")" + edge(last, wordEnd, numberEnd))
}

func edge(r rune, ofWord, ofNumber string) string {
	switch {
	case unicode.IsDigit(r):
		return ofNumber
	case unicode.IsLetter(r) && !unspacedLetter.MatchString(string(r)):
		return ofWord
	}
	return ""
}

// Contains reports whether a text has the pattern's words.
func Contains(pattern, text string) bool { return wordsOf(pattern).MatchString(text) }

// Vacuous is true of a pattern that says next to nothing, having no letter or digit.
func Vacuous(pattern string) bool {
	return !strings.ContainsFunc(pattern, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// address is a URL, or a pattern for one, in parts and with its escapes undone.
type address struct {
	path     string
	query    []string
	fragment string
}

func splitAddress(text, base string) address {
	rest, onBase := strings.CutPrefix(text, base)
	if onBase && base != "" && (rest == "" || strings.ContainsAny(rest[:1], "/?#")) {
		text = "/" + strings.TrimPrefix(rest, "/")
	}
	text, fragment, _ := strings.Cut(text, "#")
	path, query, _ := strings.Cut(text, "?")
	a := address{path: unescaped(path), fragment: unescaped(fragment)}
	for pair := range strings.SplitSeq(query, "&") {
		if pair != "" {
			a.query = append(a.query, unescaped(strings.ReplaceAll(pair, "+", " ")))
		}
	}
	return a
}

func unescaped(text string) string {
	plain, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return plain
}

// MatchesURL reports whether an address has the pattern's path, and those
// parameters and that fragment which the pattern names. Either may leave out base.
func MatchesURL(pattern, actual, base string) bool {
	want := splitAddress(pattern, base)
	got := splitAddress(actual, base)
	for _, pair := range want.query {
		if !slices.ContainsFunc(got.query, func(other string) bool { return Matches(pair, other) }) {
			return false
		}
	}
	return Matches(want.path, got.path) && (want.fragment == "" || Matches(want.fragment, got.fragment))
}

// RequestPattern is the value of a request expectation.
type RequestPattern struct {
	Method string
	URL    string
	// Status is three digits, a class such as 2xx, "failed", or empty for any success.
	Status string
}

var requestForm = regexp.MustCompile(`^([A-Za-z]+|\*)\s+((?:[/*$]|https?://).*?)(?:\s+([1-5](?:\d\d|xx)|failed))?$`)

// ParseRequest reads METHOD /path STATUS.
func ParseRequest(text string) (RequestPattern, error) {
	parts := requestForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return RequestPattern{}, fmt.Errorf("a request is written as in POST /api/orders 201, not %q", text)
	}
	return RequestPattern{Method: strings.ToUpper(parts[1]), URL: parts[2], Status: parts[3]}, nil
}

// Names reports whether a request is the one meant, whatever came of it.
func (p RequestPattern) Names(method, address, base string) bool {
	return Matches(p.Method, method) && MatchesURL(p.URL, address, base)
}

// Accepts reports whether a request that has ended did so as expected. Its status
// is zero if it got no answer.
func (p RequestPattern) Accepts(status int) bool {
	switch {
	case p.Status == "failed":
		return status == 0
	case p.Status == "":
		return status > 0 && status < 400
	case p.Status == "200" && status == 304: // what the browser has cached is left to chance
		return true
	}
	return strings.HasPrefix(strconv.Itoa(status), strings.TrimRight(p.Status, "x"))
}

func (p RequestPattern) String() string {
	return strings.TrimSpace(p.Method + " " + p.URL + " " + p.Status)
}

// Watched is true of a request whose failure fails the step that caused it: a
// document, fetch or XHR, or a script or stylesheet of the site's own.
func Watched(resourceType, address, base string) bool {
	switch resourceType {
	case "Document", "Fetch", "XHR":
		return true
	case "Script", "Stylesheet":
		return strings.HasPrefix(address, base+"/")
	}
	return false
}

// Ignore is patterns for what is not to be checked: console messages, and
// requests as METHOD /path.
type Ignore []string

// Message reports whether a pattern matches a console message, or its first line.
func (patterns Ignore) Message(text string) bool {
	headline, _, _ := strings.Cut(text, "\n")
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, headline) || Matches(pattern, text) })
}

// Request reports whether a pattern matches a request. One that names no origin holds for all.
func (patterns Ignore) Request(method, address string) bool {
	origin := ""
	u, err := url.Parse(address)
	if err == nil && u.Host != "" {
		origin = u.Scheme + "://" + u.Host
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		request, err := ParseRequest(pattern)
		if err != nil {
			return Matches(pattern, method+" "+strings.TrimPrefix(address, origin)) || MatchesURL(pattern, address, origin)
		}
		return request.Names(method, address, origin) || request.Names(method, address, "")
	})
}
