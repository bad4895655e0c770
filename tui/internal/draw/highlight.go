package draw

import "strings"

// Highlight makes some words, which are in lower case, stand out wherever a span has them.
func (l Line) Highlight(words []string) Line {
	for _, word := range words {
		var marked Line
		for _, span := range l {
			marked = append(marked, span.splitAt(word)...)
		}
		l = marked
	}
	return l
}

func (s Span) splitAt(word string) Line {
	lower := strings.ToLower(s.text)
	// The lower case of a few letters has another length, and offsets would then be wrong.
	if word == "" || s.painted || len(lower) != len(s.text) || !strings.Contains(lower, word) {
		return Line{s}
	}
	var line Line
	rest := s.text
	for before := range strings.SplitSeq(lower, word) {
		line = append(line, s.ink.Span(rest[:len(before)]))
		rest = rest[len(before):]
		if rest != "" {
			line = append(line, (Warn | Badge).Span(rest[:len(word)]))
			rest = rest[len(word):]
		}
	}
	if line.Width() != s.width {
		return Line{s} // the word ends within a character that is made of several
	}
	return line
}
