package secrets

import (
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
)

var (
	asksForPassword = regexp.MustCompile(`(?i:\bpass(word|phrase|code)\b)|\bPIN\b`)
	// A bare "token" or "key" is as often a coin or a name in a table, so it needs a word before it.
	asksForKey  = regexp.MustCompile(`(?i)\b((api|access|secret|private) key|(api|access|auth|bearer) token|(client|api|app|webhook) secret)\b`)
	asksForName = regexp.MustCompile(`(?i)\b((re)?name|label|title|description|hint)\b`)
)

// AskedFor is the kind of secret that a prompt's message asks for, or "".
func AskedFor(message string) string {
	switch {
	case asksForName.MatchString(message):
		return ""
	case asksForPassword.MatchString(message):
		return "password"
	}
	return strings.ReplaceAll(strings.ToLower(asksForKey.FindString(message)), " ", "_")
}

// ShownAnswer is the answer to a prompt as it may be logged. If it is a secret, the redactor learns it.
func ShownAnswer(redactor *recordings.Redactor, message, answer string) string {
	kind := AskedFor(message)
	if kind == "" || answer == "" {
		return answer
	}
	return redactor.LearnAs(kind, answer)
}
