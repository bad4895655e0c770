package loose

import (
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

const (
	month   = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	weekday = `(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?,? `
	day     = `\d\d?(?:st|nd|rd|th)?\b`
	zone    = `(?: ?(?:z|utc|gmt)\b)?(?: ?[+-]\d\d:?\d\d\b)?`
	clock   = `\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap](?:\.m\.|m\b))?` + zone + `|\d\d?\s?[ap](?:\.m\.|m\b)`
	date    = `\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.]\d{4}\b|\d\d?/\d\d?/\d\d\b` +
		`|(?:` + weekday + `)?(?:` + month + ` ` + day + `|` + day + ` ` + month + `)(?:,? \d{4}\b)?`
	timeOfDay = `(?:(?:T|,? |,? at )(?:` + clock + `|noon\b|midnight\b))?`

	shortUnit = `(?:[nµm]s|s|secs?|(?:milli)?seconds?|mins?|minutes?)\b`
	anyUnit   = `(?:` + shortUnit + `|(?:[mhdwy]|hrs?|hours?|days?|wks?|weeks?|mos?|months?|yrs?|years?)\b)`
	amount    = `(?:\d+(?:\.\d+)? ?|(?:an?|one|a few|few) )`
	roughly   = `(?:(?:about|almost|over|less than|under) )?`
	span      = roughly + amount + anyUnit + `(?:,? ` + amount + anyUnit + `)*`
)

var (
	uuid = regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)
	// monthFirst goes before the others, which would take a number in front of it for the day.
	monthFirst = regexp.MustCompile(`(?i)\b(?:` + weekday + `)?` + month + ` ` + day + `,? \d{4}\b` + timeOfDay)
	// times are dates, times of day, ages and durations.
	times = regexp.MustCompile(`(?i)\b(?:(?:` + date + `)` + timeOfDay + `|` + clock +
		`|` + span + ` (?:ago|from now)\b|in ` + span +
		`|(?:\d+ ?[dhm] ?)*\d+(?:\.\d+)? ?` + shortUnit + `|(?:\d+[dh] ?)*\d\d?[hm]\b` +
		`|(?:just now|moments ago|seconds ago|yesterday|last (?:week|month|year))\b)`)
	// now is an age, unless the word before it makes it part of a sentence.
	now       = regexp.MustCompile(`(?i)(?:\b\w+ )?\bnow\b`)
	beforeNow = regexp.MustCompile(`(?i)^(buy|pay|shop|order|save|book|start|try|join|up|apply|send|run|sync|is|are|can|may|will|for|not|until) `)

	labelledID = regexp.MustCompile(`(?i)(\b(?:id|pid|no\.|ticket|invoice|request|reference)(?::? |=)|\border |#)(\d+)([.,]\d+)?\b`)
	token      = regexp.MustCompile(`[0-9A-Za-z]{7,}`)
	hex        = regexp.MustCompile(`^(?:[0-9a-f]+|[0-9A-F]+)$`)
	loopback   = regexp.MustCompile(`\b(?:https?://)?(?:localhost|127\.0\.0\.1):\d+`)
	masks      = regexp.MustCompile(`\*(?:[ ,]*\*)+`)
)

// Content masks what differs in a page's text between two runs that both went
// well: times, ages, durations, generated ids, secrets and the server's own
// address. Other numbers stay, however long, as they may be prices and totals.
func Content(text, home string) string {
	text = strings.Join(strings.Fields(text), " ")
	if home != "" {
		text = strings.ReplaceAll(text, home, Any)
	}
	text = loopback.ReplaceAllString(text, Any)
	text = redact.StandIn.ReplaceAllString(text, Any)
	text = maskTimes(uuid.ReplaceAllString(text, Any))
	text = labelledID.ReplaceAllStringFunc(text, maskLabelled)
	text = token.ReplaceAllStringFunc(text, func(word string) string {
		if generated(word) {
			return Any
		}
		return word
	})
	return masks.ReplaceAllString(text, Any)
}

// Shape is Content without its numbers, for telling whether two rows are the
// same one although their counts differ.
func Shape(text, home string) string {
	return masks.ReplaceAllString(counted.ReplaceAllString(Content(text, home), Any), Any)
}

var counted = regexp.MustCompile(`\d+(?:[.,]\d+)*`)

func maskTimes(text string) string {
	text = times.ReplaceAllString(monthFirst.ReplaceAllString(text, Any), Any)
	return now.ReplaceAllStringFunc(text, func(phrase string) string {
		if beforeNow.MatchString(phrase) {
			return phrase
		}
		return phrase[:len(phrase)-len("now")] + Any
	})
}

func maskLabelled(phrase string) string {
	parts := labelledID.FindStringSubmatch(phrase)
	if parts[3] != "" {
		return phrase // an amount
	}
	return parts[1] + Any
}

// generated is true of a hash, a timestamp and a random mix of letters and digits.
func generated(word string) bool {
	const timestamp = 10 // digits of the seconds since 1970
	runs := len(digits.FindAllString(word, -1))
	switch {
	case runs == 0:
		return false
	case number.MatchString(word):
		return len(word) >= timestamp
	case hex.MatchString(word):
		return true
	}
	return (runs >= 2 && len(word) >= 8) || len(word) >= 20
}

// Pattern is a regular expression for a masked text, in which anything takes
// the place of each mask.
func Pattern(masked, anything string) string {
	parts := strings.Split(masked, Any)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	return strings.Join(parts, anything)
}

var progress = regexp.MustCompile(`(?i)\bplease wait\b|^\w+ing\b.{0,40}\.\.\.$|^\w+ing(?: \w+){0,2} ?…$|^loading$`)

// Progress is true of a message that says only that something is under way.
// Whether it is seen at all depends on the speed of the machine.
func Progress(text string) bool { return progress.MatchString(strings.TrimSpace(text)) }
