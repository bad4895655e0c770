package engine

import (
	"context"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

// repeatsToSuggest is how many calls in a row give an argument before it is
// suggested as a default.
const repeatsToSuggest = 4

// tips keeps an agent from being given the same tip twice.
type tips struct {
	mu     sync.Mutex
	given  map[string]bool
	habits map[string]habit
}

// habit is the value that an argument has had in the last few calls.
type habit struct {
	value any
	calls int
}

// FirstTime is true the first time it is asked about a topic, for tips that are given once.
func (t *tips) FirstTime(topic string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := !t.given[topic]
	t.given[topic] = true
	return first
}

// repeats counts a call, and reports whether it has just made a habit of an argument.
func (t *tips) repeats(arg string, value any, given bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !given {
		delete(t.habits, arg)
		return false
	}
	h := t.habits[arg]
	if value != h.value {
		h = habit{value: value}
	}
	h.calls++
	t.habits[arg] = h
	return h.calls == repeatsToSuggest
}

// applySettings is the last stage before an agent's tool runs.
func applySettings(c *Call) error {
	if c.Tab == nil || c.Human {
		return nil
	}
	if c.Parent == nil && c.Agent.Grants.Tools != "core" {
		args := commonOf(c.Args)
		suggestDefault(c, reply.Habit{Arg: "tab", Value: c.Tab.ID}, args.Tab != "" && c.Agent.Current() != c.Tab)
		suggestDefault(c, reply.Habit{Arg: "timeout", Value: args.Timeout}, args.Timeout != 0)
	}
	if c.Agent.Settings().Focus == "keep" && c.intent().acts() {
		return c.Tab.Activate(c.ctx)
	}
	return nil
}

func suggestDefault(c *Call, h reply.Habit, given bool) {
	if c.Agent.repeats(h.Arg, h.Value, given) && c.Agent.FirstTime("default "+h.Arg) {
		c.note(h)
	}
}

// retryInFront is the last resort for input that did not reach a tab behind the
// user's: it tries again with the tab in front, and gives the front back.
func retryInFront(ctx context.Context, c *Call, failure error, again func() error) error {
	browser := c.Tab.Browser()
	if !browser.IsUsers() || c.Agent.Settings().Focus == "never" {
		return failure
	}
	front := browser.FocusedTab(ctx)
	if front == nil || front == c.Tab.Tab || c.Tab.Activate(ctx) != nil {
		return failure
	}
	c.note(reply.TabRaised{})
	err := again()
	_ = front.Activate(context.WithoutCancel(ctx)) // the user may have closed it meanwhile
	return err
}
