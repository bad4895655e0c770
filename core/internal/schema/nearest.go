package schema

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord bounds the work that a huge misspelling can cause.
const longestWord = 64

// Nearest returns the valid word that word most likely meant, or "" if valid is
// empty. A word that contains the other, as file_path does path, counts as close.
func Nearest(word string, valid []string) string {
	word = fold(word[:min(len(word), longestWord)])
	best := ""
	least := math.Inf(1)
	for _, v := range valid {
		folded := fold(v)
		d := float64(levenshtein.ComputeDistance(word, folded)) / float64(max(len(word), len(folded), 1))
		if min(len(word), len(folded)) >= 3 && (strings.Contains(word, folded) || strings.Contains(folded, word)) {
			d /= 2
		}
		if d < least {
			best = v
			least = d
		}
	}
	return best
}

// fold drops what tells maxChars, max-chars and max_chars apart.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(s))
}
