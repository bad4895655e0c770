package digest

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Effects are what one step caused, whichever call reported them.
type Effects struct {
	// Requests are documents, fetches and XHRs, with their final results.
	Requests []Request
	Changes  []Change
	Alerts   []string
	// Errors are those of the console.
	Errors []string
}

// Causes tells what each step of a run caused from what its pages did by themselves.
type Causes struct {
	steps []Step
	// background has the keys of the requests, messages and changes that keep recurring.
	background map[string]bool
}

// recurring is how often something of unknown cause comes before it is taken for the page's own doing.
const recurring = 3

// latest is how many calls after its own an effect is still looked for.
const latest = 20

// longAfter is when a call's reply is too old for a read to be its own follow-up.
const longAfter = 3 * time.Second

// CausesIn reads a whole run, since only that shows what keeps recurring.
func CausesIn(steps []Step) Causes {
	c := Causes{steps: steps, background: map[string]bool{}}
	unexplained := map[string]int{}
	see := func(key string, cause fact.Cause) {
		if cause == (fact.Cause{}) {
			unexplained[key]++
		}
		if cause.Background || unexplained[key] >= recurring {
			c.background[key] = true
		}
	}
	for i, s := range steps {
		for _, r := range s.Requests {
			switch {
			case !r.IsCall() || r.Type == "Document":
			case r.outlivesItsCall(steps[:i+1]):
				see(r.key(s.Home), fact.Cause{Background: true})
			case r.Cause.Call != 0 && r.Cause.Call != s.Call:
				// A poll that asks again at each answer descends from one call for ever.
				see(r.key(s.Home), fact.Cause{})
			case r.Cause.Background || !s.Prompted(r.Exchange):
				see(r.key(s.Home), r.Cause)
			}
		}
		for _, m := range s.Console {
			see(m.key(s.Home), m.Cause)
		}
	}
	c.findTickers()
	return c
}

// outlivesItsCall is true of a read that descends from a call long past. The page makes it when
// a long poll brings news, which may be during any step. steps end with the request's own.
func (r Request) outlivesItsCall(steps []Step) bool {
	if r.Method != "GET" || r.Cause.Call == 0 {
		return false
	}
	actionsSince := 0
	for _, s := range slices.Backward(steps) {
		if s.Call == r.Cause.Call {
			return actionsSince >= 2 && s.Reply != nil && r.Started.Sub(s.Answered()) > longAfter
		}
		if s.Acts {
			actionsSince++
		}
	}
	return false
}

// findTickers finds the lines that change by themselves. One that a WebSocket
// changes whenever the same button is pressed is not among them.
func (c Causes) findTickers() {
	during := map[string]map[string]bool{}
	for _, s := range c.steps {
		for _, change := range s.changes() {
			key := change.key()
			// A new line is news, however many like it came before.
			if change.Cause == (fact.Cause{}) && change.Op == "CHANGED" && change.Node.Ref == "" {
				if during[key] == nil {
					during[key] = map[string]bool{}
				}
				during[key][s.occasion()] = true
			}
			if change.Cause.Background || len(during[key]) >= recurring {
				c.background[key] = true
			}
		}
	}
}

// occasion is the same for two steps that do the same, and another for every read.
func (s Step) occasion() string {
	if s.Acts {
		return s.Title
	}
	return strconv.Itoa(s.N)
}

// Of returns what step i caused. Where the cause could not be seen, that is what
// came before the next action and does not keep recurring.
func (c Causes) Of(i int) Effects {
	var e Effects
	step := c.steps[i]
	beforeNextAction := true
	for j, s := range c.steps[i:min(i+latest, len(c.steps))] {
		if j > 0 && s.Acts && s.Executed {
			beforeNextAction = false
		}
		owns := func(key string, cause fact.Cause) bool {
			if cause.Call != 0 {
				return cause.Call == step.Call
			}
			return step.Acts && beforeNextAction && !cause.Background && !c.background[key]
		}
		e.add(s, owns)
	}
	return e
}

// add takes those of a step's effects that owns accepts.
func (e *Effects) add(s Step, owns func(key string, cause fact.Cause) bool) {
	if s.Plan {
		return // its steps have them
	}
	for _, r := range s.Requests {
		if r.IsCall() && owns(r.key(s.Home), r.Cause) {
			e.Requests = append(e.Requests, r)
		}
	}
	for _, m := range s.Console {
		if m.Level == "error" && owns(m.key(s.Home), m.Cause) {
			e.Errors = append(e.Errors, m.Text)
		}
	}
	for _, change := range s.changes() {
		if owns(change.key(), change.Cause) && !loose.Progress(change.Node.Name) {
			e.Changes = append(e.Changes, change)
		}
	}
	if s.Reply == nil {
		return
	}
	for _, alert := range s.Reply.Alerts {
		change := s.ChangeOf(alert)
		if owns(change.key(), change.Cause) && !loose.Progress(alert) {
			e.Alerts = append(e.Alerts, alert)
		}
	}
}

// BackgroundRequest is true of a request of step s that no step caused.
func (c Causes) BackgroundRequest(s Step, x Exchange) bool {
	return c.isBackground(x.key(s.Home), x.Cause)
}

// BackgroundMessage is true of a console message of step s that no step caused.
func (c Causes) BackgroundMessage(s Step, m Message) bool {
	return c.isBackground(m.key(s.Home), m.Cause)
}

// BackgroundChange is true of a change that no step caused.
func (c Causes) BackgroundChange(change Change) bool {
	return c.isBackground(change.key(), change.Cause)
}

// Polls is true of a request that the run's pages also make by themselves.
func (c Causes) Polls(s Step, x Exchange) bool { return c.background[x.key(s.Home)] }

// Ticks is true of a line that the run's pages also change by themselves, as they do a clock.
func (c Causes) Ticks(node fact.Node) bool { return c.background[Change{Node: node}.key()] }

func (c Causes) isBackground(key string, cause fact.Cause) bool {
	return cause.Background || (cause.Call == 0 && c.background[key])
}

// IsCall is true of a document, fetch or XHR, and false of what a page only loads.
func (r Request) IsCall() bool { return r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR" }

// Prompted is true of a request that the reply to an action told of. Older
// recordings have no other sign of its cause.
func (s Step) Prompted(x Exchange) bool {
	same := func(told Exchange) bool { return told.Method == x.Method && told.URL == x.URL }
	return s.Acts && s.Reply != nil && slices.ContainsFunc(s.Reply.Requests, same)
}

func (s Step) changes() []Change {
	if s.Reply == nil || s.Plan {
		return nil
	}
	return s.Reply.Changes
}

// ChangeOf returns the change that brought an alert. A dialog's has no cause.
func (s Step) ChangeOf(alert string) Change {
	for _, change := range s.changes() {
		if change.Op != "REMOVED" && change.Node.Name == alert {
			return change
		}
	}
	return Change{}
}

// MessageOf returns the console message behind an error that the reply told of.
func (s Step) MessageOf(told string) Message {
	for _, m := range s.Console {
		if m.Level == "error" && (strings.HasPrefix(told, m.Text) || strings.HasPrefix(m.Text, strings.TrimSuffix(told, "…"))) {
			return m
		}
	}
	return Message{Level: "error", Text: told}
}

func (x Exchange) key(home string) string {
	address, _, _ := strings.Cut(x.URL, "?")
	return "request " + x.Method + " " + loose.URL(address, home) + " " + x.Operation
}

func (m Message) key(home string) string { return "message " + loose.Shape(m.Text, home) }

func (c Change) key() string { return "change " + c.Node.Role + " " + loose.Shape(c.Node.Name, "") }
