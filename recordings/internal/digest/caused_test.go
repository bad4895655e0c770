package digest

import (
	"fmt"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

func TestWhatAStepCaused(t *testing.T) {
	t.Parallel()
	unknown := fact.Cause{}
	background := fact.Cause{Background: true}
	line := func(op, text string, cause fact.Cause) Change {
		return Change{Op: op, Node: fact.Node{Role: "text", Name: text}, Cause: cause}
	}
	act := func(title string, changes ...Change) Step {
		return Step{Title: title, Acts: true, Executed: true, Reply: &Reply{Changes: changes}}
	}
	read := func(changes ...Change) Step { return Step{Executed: true, Reply: &Reply{Changes: changes}} }
	count := func(n int) Change { return line("CHANGED", fmt.Sprint("Count ", n), unknown) }
	for name, c := range map[string]struct {
		steps []Step
		want  string
	}{
		"its own change, told later":      {[]Step{act("a"), act("b", line("NEW", "Done", fact.Cause{Call: 1}))}, "[Done]"},
		"a clock":                         {[]Step{act("a", line("CHANGED", "Up 5", background))}, "[]"},
		"a socket's message":              {[]Step{act("a", line("NEW", "Hello", unknown))}, "[Hello]"},
		"one before the next action":      {[]Step{act("a"), read(line("NEW", "Hello", unknown))}, "[Hello]"},
		"one during the next action":      {[]Step{act("a"), act("b", line("NEW", "Hello", unknown))}, "[]"},
		"a socket's ticker":               {[]Step{act("a", count(1)), read(count(2)), read(count(3))}, "[]"},
		"a socket's answer to each press": {[]Step{act("a", count(1)), act("a", count(2)), act("a", count(3))}, "[Count 1]"},
	} {
		for i := range c.steps {
			c.steps[i].N = i + 1
			c.steps[i].Call = int64(i + 1)
		}
		texts := []string{}
		for _, change := range CausesIn(c.steps).Of(0).Changes {
			texts = append(texts, change.Node.Name)
		}
		if got := fmt.Sprint(texts); got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAReadThatALongPollSetsOffIsAPoll(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		method       string
		actionsSince int
		after        time.Duration
		want         bool
	}{
		"long after its call":       {"GET", 2, 5 * time.Second, true},
		"a write":                   {"POST", 2, 5 * time.Second, false},
		"a slow follow-up":          {"GET", 1, 5 * time.Second, false},
		"overtaken by a fast agent": {"GET", 4, time.Second, false},
	} {
		steps := make([]Step, 1+c.actionsSince)
		for i := range steps {
			steps[i] = Step{Call: int64(i + 1), Acts: true, Reply: &Reply{}}
		}
		read := Request{Exchange: Exchange{Method: c.method, URL: "/stats", Cause: fact.Cause{Call: 1}}}
		read.Type = "XHR"
		read.Started = steps[0].Answered().Add(c.after)
		steps[c.actionsSince].Requests = []Request{read}
		if got := CausesIn(steps).Polls(steps[0], read.Exchange); got != c.want {
			t.Errorf("%s: Polls is %t", name, got)
		}
	}
}
