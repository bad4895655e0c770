package redact

import (
	"regexp"
	"strings"
)

const (
	shortestRandom = 12
	// longestValue bounds what is taken for one credential.
	longestValue = 16 << 10
)

var (
	// notAToken matches a URL, a path, a date, a mail address, a template, code and a coin's address.
	notAToken = regexp.MustCompile(`^(\w+://|\.{0,2}/[a-z]+[/.]|\d{4}-\d\d-\d\d)|^[\w.+-]+@[a-z\d-]+(\.[a-z]+)+$|^(\$\{|\{\{|<)|^[\w.]+\(.*\)$` +
		`|^0x[\da-fA-F]{40}$`)
	// hexOrDigits matches hashes, UUIDs and long numbers.
	hexOrDigits = regexp.MustCompile(`[\da-fA-F]{12}`)
	longNumber  = regexp.MustCompile(`[a-zA-Z]\d{6}|\d{6}[a-zA-Z]`)
)

// followers has, for each letter, those that often come after it in a word.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeilorsuy", "acehiklortuy", "adegilmorsuvy", "abcdefgilmnopqrstuvwxy", "aefilortu",
	"aeghilnorsu", "aeiortuy", "abcdefgklmnoprstvxz", "aeosu", "aeinsy", "adefilostuy", "abeimopsuy",
	"acdefgiklnostuvy", "abcdfgijklmnoprstuvwxy", "aehiloprstu", "u", "acdegiklmnorstuvy", "acehiklmopstuwy",
	"acehilorstuwy", "abcdegilmnprst", "aeio", "aehinors", "aceipt", "aeimnops", "aeio",
}

// looksRandom reports whether value reads as made by a machine, and not as words.
func looksRandom(value string) bool {
	if len(value) < shortestRandom || len(value) > longestValue {
		return false
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return false
	}
	sample := value[:min(len(value), 200)]
	if notAToken.MatchString(sample) || holdsStandIn(value) {
		return false
	}
	return isAwkward(sample) || hexOrDigits.MatchString(sample) || longNumber.MatchString(sample)
}

// isAwkward is true if many neighbours in text are not such as words have: in the
// whole of it, or in one part, as after the prefix of tok_live_9f8g7h6j.
func isAwkward(text string) bool {
	const fewestInPart = 4
	pairs := 0
	awkward := 0
	parts := strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(byte(r)) })
	for _, part := range parts {
		n := awkwardPairs(part)
		if n >= fewestInPart && n*3 >= len(part) {
			return true
		}
		pairs += len(part) - 1
		awkward += n
	}
	return awkward >= 3 && awkward*4 >= pairs && !isSlug(parts)
}

// isSlug is true of words and abbreviations such as SKU-2024-XL-BLK. A key that is
// written in groups has them of one length, or has several that cannot be read.
func isSlug(parts []string) bool {
	lengths := map[int]bool{}
	unreadable := 0
	for _, part := range parts {
		if part[1:] != strings.ToLower(part[1:]) && part != strings.ToUpper(part) {
			return false
		}
		lengths[len(part)] = true
		if len(part) >= 4 && awkwardPairs(part) >= 2 {
			unreadable++
		}
	}
	return len(parts) >= 3 && len(lengths) > 1 && unreadable < 2
}

func awkwardPairs(part string) (n int) {
	for i := 1; i < len(part); i++ {
		before := part[i-1]
		c := part[i]
		switch {
		case isDigit(before) && isDigit(c), startsCamelWord(part[i:]):
		case isDigit(before) || isDigit(c), isLower(before) && isUpper(c):
			n++
		case strings.IndexByte(followers[lower(before)-'a'], lower(c)) < 0:
			n++
		}
	}
	return n
}

// startsCamelWord is true of a capital with two small letters after it.
func startsCamelWord(text string) bool {
	return len(text) >= 3 && isUpper(text[0]) && isLower(text[1]) && isLower(text[2])
}

var (
	// notAPassword matches a switch, a count, a mask, words about passwords, and a message.
	notAPassword = regexp.MustCompile(`^(true|false|null|undefined|\d{1,3}|[*•]+|Password)$` +
		`|^[\pL ,.:!?']*([Pp]assword[ .:!?]| [Pp]assword$)[\pL ,.:!?'\d]*$|^\p{Lu}\p{Ll}*( [\pL\d,']+){2,}\.$`)
	digitsOnly = regexp.MustCompile(`^\d[\d -]{2,}$`)
)

// isCredential decides by name and shape together.
func isCredential(c class, value string) bool {
	if value == "" || holdsStandIn(value) {
		return false
	}
	switch c {
	case token:
		return looksRandom(value)
	case password:
		return !notAPassword.MatchString(value)
	case number:
		return digitsOnly.MatchString(value) || looksRandom(value)
	}
	return false
}

// unmistakable is true of a password that no page is likely to hold as anything else.
func unmistakable(value string) bool {
	const digits = "0123456789"
	mixed := strings.ContainsAny(value, digits) && strings.Trim(value, digits) != ""
	return mixed && !strings.Contains(value, " ") || looksRandom(value)
}
