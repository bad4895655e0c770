// Package loose reduces URLs and messages to what should be the same in two
// runs of the same steps: no ids, times, refs or choice of server.
package loose

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

// Any stands for a part that may differ.
const Any = "*"

var (
	// position is where an error was thrown, which changes with every build.
	position = regexp.MustCompile(`\s*\([^()\s]*:\d+(:\d+)?( in [^()\s]+)?\)$`)
	address  = regexp.MustCompile(`https?://[^\s"'<>()]+`)
	volatile = regexp.MustCompile(`\[e\d+\]|#\d+|\b\d{4,}\b`)
	// numbered is a fragment such as comment-12.
	numbered = regexp.MustCompile(`([-_])\d+$`)
	namedID  = regexp.MustCompile(`(?i)\b(id|order|item|no\.|number|ticket|invoice|request|user)(:? |=)\d+\b`)
	word     = regexp.MustCompile(`\w{6,}`)
	number   = regexp.MustCompile(`^\d+$`)
	digits   = regexp.MustCompile(`\d+`)
)

// Text masks the ids, times and refs in a message. Small numbers stay, as they
// are counts and statuses more often than not.
func Text(text, home string) string {
	text, _, _ = strings.Cut(text, "\n    at ")
	text = position.ReplaceAllString(strings.TrimSpace(text), "")
	text = address.ReplaceAllStringFunc(text, func(u string) string { return URL(u, home) })
	text = namedID.ReplaceAllString(text, "$1$2"+Any)
	return strings.Join(strings.Fields(mask(text)), " ")
}

func mask(text string) string {
	// Two runs number their secrets differently.
	text = redact.StandIn.ReplaceAllString(text, Any)
	text = maskTimes(uuid.ReplaceAllString(text, Any))
	return word.ReplaceAllStringFunc(volatile.ReplaceAllString(text, Any), func(w string) string {
		if runs := digits.FindAllString(w, -1); len(runs) >= 2 || len(runs) == 1 && (len(runs[0]) >= 4 || len(w) >= 16) {
			return Any
		}
		return w
	})
}

// Origin returns the scheme and host of a web address, or "".
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// Short drops the origin from an address on the home origin.
func Short(address, home string) string {
	if rest, ok := strings.CutPrefix(address, home); ok && home != "" && Origin(address) == home {
		return "/" + strings.TrimPrefix(rest, "/")
	}
	return address
}

// Path masks the segments of a path that look like ids.
func Path(path string) string {
	segments := strings.Split(path, "/")
	for i, s := range segments {
		segments[i] = mask(s)
		if number.MatchString(s) {
			segments[i] = Any
		}
	}
	return strings.Join(segments, "/")
}

// parameter masks an id, and whatever has a telling name: older recordings hid
// that even where it was an ordinary word.
func parameter(key, value string) string {
	value = Path(value)
	if strings.Contains(value, Any) || value != "" && redact.Telling(key) {
		return Any
	}
	return value
}

// URL is Short with its ids masked and its parameters sorted.
func URL(address, home string) string {
	if strings.HasPrefix(address, "blob:") {
		return "blob:"
	}
	origin := Origin(address)
	rest, fragment, _ := strings.Cut(strings.TrimPrefix(address, origin), "#")
	path, query, _ := strings.Cut(rest, "?")
	if origin != "" && path == "" {
		path = "/"
	}
	if origin == home {
		origin = ""
	}
	out := origin + Path(path)
	if query != "" {
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			key, value, _ := strings.Cut(pair, "=")
			if plain, err := url.QueryUnescape(value); err == nil {
				value = plain
			}
			if Origin(value) != "" {
				value = URL(value, home)
			} else {
				value = parameter(key, value)
			}
			pairs[i] = mask(key) + "=" + value
		}
		slices.Sort(pairs)
		out += "?" + strings.Join(pairs, "&")
	}
	if fragment != "" {
		out += "#" + numbered.ReplaceAllString(Path(fragment), "${1}"+Any)
	}
	return out
}
