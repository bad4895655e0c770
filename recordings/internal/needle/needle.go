// Package needle finds known values in text, however they were escaped on the
// way there. Encoders disagree on which characters they escape, so it matches
// a character at a time and accepts any spelling of each.
package needle

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Set replaces values with their stand-ins. It is immutable, and the nil Set is
// empty.
type Set struct {
	all     []needle
	byFirst [256][]needle
}

type needle struct{ text, with string }

// With returns a Set that also replaces value, and its base64 forms, by with.
func (s *Set) With(value, with string) *Set {
	next := &Set{}
	if s != nil {
		next.all = slices.Clone(s.all)
	}
	// A stand-in matches itself, so that replacing twice changes nothing.
	next.add(with, with)
	next.add(value, with)
	quoted, _ := json.Marshal(value) // a string always encodes
	for _, form := range []string{value, url.QueryEscape(value), string(quoted[1 : len(quoted)-1])} {
		for shift := range 3 {
			next.add(base64Core(base64.RawStdEncoding, form, shift), with)
			next.add(base64Core(base64.RawURLEncoding, form, shift), with)
		}
	}
	for _, n := range next.all {
		for b := range next.byFirst {
			if byte(b) == n.text[0] || escapes(byte(b)) {
				next.byFirst[b] = append(next.byFirst[b], n)
			}
		}
	}
	return next
}

func (s *Set) add(text, with string) {
	if text != "" && !slices.ContainsFunc(s.all, func(n needle) bool { return n.text == text }) {
		s.all = append(s.all, needle{text, with})
	}
}

// base64Core returns the characters that depend on value alone when it starts
// shift bytes into a group of three.
func base64Core(enc *base64.Encoding, value string, shift int) string {
	text := enc.EncodeToString(append(make([]byte, shift), value...))
	from, to := (shift*8+5)/6, (shift+len(value))*8/6
	return text[min(from, to):to]
}

// Replace returns text with the longest match at each place replaced.
func (s *Set) Replace(text string) string {
	if s == nil {
		return text
	}
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		size, with := 0, ""
		for _, n := range s.byFirst[text[i]] {
			if m := match(text[i:], n.text); m > size {
				size, with = m, n.with
			}
		}
		if size > 0 {
			out.WriteString(text[done:i])
			out.WriteString(with)
			done = i + size
			i = done - 1
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func escapes(b byte) bool { return b == '%' || b == '\\' || b == '&' || b == '+' }

// match returns the length of the longest spelling of value that text starts
// with, or 0.
func match(text, value string) int {
	at := 0
	for ; at < len(value) && at < len(text) && !escapes(text[at]); at++ {
		if text[at] != value[at] {
			return 0
		}
	}
	for at > 0 && at < len(value) && !utf8.RuneStart(value[at]) {
		at--
	}
	// "%25" is one character or three, so every reading is followed at once.
	var a, b [8]int
	ends, next := append(a[:0], at), b[:0]
	for value = value[at:]; value != ""; {
		r, size := utf8.DecodeRuneInString(value)
		for _, end := range ends {
			rest := text[end:]
			if strings.HasPrefix(rest, value[:size]) && !slices.Contains(next, end+size) {
				next = append(next, end+size)
			}
			for _, n := range escaped(rest, r, value[:size]) {
				if n > 0 && !slices.Contains(next, end+n) {
					next = append(next, end+n)
				}
			}
		}
		if len(next) == 0 {
			return 0
		}
		ends, next, value = next, ends[:0], value[size:]
	}
	return slices.Max(ends)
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
		if end := strings.IndexByte(text[:min(len(text), 12)], ';'); end > 0 && html.UnescapeString(text[:end+1]) == char {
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
	if i := strings.IndexRune("\"\\/'\n\r\t\b\f", r); i >= 0 {
		short := `"\/'nrtbf`[i]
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
	end := len(lead) + digits
	if len(text) < end || !strings.HasPrefix(text, lead) {
		return 0
	}
	if got, err := strconv.ParseUint(text[len(lead):end], 16, 16); err != nil || rune(got) != want {
		return 0
	}
	return end
}
