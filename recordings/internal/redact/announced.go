package redact

import (
	"regexp"
	"strings"
)

// A page that has just made a token shows it by itself, under no name, after a
// notice such as "Copy your new token now. It will not be shown again."

const (
	// longestNotice is how far before its last word a notice may name what it is about.
	longestNotice = 240
	// farthestAnnounced is how far after the notice the value may end, markup included.
	farthestAnnounced = 800
)

var (
	noticeEndings = []string{" again", " once"}
	noticeEnd     = regexp.MustCompile(`(?i)\b(?:shown?|displayed|visible|see|view|access|retrieve)(?: (?:it|this|them|only)\b[\w ]{0,16})? (?:again|once)$`)
	noticeSubject = regexp.MustCompile(`(?i)\b(?:token|key|secret|password)s?\b`)
	// loneValue is a word that is all of an element, a line, a field or a quotation.
	loneValue = regexp.MustCompile(`(?:>|\n|\\n|(?:\s|value=)\\*")\s*([\w.+/~-]{20,}=*)[ \t\r]*(?:<|\n|\\|"|$)`)
)

// eachAnnounced calls see with the first random value after each such notice, in order.
func eachAnnounced(text, ending string, see func(sighting)) {
	for at := 0; ; {
		i := strings.Index(text[at:], ending)
		if i < 0 {
			return
		}
		at += i + len(ending)
		notice := text[max(0, at-longestNotice):at]
		if !noticeEnd.MatchString(notice) || !noticeSubject.MatchString(notice) {
			continue
		}
		s, found := loneValueFrom(text, at)
		if found {
			see(s)
			at = s.end
		}
	}
}

func loneValueFrom(text string, from int) (sighting, bool) {
	window := text[from:min(len(text), from+farthestAnnounced)]
	for _, m := range loneValue.FindAllStringSubmatchIndex(window, -1) {
		s := sighting{start: from + m[2], end: from + m[3], name: "TOKEN", value: window[m[2]:m[3]]}
		isCut := m[3] == len(window) && s.end < len(text)
		// If this one has been hidden already, what comes after it is something else.
		if isCut || holdsStandIn(window[:m[2]]) {
			break
		}
		if looksRandom(s.value) {
			return s, true
		}
	}
	return sighting{}, false
}
