package draw

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Plain makes text safe to print on one row. Control characters become visible,
// and those that reorder text or that terminals measure differently are dropped.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f:
			return r
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector), isSkinTone(r):
			return -1
		}
		return r
	}, text)
}

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

// Duration is at most six columns: 84ms, 1.2s, 3m05s.
func Duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < 10*time.Second && d%time.Second != 0:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", int(d.Minutes()), int(d.Seconds())%60)
	}
	return fmt.Sprintf("%dh%02dm", int(d.Hours()), int(d.Minutes())%60)
}

// Short abbreviates a number: 310, 3.1k, 42k.
func Short(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 9950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}

// Bytes is a size: 41 B, 3.1 kB.
func Bytes(n int64) string {
	s := Short(int(n))
	digits := strings.TrimRight(s, "kM")
	return digits + " " + s[len(digits):] + "B"
}

// Count is a number with its noun: 1 call, 2 calls.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Address is a URL without http:// or https://.
func Address(url string) string {
	return strings.TrimPrefix(strings.TrimPrefix(url, "http://"), "https://")
}

// Path is a URL without its origin, if it has the same one as page.
func Path(url, page string) string {
	host, path, _ := strings.Cut(Address(url), "/")
	pageHost, _, _ := strings.Cut(Address(page), "/")
	if host == pageHost && url != Address(url) {
		return "/" + path
	}
	return Address(url)
}
