package panes

import (
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// replyRows prints a reply, and changes none of its characters. Nothing is
// learnt from the text. A line gets a colour if it quotes one of the step's
// facts, or has the two forms that every reply keeps: [eN] role "name", and the
// word that starts a diff's line.
func replyRows(step *recordings.Step, width int) []draw.Line {
	reply := step.Reply
	var rows []draw.Line
	for i, text := range strings.Split(strings.TrimRight(reply.Text, "\n"), "\n") {
		var line draw.Line
		switch {
		case i == 0 && timeline.IsError(reply), quotesBadEffect(text, reply.Effects):
			line = draw.Bad.Line(text)
		case quotesCortex(text, step.Cortex):
			line = draw.Human.Line(text)
		default:
			line = highlight(text)
		}
		rows = append(rows, line.Wrap(width, 2)...)
	}
	return rows
}

func quotesBadEffect(line string, effects recordings.Effects) bool {
	// A reply may shorten a message, but not to less than this.
	const quotedBytes = 40
	for _, x := range failures(effects) {
		if strings.HasPrefix(line, x.Method+" ") && strings.Contains(line, timeline.Status(x)) {
			return true
		}
	}
	for _, message := range effects.Errors {
		start, _, _ := strings.Cut(message[:min(len(message), quotedBytes)], "\n")
		if start != "" && strings.Contains(line, start) {
			return true
		}
	}
	return false
}

func quotesCortex(line string, c *recordings.Cortex) bool {
	switch {
	case c == nil:
		return false
	case c.Advice != "" && strings.Contains(line, c.Advice):
		return true
	case c.PageType == "" || len(c.Predictions) == 0:
		return false
	}
	return strings.Contains(line, c.PageType) && strings.Contains(line, c.Predictions[0].Tool)
}

// control matches [eN] role "name".
var control = regexp.MustCompile(`(\[e\d+\])( ?[^\s"]*)((?: "(?:[^"\\]|\\.)*"?)?)`)

func highlight(text string) draw.Line {
	var line draw.Line
	word, rest, _ := strings.Cut(text, " ")
	kind, isChange := kindOfChange(word)
	if isChange && rest != "" {
		line = kind.ink.Line(word + " ")
		text = rest
	}
	at := control.FindStringSubmatchIndex(text)
	if at == nil {
		return line.Add(draw.Text.Span(text))
	}
	group := func(n int) string { return text[at[2*n]:at[2*n+1]] }
	return line.Add(draw.Text.Span(text[:at[0]])).Add(controlLine(group(1), group(2), group(3), text[at[1]:])...)
}

// controlLine colours the parts of [e3] textbox "Name" value="x". They bring their own spaces.
func controlLine(ref, role, name, states string) draw.Line {
	return draw.Line{draw.Accent.Span(ref), draw.Info.Span(role), draw.Text.Span(name), draw.Dim.Span(states)}
}
