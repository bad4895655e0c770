package digest

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// shortestEcho is the least text that does not turn up by chance.
const shortestEcho = 4

// withEchoes credits a step that wrote something with the lines that then showed
// typed text, or what it waited for. An application that hears of its own
// changes through a long poll draws them from the background.
func withEchoes(steps []Step) []Step {
	steps = slices.Clone(steps)
	var typed []string
	var writer *Step
	for i, s := range steps {
		for _, op := range s.Intent.Operations {
			if op.Verb == fact.DoFill || op.Verb == fact.DoAppend {
				typed = append(typed, op.Text)
			}
		}
		if s.Acts && s.Executed {
			writer = nil
			if s.writes() {
				writer = &steps[i]
			}
		}
		if writer == nil || s.Reply == nil {
			continue
		}
		awaited := strings.TrimPrefix(TextAt(Decode(writer.Args), "until"), "text=")
		reply := *s.Reply
		reply.Changes = slices.Clone(reply.Changes)
		for j, change := range reply.Changes {
			if change.Cause.Background && (change.brings(awaited) || slices.ContainsFunc(typed, change.brings)) {
				reply.Changes[j].Cause = fact.Cause{Call: writer.Call}
			}
		}
		steps[i].Reply = &reply
	}
	return steps
}

func (s Step) writes() bool {
	return slices.ContainsFunc(s.Requests, func(r Request) bool {
		return r.IsCall() && r.Method != "GET" && r.Cause.Call == s.Call
	})
}

// brings is true of a line that has a text which it did not have before.
func (c Change) brings(text string) bool {
	appeared := c.Op == "NEW" || (c.Op == "CHANGED" && !strings.Contains(c.Before.Text(), text))
	return len(text) >= shortestEcho && appeared && strings.Contains(c.Node.Text(), text)
}
