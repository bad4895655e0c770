package ax

import (
	"fmt"
	"strings"
	"unicode"
)

// Quote puts page text in quotes so that it cannot end them or the line.
func Quote(text string) string {
	if strings.ContainsAny(text, "\"\\\n") {
		text = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`).Replace(text)
	}
	return `"` + Plain(text) + `"`
}

// Plain makes page text one line of valid UTF-8 with no control characters.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case Breaks(r):
			return ' '
		case Reorders(r):
			return -1
		}
		return r
	}, text)
}

// Breaks is true of control characters and line separators.
func Breaks(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }

// Reorders is true of the bidi embeddings, overrides and isolates, which can
// make the rest of a line read backwards.
func Reorders(r rune) bool {
	return (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
}

// Title is a page's title as it may begin a line: bare, unless it could pass
// for an error, a snapshot's line or a word from the human.
func Title(title string) string {
	title = strings.TrimSpace(Plain(Clip(title, 100)))
	if strings.ContainsAny(title, `:"[`) || strings.Contains(strings.ToLower(title), "the human") {
		return Quote(title)
	}
	return title
}

// Clip shortens text to at most limit characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count := 0
	cut := 0
	for i := range text {
		count++
		if count == limit {
			cut = i
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// OneLine is Plain and Clip for text whose spacing means nothing: it also makes
// one space of each run of them.
func OneLine(s string, limit int) string {
	s = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
	return Clip(s, limit)
}

// Count is a number with its noun: 1 step, 2 steps.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
