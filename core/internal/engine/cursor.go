package engine

import (
	"context"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const keptCursors = 16

// Continuation gives the next part of a reply that was cut.
type Continuation func(ctx context.Context, c *Call, maxChars int) (Result, error)

// cursors are the rest of an agent's last few replies that were cut.
type cursors struct {
	mu   sync.Mutex
	last int
	rest map[string]Continuation
}

func (s *cursors) keep(rest Continuation) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rest == nil {
		s.rest = map[string]Continuation{}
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

func (s *cursors) find(cursor string) (Continuation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rest := s.rest[strings.TrimSpace(cursor)]
	if rest == nil {
		return nil, fault.New(fault.InvalidArgs, "The cursor %s is unknown or too old. Repeat the call that gave it.", ax.Quote(ax.Clip(cursor, 40)))
	}
	return rest, nil
}

// Later keeps the rest of a reply, and returns the cursor that Resume takes.
func (c *Call) Later(rest Continuation) string { return c.Agent.cursors.keep(rest) }

// Resume returns the next part of a reply that was cut.
func (c *Call) Resume(ctx context.Context, cursor string, maxChars int) (Result, error) {
	rest, err := c.Agent.cursors.find(cursor)
	if err != nil {
		return Result{}, err
	}
	return rest(ctx, c, maxChars)
}

// overflow takes what does not fit in a call's reply.
type overflow struct{ call *Call }

func (o overflow) Keep(rest string) (tool, cursor string) {
	tool = "view_page"
	if spec := o.call.Spec; spec != nil && spec.TakesCursor {
		tool = spec.Name
	}
	return tool, o.call.Agent.cursors.keepText(rest)
}

func (o overflow) Save(whole string) (string, error) {
	dir, err := o.call.engine.OutputDir()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "reply-*.txt")
	if err != nil {
		return "", err
	}
	if _, err := file.WriteString(whole); err != nil {
		_ = file.Close() // err is the news
		return "", err
	}
	return file.Name(), file.Close()
}
