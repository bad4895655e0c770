package monitor

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/sources"
)

// site is where in a session's scripts a message comes from.
type site struct {
	session string
	frames  []sources.Frame
}

// siteOf takes the frames that are in scripts of the page's.
func siteOf(session string, stack *runtime.StackTrace) site {
	s := site{session: session}
	if stack == nil {
		return s
	}
	for _, frame := range stack.CallFrames {
		if frame.URL == "" {
			continue
		}
		s.frames = append(s.frames, sources.Frame{
			URL:      frame.URL,
			Line:     int(frame.LineNumber) + 1,
			Column:   int(frame.ColumnNumber) + 1,
			Function: frame.FunctionName,
			Script:   string(frame.ScriptID),
		})
	}
	return s
}

// orAt gives a site without frames the place that Chrome names, counted from zero.
func (s site) orAt(url string, line, column int64) site {
	if len(s.frames) == 0 && url != "" {
		s.frames = []sources.Frame{{URL: url, Line: int(line) + 1, Column: int(column) + 1}}
	}
	return s
}

// placed returns the message in the terms of the project's files. It waits for a
// source map only while the message is new.
func (m *Message) placed() Message {
	traced := m.trace.Result()
	return Message{
		Level:      m.Level,
		Text:       traced.Text,
		Source:     traced.Source.FileAndLine(),
		Function:   traced.Source.Function,
		Cause:      m.Cause,
		ThirdParty: m.ThirdParty,
	}
}

// mayRuleOn reports whether a script's request for url could be stopped or answered.
func (f *TabFilter) mayRuleOn(url string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.answer != nil || slices.ContainsFunc(f.filtered, func(p Pattern) bool {
		return (p.Type == "" || p.Type == "XHR") && p.mayMatch(url)
	})
}

// mayMatch is true of every URL that the pattern matches, and of a few others.
func (p Pattern) mayMatch(url string) bool {
	pieces := strings.FieldsFunc(p.URL, func(r rune) bool { return r == '*' || r == '?' || r == '\\' })
	return !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(url, piece) })
}

// Origin tells where in the project an element comes from. It is redacted.
func (m *Monitor) Origin(ctx context.Context, node sources.Node, gatherer string) sources.Origin {
	origin := m.Scripts.Origin(ctx, node, gatherer)
	for _, component := range origin.Components {
		for i, prop := range component.Props {
			component.Props[i].Value = m.hub.redactProp(prop)
		}
	}
	return origin
}

// redactProp hides a value that its name gives away, as in a request's JSON.
func (h *Hub) redactProp(prop sources.Prop) any {
	named, _ := json.Marshal(map[string]any{prop.Name: prop.Value}) // it was read from JSON
	var redacted map[string]any
	_ = json.Unmarshal(h.redactor.Body("application/json", named), &redacted) // without it, the prop has no value
	return redacted[prop.Name]
}
