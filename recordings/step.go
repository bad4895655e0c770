package recordings

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

// Step is one call with everything that the log says about it.
type Step struct {
	// N counts a run's calls from 1, the steps of plans included.
	N int `json:"n"`
	// Call and Parent are as in Event.
	Call   int64     `json:"call"`
	Parent int64     `json:"parent,omitempty"`
	Tab    string    `json:"tab,omitempty"`
	Time   time.Time `json:"time"`
	// Invocation has the final arguments, if the call got as far as a target.
	Invocation
	// Target is nil if the call was refused before it had one.
	Target *Target `json:"target,omitempty"`
	// Reply is nil if the run ended first.
	Reply     *Reply     `json:"reply,omitempty"`
	Decisions []Decision `json:"decisions,omitempty"`
	Page      Page       `json:"page,omitzero"`
	// Requests and Console run until the next call on the tab, so they can hold
	// more than the reply told.
	Requests  []*Request  `json:"requests,omitempty"`
	Console   []*Console  `json:"console,omitempty"`
	Downloads []*Download `json:"downloads,omitempty"`
	// Thought is nil unless the workbench read transcripts.
	Thought *Thought `json:"thought,omitempty"`

	// Agent made the call, and EndTab is the tab that it left the agent on.
	Agent  string `json:"-"`
	EndTab string `json:"-"`
	// Held is set while the call waits for the human.
	Held   *Hold   `json:"-"`
	Cortex *Cortex `json:"-"`

	// home is the origin of the run's first page.
	home string
	// replay is true in a run that replays another.
	replay bool
	// divergences are what a replay reported between this call and the next.
	divergences []string
	// plan is true of a call whose work was done by other calls.
	plan bool
}

// Origin is that of the first page of the step's run. Comparisons take URLs
// relative to it, so a run on one server can be held against a run on another.
func (s Step) Origin() string { return s.home }

// Reason is the call's why or, without one, the last line that the model said before it.
func (s Step) Reason() string {
	if s.Why != "" || s.Thought == nil {
		return s.Why
	}
	return fact.OneLine(s.Thought.Said[strings.LastIndexByte(s.Thought.Said, '\n')+1:], messageInLine)
}

// Intent is what the tool said of the call, or zero if the call had no target.
func (s Step) Intent() Intent {
	if s.Target == nil {
		return Intent{}
	}
	return *withIntent(s.Invocation, s.Target).Intent
}

// Address is the step's url argument, if it has one.
//
// Deprecated: This is Pitwall's own wiring. Use the operations of Intent.
func (s Step) Address() string {
	if !bytes.Contains(s.Args, []byte(`"url"`)) {
		return ""
	}
	address, _ := s.args()["url"].(string)
	return address
}

// args returns the arguments, which the caller may change.
func (s Step) args() map[string]any { return digest.Decode(s.Args) }

// ArgsWith returns the step's arguments with a new target for each of its
// elements, for a run in which their refs mean nothing. Of a form that was only
// partly filled, they hold that part.
//
// Deprecated: This is Pitwall's own wiring. Use Args and Target.Elements.
func (s Step) ArgsWith(target func(Element) string) map[string]any {
	elements := s.elements()
	step := digest.Step{Args: s.Args, Elements: each(elements, Element.digest), Partial: s.partlyFilled()}
	return step.ArgsWith(func(want digest.Element) string {
		i := slices.IndexFunc(elements, func(el Element) bool { return el.arg() == want.Arg })
		return target(elements[i])
	})
}

func (el Element) arg() string { return cmp.Or(el.Arg, "target") }

// elements leaves out the fields of a form that refused their values.
func (s Step) elements() []Element {
	if s.Target == nil {
		return nil
	}
	if !s.partlyFilled() {
		return s.Target.Elements
	}
	refused := func(el Element) bool { return !slices.Contains(s.Reply.Outcome.Filled, el.Arg) }
	return slices.DeleteFunc(slices.Clone(s.Target.Elements), refused)
}

var (
	// refusals are the failures of a call that seldom got as far as the page.
	refusals = []string{"not_found", "ambiguous", "stale_ref", "invalid_args", "forbidden"}
	// attempts are the codes of a call that was tried in the browser.
	attempts = []string{
		"", "covered", "disabled", "not_confirmed", "timeout", "assertion_failed", "navigation_failed",
		"script_error", "page_hung", "page_crashed",
	}
)

// partlyFilled is true of a call that set some fields and refused others. It
// counts as a call that succeeded with the former, which the run went on to rely on.
func (s Step) partlyFilled() bool {
	return s.Reply != nil && len(s.Reply.Outcome.Filled) > 0 && slices.Contains(refusals, s.Reply.Code)
}

// touchedPage is true of an action whose input reached the page, whatever came of it.
func (s Step) touchedPage() bool {
	if s.Reply == nil || s.Target == nil || !s.Target.Acts {
		return false
	}
	if s.Reply.Outcome.Action == ActionSent || s.Reply.Outcome.Action == ActionDone {
		return true
	}
	// A list may be opened in search of an option that it turns out not to have.
	return s.Reply.Code == "not_found" && len(s.Target.Elements) > 0 && len(s.ownChanges()) > 0
}

// ownChanges leaves out what an earlier call or the background changed. The step must have a reply.
func (s Step) ownChanges() []Change {
	return slices.DeleteFunc(slices.Clone(s.Reply.Effects.Changes), func(c Change) bool { return !c.Cause.MayBe(s.Call) })
}

// Executed reports whether the step itself was carried out in the browser,
// whatever came of it, and so can be run again. That leaves out a call that was
// refused, that only asked the human or ran other calls, or that goes by an id
// or a cursor of its own run.
func (s Step) Executed() bool {
	if s.Target == nil || s.Reply == nil {
		return false
	}
	if s.plan || s.Intent().Once {
		return false
	}
	refusedMidway := slices.Contains(refusals, s.Reply.Code) && len(s.Target.Elements) > 0 && s.touchedPage()
	return slices.Contains(attempts, s.Reply.Code) || s.partlyFilled() || refusedMidway
}

// String is the step as a timeline names it: click button "Save".
func (s Step) String() string {
	var subject string
	elements := s.elements()
	if len(elements) == 1 {
		subject = elements[0].digest().String()
	} else if s.Reply != nil {
		subject = s.Reply.Subject
	}
	if subject == "" {
		subject = loose.Short(s.Address(), s.home)
	}
	return strings.TrimSpace(s.Tool + " " + subject)
}

// Secrets returns the names of the secrets that the step needs, sorted.
func (s Step) Secrets() []string {
	names := map[string]bool{}
	for _, m := range redact.StandIn.FindAllSubmatch(s.Args, -1) {
		if len(m[1]) > 0 {
			names[string(m[1])] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Totals is what a run cost. The steps of a plan count as part of it.
type Totals struct {
	Calls int `json:"calls"`
	// Time is spent in calls, and not between them.
	Time   time.Duration `json:"time_ns"`
	Tokens int           `json:"tokens"`
}

func total(steps []Step) (t Totals) {
	for _, s := range steps {
		if s.Parent != 0 {
			continue
		}
		t.Calls++
		if s.Reply != nil {
			t.Time += s.Reply.Duration
			t.Tokens += s.Reply.Tokens
		}
	}
	return t
}
