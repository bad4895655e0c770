package engine

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// The limits of a reply.
const (
	DefaultChars = 10_000
	MostChars    = 40_000
	defaultLines = 250
)

const (
	keptCursors = 16
	// longestKept is the most text that waits behind a cursor; more goes to a file.
	longestKept = 500_000
)

func limitsFor(maxChars int) ax.Budget {
	if maxChars == 0 {
		return ax.Budget{Chars: DefaultChars, Lines: defaultLines}
	}
	chars := min(maxChars, MostChars)
	if chars > DefaultChars {
		return ax.Budget{Chars: chars, Lines: chars / 10}
	}
	return ax.Budget{Chars: chars, Lines: defaultLines}
}

type continuation func(ctx context.Context, c *Call, maxChars int) (Result, error)

// cursors are the rest of an agent's last few replies that were cut.
type cursors struct {
	mu   sync.Mutex
	last int
	rest map[string]continuation
}

func (s *cursors) keep(rest continuation) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rest == nil {
		s.rest = map[string]continuation{}
	}
	s.last++
	delete(s.rest, "c"+strconv.Itoa(s.last-keptCursors))
	id := "c" + strconv.Itoa(s.last)
	s.rest[id] = rest
	return id
}

func (s *cursors) keepText(text string) string {
	return s.keep(func(_ context.Context, _ *Call, maxChars int) (Result, error) {
		return Result{Text: text, MaxChars: maxChars}, nil
	})
}

// Resume returns the next part of a reply that was cut.
func (c *Call) Resume(ctx context.Context, cursor string, maxChars int) (Result, error) {
	s := &c.Agent.cursors
	s.mu.Lock()
	rest := s.rest[strings.TrimSpace(cursor)]
	s.mu.Unlock()
	if rest == nil {
		return Result{}, fault.New(fault.InvalidArgs, "The cursor %s is unknown or too old. Repeat the call that gave it.", ax.Quote(ax.Clip(cursor, 40)))
	}
	return rest(ctx, c, maxChars)
}

// cut shortens text to a budget, and says how much is missing and where it is.
func (c *Call) cut(text string, limit ax.Budget) string {
	if utf8.RuneCountInString(text) <= limit.Chars && strings.Count(text, "\n") < limit.Lines {
		return text
	}
	where, room := "", footerRoom/2
	if len(text) > longestKept {
		path, err := c.save(text)
		if where = "all of it is in " + path; err != nil {
			where = "they could not be saved: " + ax.Plain(ax.Clip(err.Error(), 200))
		}
		room += len(where)
	}
	end, lines, chars := 0, 1, 0
	for i, r := range text {
		if end = i; chars >= limit.Chars-room {
			break
		}
		if chars++; r == '\n' {
			if lines++; lines >= limit.Lines {
				break
			}
		}
	}
	if line := strings.LastIndexByte(text[:end], '\n'); line > end*3/4 && text[end] != '\n' {
		end = line
	}
	rest := strings.TrimPrefix(text[end:], "\n")
	if where == "" {
		tool := "view_page"
		if c.Spec != nil && c.Spec.TakesCursor {
			tool = c.Tool
		}
		where = tool + " cursor=" + c.Agent.cursors.keepText(rest)
	}
	return fmt.Sprintf("%s\n… %d more characters: %s", text[:end], utf8.RuneCountInString(rest), where)
}

func (c *Call) save(text string) (string, error) {
	dir, err := c.engine.OutputDir()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "reply-*.txt")
	if err != nil {
		return "", err
	}
	if _, err := file.WriteString(text); err != nil {
		_ = file.Close() // err is the news
		return "", err
	}
	return file.Name(), file.Close()
}

// Later keeps the rest of a reply, and returns the cursor that Resume takes.
func (c *Call) Later(rest func(ctx context.Context, c *Call, maxChars int) (Result, error)) string {
	return c.Agent.cursors.keep(rest)
}
