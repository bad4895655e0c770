package panes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Status is a call's state in one character, which does not rely on its colour.
func Status(r *fold.Row) draw.Span {
	switch {
	case r.Hold != nil:
		return (draw.Warn | draw.Bold).S("◆")
	case r.Running():
		return draw.Accent.S("●")
	case r.Reply == nil:
		return draw.Dim.S("?")
	case r.Reply.Code == "held":
		return draw.Dim.S("◇")
	case r.Failed():
		return (draw.Bad | draw.Bold).S("✗")
	case r.Problem():
		return (draw.Bad | draw.Bold).S("!")
	}
	return draw.Good.S("✓")
}

func noticeMark(r *fold.Row) (string, draw.Ink) {
	switch r.Notice.Level {
	case "join":
		return "→", draw.AgentInk(r.Agent.Number)
	case "end":
		return "←", draw.Dim
	case "error":
		return "✗", draw.Bad
	case "warning":
		return "!", draw.Warn
	case "human":
		return "»", draw.Human
	}
	return "·", draw.Dim
}

// Subject is what a call hit, or was aimed at.
func Subject(r *fold.Row) string {
	if r.Reply != nil && r.Reply.Subject != "" {
		return r.Reply.Subject
	}
	if r.Target != nil && len(r.Target.Elements) > 0 {
		var names []string
		for _, e := range r.Target.Elements {
			names = append(names, element(e))
		}
		return strings.Join(names, ", ")
	}
	var args map[string]any
	_ = json.Unmarshal(r.Args(), &args) // a rejected call may have anything here
	if steps, ok := args["steps"].([]any); ok {
		return draw.Count(len(steps), "step")
	}
	for _, name := range []string{"target", "url", "key", "question", "prompt", "expression", "query", "text", "action", "filter"} {
		if s, _ := args[name].(string); s != "" && s != recordings.Withheld {
			return draw.Address(s)
		}
	}
	return ""
}

func element(e recordings.Element) string {
	if e.Name == "" {
		return e.Role
	}
	return e.Role + ` "` + e.Name + `"`
}

// trouble is what went wrong in a call, and what the human had to do with it.
func trouble(r *fold.Row) draw.Line {
	var parts []draw.Line
	add := func(ink draw.Ink, text string) { parts = append(parts, draw.Line{ink.S(text)}) }
	if r.Hold != nil {
		add(draw.Warn, waitsFor(r.Hold.Kind))
	} else if n := len(r.Decisions); n > 0 && r.Decisions[n-1].Verdict != "resumed" {
		if d := r.Decisions[n-1]; d.Text == Subject(r) {
			add(draw.Human, verdict(&recordings.Decision{Verdict: d.Verdict}))
		} else {
			add(draw.Human, verdict(d))
		}
	}
	if r.Failed() && (r.Reply.Code != "denied" || len(parts) == 0) {
		first, _, _ := strings.Cut(r.Reply.Text, "\n")
		add(draw.Bad, cmp.Or(first, r.Reply.Code))
	}
	var effects recordings.Effects
	if r.Reply != nil && len(r.Steps) == 0 {
		effects = r.Reply.Effects
	}
	bad := slices.DeleteFunc(slices.Clone(effects.Requests), func(x recordings.Exchange) bool { return !fold.Bad(x) })
	if len(bad) == 0 && r.Failures > 0 {
		if i := slices.IndexFunc(r.Requests, func(q *fold.Request) bool { return fold.Bad(q.Exchange) }); i >= 0 {
			bad = append(bad, r.Requests[i].Exchange)
		}
	}
	if len(bad) > 0 && !r.Failed() {
		page, _ := r.Place()
		add(draw.Bad, exchange(bad[0], page))
		if more := max(len(bad), r.Failures) - 1; more > 0 {
			add(draw.Bad, fmt.Sprintf("%d more failed", more))
		}
	}
	if n := max(r.Errors, len(effects.Errors)); n > 0 {
		add(draw.Bad, draw.Count(n, "error"))
	}
	if r.Cortex != nil && r.Cortex.Friction != "" {
		parts = slices.Insert(parts, 0, draw.Line{draw.Warn.S("friction: " + r.Cortex.Friction)})
	}
	if len(effects.Alerts) > 0 {
		ink := draw.Info
		if r.Problem() {
			ink = draw.Warn
		}
		add(ink, `"`+effects.Alerts[0]+`"`)
	}
	return draw.Join(draw.Faint.S(" · "), parts...)
}

// effect is what a call did when nothing went wrong.
func effect(r *fold.Row) draw.Line {
	switch {
	case r.Reply == nil || len(r.Steps) > 0:
		return nil
	case len(r.Downloads) > 0:
		return draw.Line{draw.Info.S("↓ " + r.Downloads[0].Name)}
	case r.Reply.Effects.Navigated && r.Invocation.Tool != "navigate":
		return draw.Line{draw.Info.S("→ " + draw.Path(r.Reply.URL, r.Reply.URL))}
	}
	return tally(r.Reply.Effects.Changes).In(draw.Dim)
}

func exchange(x recordings.Exchange, page string) string {
	q := fold.Request{Request: &recordings.Request{Exchange: x}}
	return x.Method + " " + draw.Path(x.URL, page) + " " + q.Outcome()
}

func verdict(d *recordings.Decision) string {
	text := d.Verdict
	if text == "always" {
		text = "always approved"
	}
	if d.Text != "" {
		text += ": " + d.Text
	}
	return text
}

func waitsFor(kind recordings.HoldKind) string {
	switch kind {
	case recordings.HoldPaused:
		return "paused"
	case recordings.HoldPick:
		return "waiting for your pick"
	case recordings.HoldQuestion:
		return "waiting for your answer"
	case recordings.HoldTakeover:
		return "waiting for you to take over"
	}
	return "waiting for approval"
}
