package needle

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// match returns the length of the longest spelling of value that text starts
// with, or 0. The start of value counts too, if an ellipsis shows that the rest
// was cut off.
func match(text, value string) int {
	at := 0
	for at < len(value) && at < len(text) && text[at] == value[at] && !isEscape[text[at]] {
		at++
	}
	for at > 0 && at < len(value) && !utf8.RuneStart(value[at]) {
		at--
	}
	// "%25" is one character or three, so every reading is followed at once.
	var first, second [8]int
	ends := append(first[:0], at)
	next := second[:0]
	for at < len(value) {
		r, size := utf8.DecodeRuneInString(value[at:])
		char := value[at : at+size]
		for _, end := range ends {
			rest := text[end:]
			if strings.HasPrefix(rest, char) && !slices.Contains(next, end+size) {
				next = append(next, end+size)
			}
			for _, n := range escaped(rest, r, char) {
				if n > 0 && !slices.Contains(next, end+n) {
					next = append(next, end+n)
				}
			}
		}
		if len(next) == 0 {
			if end := slices.Max(ends); at >= Shortest && IsCut(text[end:]) {
				return end
			}
			return 0
		}
		ends, next = next, ends[:0]
		at += size
	}
	return slices.Max(ends)
}

// IsCut reports whether rest starts with the mark that shortening leaves.
func IsCut(rest string) bool {
	return strings.HasPrefix(strings.TrimPrefix(rest, "\n"), "…")
}

// reading is what an escape sequence of some size may stand for.
type reading struct {
	text string
	size int
}

// readings returns what the escape at the start of text may stand for, if it was
// escaped once and if twice. It may offer too much, as match has the last word.
func readings(text string) (once, twice reading) {
	switch text[0] {
	case '+':
		once = reading{text: " ", size: 1}
	case '%':
		once = percentReading(text, "%")
		twice = percentReading(text, "%25")
		if once.text == "+" {
			twice = reading{text: " ", size: once.size}
		}
	case '\\':
		once = backslashReading(text, `\`)
		twice = backslashReading(text, `\\`)
	case '&':
		end := strings.IndexByte(text[:min(len(text), longestEntity)], ';')
		if end > 0 {
			once = reading{text: html.UnescapeString(text[:end+1]), size: end + 1}
		}
	}
	return once, twice
}

const (
	longestEntity = 12
	// escapable are the characters that a backslash and one of escapeLetters spell.
	escapable     = "\"\\/'\n\r\t\b\f"
	escapeLetters = `"\/'nrtbf`
)

func percentReading(text, lead string) reading {
	b, size := hexAt(text, lead, 2)
	if size == 0 {
		return reading{}
	}
	return reading{text: string([]byte{byte(b)}), size: size}
}

func backslashReading(text, lead string) reading {
	rest, ok := strings.CutPrefix(text, lead)
	if !ok || rest == "" {
		return reading{}
	}
	size := len(lead) + 1
	if len(lead) == 2 && len(rest) > 1 && rest[0] == '\\' {
		rest = rest[1:]
		size++
	}
	if i := strings.IndexByte(escapeLetters, rest[0]); i >= 0 {
		return reading{text: escapable[i : i+1], size: size}
	}
	r, size := hexAt(text, lead+"u", 4)
	if utf16.IsSurrogate(r) {
		low, more := hexAt(text[size:], lead+"u", 4)
		r = utf16.DecodeRune(r, low)
		size += more
	}
	return reading{text: string(r), size: size}
}

// escaped returns the lengths of r's escaped and twice escaped forms at the
// start of text, each 0 if it is not there.
func escaped(text string, r rune, char string) [2]int {
	if text == "" {
		return [2]int{}
	}
	switch text[0] {
	case '+':
		if r == ' ' {
			return [2]int{1}
		}
	case '%':
		if r == ' ' && strings.HasPrefix(text, "%2B") {
			return [2]int{3}
		}
		return [2]int{percent(text, char, "%"), percent(text, char, "%25")}
	case '\\':
		return [2]int{backslash(text, r, `\`), backslash(text, r, `\\`)}
	case '&':
		if end := strings.IndexByte(text[:min(len(text), longestEntity)], ';'); end > 0 && html.UnescapeString(text[:end+1]) == char {
			return [2]int{end + 1}
		}
	}
	return [2]int{}
}

func percent(text, char, lead string) int {
	at := 0
	for i := range len(char) {
		n := hexAfter(text[at:], lead, 2, rune(char[i]))
		if n == 0 {
			return 0
		}
		at += n
	}
	return at
}

func backslash(text string, r rune, lead string) int {
	rest, ok := strings.CutPrefix(text, lead)
	if !ok || rest == "" {
		return 0
	}
	if i := strings.IndexRune(escapable, r); i >= 0 {
		short := escapeLetters[i]
		if len(lead) == 2 && len(rest) > 1 && rest[0] == '\\' && rest[1] == short {
			return 4
		}
		if rest[0] == short {
			return len(lead) + 1
		}
	}
	if rest[0] != 'u' {
		return 0
	}
	at := 0
	for _, unit := range utf16.AppendRune(nil, r) {
		n := hexAfter(text[at:], lead+"u", 4, rune(unit))
		if n == 0 {
			return 0
		}
		at += n
	}
	return at
}

// hexAfter returns the length of lead and want in hex at the start of text, or 0.
func hexAfter(text, lead string, digits int, want rune) int {
	got, size := hexAt(text, lead, digits)
	if got != want {
		return 0
	}
	return size
}

// hexAt reads lead and a number in hex at the start of text. size is 0 if they
// are not there.
func hexAt(text, lead string, digits int) (number rune, size int) {
	size = len(lead) + digits
	if len(text) < size || !strings.HasPrefix(text, lead) {
		return 0, 0
	}
	n, err := strconv.ParseUint(text[len(lead):size], 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(n), size
}
