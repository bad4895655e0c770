package panes

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// status is a call's state in one character, which does not rely on its colour.
func status(row *timeline.Row) draw.Span {
	switch {
	case row.Held != nil:
		return (draw.Warn | draw.Bold).Span("◆")
	case row.Running():
		return draw.Accent.Span("●")
	case row.Reply == nil:
		return draw.Dim.Span("?")
	case row.Reply.Code == "held":
		return draw.Dim.Span("◇")
	case row.Failed():
		return (draw.Bad | draw.Bold).Span("✗")
	case row.Problem():
		return (draw.Bad | draw.Bold).Span("!")
	}
	return draw.Good.Span("✓")
}

func noticeMark(row *timeline.Row) (string, draw.Ink) {
	switch row.Notice.Level {
	case "join":
		return "→", draw.AgentInk(row.Agent.Number)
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

func agentName(a *timeline.Agent) draw.Span { return draw.AgentInk(a.Number).Span(a.Name) }

// dotted joins the parts that are not empty with dots.
func dotted(parts ...draw.Line) draw.Line { return draw.Join(draw.Faint.Span(" · "), parts...) }

// subject is what a call hit, or was aimed at.
func subject(step *recordings.Step) string {
	if step.Reply != nil && step.Reply.Subject != "" {
		return step.Reply.Subject
	}
	if step.Target != nil && len(step.Target.Elements) > 0 {
		var labels []string
		for _, e := range step.Target.Elements {
			labels = append(labels, e.Role+quotedName(e))
		}
		return strings.Join(labels, ", ")
	}
	return cmp.Or(tellingArgument(step.Args), firstOperand(step.Intent()))
}

func quotedName(e recordings.Element) string {
	if e.Name == "" {
		return ""
	}
	return ` "` + e.Name + `"`
}

// tellingArgument goes by the usual names of arguments, which is all there is
// for a call that has only just come, or was refused.
func tellingArgument(raw json.RawMessage) string {
	var args map[string]any
	_ = json.Unmarshal(raw, &args) // a refused call may have anything here
	if steps, ok := args["steps"].([]any); ok {
		return draw.Count(len(steps), "step")
	}
	for _, name := range []string{"target", "url", "key", "question", "prompt", "expression", "query", "text", "action", "filter"} {
		value, _ := args[name].(string)
		if value != "" && value != recordings.Withheld {
			return draw.Address(value)
		}
	}
	return ""
}

func firstOperand(intent recordings.Intent) string {
	if len(intent.Operations) == 0 {
		return ""
	}
	first := intent.Operations[0]
	if first.Text == recordings.Withheld {
		return ""
	}
	return cmp.Or(draw.Address(first.URL), first.Text)
}

// trouble is what went wrong in a call, and what the human had to do with it.
func trouble(row *timeline.Row) draw.Line {
	var parts []draw.Line
	if row.Friction() != "" {
		parts = append(parts, draw.Warn.Line("friction: "+row.Friction()))
	}
	human := humanPart(row)
	parts = append(parts, human)
	if row.Failed() && (row.Reply.Code != "denied" || human == nil) {
		// The first line of a failed reply is its message.
		message, _, _ := strings.Cut(row.Reply.Text, "\n")
		parts = append(parts, draw.Bad.Line(cmp.Or(message, row.Reply.Code)))
	}
	const mostFindings = 4 // more would not fit
	for _, f := range row.Findings[:min(len(row.Findings), mostFindings)] {
		parts = append(parts, findingInBrief(row, f))
	}
	// A plan's alerts are shown on its steps.
	if row.Reply != nil && len(row.Steps) == 0 && len(row.Reply.Effects.Alerts) > 0 {
		ink := draw.Info
		if row.Problem() {
			ink = draw.Warn
		}
		parts = append(parts, ink.Line(`"`+row.Reply.Effects.Alerts[0]+`"`))
	}
	return dotted(parts...)
}

// findingInBrief is empty for what the row tells in other ways.
func findingInBrief(row *timeline.Row, f timeline.Finding) draw.Line {
	switch f.Kind {
	case recordings.ProblemCall:
		return nil
	case recordings.ProblemStuck:
		if row.Friction() != "" {
			return nil
		}
		return draw.Warn.Line(f.Occurrence.Text)
	case recordings.ProblemRequest:
		page, _ := row.Location()
		parts := []string{f.Request.Method, draw.Path(f.Request.URL, page), f.Request.Operation, f.Request.Result()}
		return draw.Bad.Line(strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	case recordings.ProblemConsole:
		headline, _, _ := strings.Cut(f.Console.Text, "\n")
		return draw.Bad.Line(headline)
	}
	return draw.Bad.Line(f.Occurrence.Text)
}

// surroundings are what tell a call's element from others like it, unless its subject does.
func surroundings(row *timeline.Row) draw.Line {
	element, _ := row.Element()
	// A step's name has the context only where that is part of what the element is.
	telling := element.Context != "" && strings.HasSuffix(row.Step.String(), element.Context)
	if !telling || strings.Contains(subject(row.Step), element.Context) {
		return nil
	}
	return draw.Text.Line("in " + element.Context)
}

// humanPart is what a call waits for, or what the human last decided about it.
func humanPart(row *timeline.Row) draw.Line {
	if row.Held != nil {
		return draw.Warn.Line(waitsFor(row.Held.Kind))
	}
	if len(row.Decisions) == 0 {
		return nil
	}
	last := row.Decisions[len(row.Decisions)-1]
	if last.Verdict == "resumed" {
		return nil
	}
	if last.Text == subject(row.Step) {
		last.Text = ""
	}
	return draw.Human.Line(verdict(last))
}

func failures(effects recordings.Effects) []recordings.Exchange {
	var failed []recordings.Exchange
	for _, x := range effects.Requests {
		if timeline.IsFailure(x) {
			failed = append(failed, x)
		}
	}
	return failed
}

// effect is what a call did when nothing went wrong.
func effect(row *timeline.Row) draw.Line {
	switch {
	case row.Reply == nil || len(row.Steps) > 0:
		return nil
	case len(row.Downloads) > 0:
		return draw.Info.Line("↓ " + row.Downloads[0].Name)
	case row.Reply.Effects.Navigated && !meantToNavigate(row):
		return draw.Info.Line("→ " + draw.Path(row.Reply.URL, row.Reply.URL))
	}
	onlySeen := func(c recordings.Change) bool { return !c.Cause.MayBe(row.Call) }
	return countChanges(slices.DeleteFunc(slices.Clone(row.Reply.Effects.Changes), onlySeen)).In(draw.Dim)
}

func meantToNavigate(row *timeline.Row) bool {
	return row.Intent().Does(recordings.DoNavigate, recordings.DoBack, recordings.DoForward, recordings.DoReload)
}

func verdict(d recordings.Decision) string {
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

// asOf says that a pane shows an earlier call's data, if it does.
func asOf(source, selected *timeline.Row) draw.Line {
	if selected.Owns(source) {
		return nil
	}
	return draw.Dim.Linef("as of call %d", source.N)
}
