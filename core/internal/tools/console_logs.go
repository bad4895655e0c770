package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
)

const stackFrames = 3

type consoleArgs struct {
	engine.Shared `hide:"true"`
	Action        string `json:"action,omitempty" enum:"get,start,finish,wait"`
	Level         string `json:"level,omitempty" doc:"At least: debug, info, warning, error"`
	Listing
}

func (a *consoleArgs) Check() error {
	a.Level = strings.ToLower(a.Level)
	if !slices.Contains([]string{"", "all", "debug", "log", "info", "warn", "warning", "error"}, a.Level) {
		return invalid("level must be debug, info, warning or error.")
	}
	return a.check(a.Action)
}

func (a *consoleArgs) Intent() engine.Intent {
	return engine.Intent{Once: a.continues()}
}

func consoleLogs() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:        "console_logs",
		Doc:         "The tab's console messages and uncaught errors. start and finish bracket a capture; wait awaits the next match.",
		Scope:       engine.BesideTab,
		ReadOnly:    true,
		TakesCursor: true,
	}, func(ctx context.Context, c *engine.Call, a *consoleArgs) (engine.Result, error) {
		if a.Cursor != "" {
			return c.Resume(ctx, a.Cursor, 0)
		}
		if a.Action == "start" {
			return startCapture(c, "console")
		}
		f, err := a.filter(c, "console", a.Action)
		if err != nil {
			return engine.Result{}, err
		}
		f.Level = a.Level
		if a.Action == "wait" {
			return waitForMessage(ctx, c, f)
		}
		messages, totals := c.Tab.Monitor.Messages(f)
		entries, firstError := messageEntries(messages)
		return engine.Result{Text: latest(c, heading(len(messages), totals, "message", "error"), entries, firstError), Subject: a.Pattern, Data: messages}, nil
	})
}

func waitForMessage(ctx context.Context, c *engine.Call, f monitor.Filter) (engine.Result, error) {
	m, err := c.Tab.Monitor.WaitMessage(ctx, f)
	if err == nil {
		return engine.Result{Text: messageEntry(m, 1), Data: m}, nil
	}
	f.Since = monitor.Mark{}
	earlier := ""
	if all, _ := c.Tab.Monitor.Messages(f); len(all) > 0 {
		earlier = messageEntry(all[len(all)-1], 1)
	}
	return engine.Result{}, noMatch(c, err, "message", earlier)
}

// messageEntries folds repeats, and finds the first error.
func messageEntries(messages []monitor.Message) (entries []string, firstError int) {
	firstError = -1
	for len(messages) > 0 {
		m := messages[0]
		n := 1
		for n < len(messages) && messages[n] == m {
			n++
		}
		if firstError < 0 && m.Level == "error" {
			firstError = len(entries)
		}
		entries = append(entries, messageEntry(m, n))
		messages = messages[n:]
	}
	return entries, firstError
}

func messageEntry(m monitor.Message, times int) string {
	entry := m.Level + ": " + m.Headline(5000)
	if times > 1 {
		entry += fmt.Sprintf(" ×%d", times)
	}
	stack := m.Stack()
	for _, frame := range stack[:min(len(stack), stackFrames)] {
		entry += "\n  at " + ax.OneLine(frame, 200)
	}
	return entry
}
