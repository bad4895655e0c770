package fact

import "strings"

// OneLine makes a page's text safe to print on one line, and cuts it to a number of characters.
func OneLine(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(plain(text)), " "))
	if len(line) <= limit {
		return string(line)
	}
	return string(line[:limit-1]) + "…"
}

// Quote is OneLine in quotes.
func Quote(text string, limit int) string { return quote(OneLine(text, limit)) }
