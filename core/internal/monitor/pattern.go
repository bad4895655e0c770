package monitor

import (
	"regexp"
	"strings"
)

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
		re, err := regexp.Compile("(?is)" + form)
		if err == nil {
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
