package reply

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// The limits of a reply.
const (
	DefaultChars = 10_000
	MostChars    = 40_000
	defaultLines = 250
	// ShortView is the size of the view that a new page gets in place of a diff.
	ShortView = 2000
	// FooterRoom is kept free in a view for the line that says what was cut.
	FooterRoom = 140
)

// Limit is the size of a reply for which maxChars were asked. Zero is the default.
func Limit(maxChars int) ax.Budget {
	if maxChars == 0 {
		return ax.Budget{Chars: DefaultChars, Lines: defaultLines}
	}
	chars := min(maxChars, MostChars)
	if chars > DefaultChars {
		return ax.Budget{Chars: chars, Lines: chars / 10}
	}
	return ax.Budget{Chars: chars, Lines: defaultLines}
}

// Overflow takes what does not fit in a reply.
type Overflow interface {
	// Keep holds the rest of a text, and returns the tool and the cursor that go on with it.
	Keep(rest string) (tool, cursor string)
	// Save writes a text that is too long to hold to a file.
	Save(whole string) (path string, err error)
}

// longestKept is the most text that waits behind a cursor.
const longestKept = 500_000

// Join puts a tool's own text before the words for what the call caused, within
// a limit. What the call caused is worth more than the end of a long text.
func Join(own, caused string, limit ax.Budget, overflow Overflow) string {
	if caused != "" {
		caused = cut(caused, overflow, ax.Budget{
			Chars: max(limit.Chars, ShortView) - min(len(own), limit.Chars/2) - 1,
			Lines: limit.Lines - min(countLines(own), limit.Lines/2),
		})
		limit.Chars = max(limit.Chars-utf8.RuneCountInString(caused)-1, 200)
		limit.Lines -= countLines(caused)
	}
	return strings.Trim(cut(own, overflow, limit)+"\n"+caused, "\n")
}

func countLines(text string) int { return strings.Count(text, "\n") + 1 }

// cut shortens text to a limit, and says how much is missing and where it is.
func cut(text string, overflow Overflow, limit ax.Budget) string {
	if utf8.RuneCountInString(text) <= limit.Chars && countLines(text) <= limit.Lines {
		return text
	}
	var where string
	if len(text) > longestKept {
		where = saved(overflow.Save(text))
	}
	limit.Chars -= FooterRoom/2 + len(where)
	end := endWithin(text, limit)
	rest := strings.TrimPrefix(text[end:], "\n")
	if where == "" {
		tool, cursor := overflow.Keep(rest)
		where = tool + " cursor=" + cursor
	}
	return fmt.Sprintf("%s\n… %d more characters: %s", text[:end], utf8.RuneCountInString(rest), where)
}

func saved(path string, err error) string {
	if err != nil {
		return "they could not be saved: " + ax.Plain(ax.Clip(err.Error(), 200))
	}
	return "all of it is in " + path
}

// endWithin is where to cut a text: at the end of a line, if one is near the limit.
func endWithin(text string, limit ax.Budget) int {
	var end, chars int
	lines := 1
	for i, r := range text {
		end = i
		if r == '\n' {
			lines++
		}
		if chars >= limit.Chars || r == '\n' && lines >= limit.Lines {
			break
		}
		chars++
	}
	lineEnd := strings.LastIndexByte(text[:end], '\n')
	if lineEnd > end*3/4 && text[end] != '\n' {
		return lineEnd
	}
	return end
}
