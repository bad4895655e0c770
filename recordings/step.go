package recordings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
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

	// Agent made the call, and EndTab is the tab that it left the agent on.
	Agent  string `json:"-"`
	EndTab string `json:"-"`
	// Held is set while the call waits for the human.
	Held   *Hold   `json:"-"`
	Cortex *Cortex `json:"-"`

	// home is the origin of the run's first page.
	home string
	// replay is true in a run that replays another, and plan for a call whose
	// work was done by other calls.
	replay, plan bool
}

// Origin is that of the first page of the step's run. Comparisons take URLs
// relative to it, so a run on one server can be held against a run on another.
func (s Step) Origin() string { return s.home }

// Intent is what the tool said of the call, or zero if the call had no target.
func (s Step) Intent() Intent {
	if s.Target == nil {
		return Intent{}
	}
	return *withIntent(s.Invocation, s.Target).Intent
}

// Address is the step's url argument, if it has one.
func (s Step) Address() string {
	if !bytes.Contains(s.Args, []byte(`"url"`)) {
		return ""
	}
	address, _ := s.args()["url"].(string)
	return address
}

// args returns the arguments, which the caller may change.
func (s Step) args() map[string]any {
	var args map[string]any
	if json.Unmarshal(s.Args, &args) != nil || args == nil {
		return map[string]any{}
	}
	return args
}

// ArgsWith returns the step's arguments with a new target for each of its
// elements, for a run in which their refs mean nothing. Of a form that was only
// partly filled, they hold that part.
func (s Step) ArgsWith(target func(Element) string) map[string]any {
	args := s.args()
	for _, el := range s.elements() {
		setPath(args, strings.Split(cmp.Or(el.Arg, "target"), "."), func() string { return target(el) })
	}
	if fields, ok := args["fields"].([]any); ok && s.partlyFilled() {
		var filled []any
		for i, field := range fields {
			if slices.ContainsFunc(s.elements(), func(el Element) bool { return el.Arg == fmt.Sprintf("fields.%d.target", i) }) {
				filled = append(filled, field)
			}
		}
		args["fields"] = filled
	}
	return args
}

// setPath replaces the value at a path such as fields.1.target, if there is one.
func setPath(in any, path []string, value func() string) {
	switch in := in.(type) {
	case map[string]any:
		if next, ok := in[path[0]]; ok && len(path) == 1 {
			in[path[0]] = value()
		} else if ok {
			setPath(next, path[1:], value)
		}
	case []any:
		var i int
		if json.Unmarshal([]byte(path[0]), &i) == nil && i >= 0 && i < len(in) && len(path) > 1 {
			setPath(in[i], path[1:], value)
		}
	}
}

func (s Step) elements() []Element {
	if s.Target == nil {
		return nil
	}
	if s.partlyFilled() {
		return slices.DeleteFunc(slices.Clone(s.Target.Elements), func(el Element) bool {
			return !strings.Contains(s.Reply.Text, "\nFilled ["+el.Ref+"]")
		})
	}
	return s.Target.Elements
}

// partlyFilled is true of a fill_form that set some fields and refused others. It
// counts as a call that succeeded with the former, which the run went on to rely on.
func (s Step) partlyFilled() bool {
	return s.Tool == "fill_form" && s.Reply != nil && strings.Contains(s.Reply.Text, "\nFilled [") &&
		slices.Contains([]string{"not_found", "ambiguous", "stale_ref", "invalid_args", "forbidden"}, s.Reply.Code)
}

// Executed reports whether the step itself was carried out in the browser,
// whatever came of it, and so can be run again. That leaves out a call that was
// refused, that only asked the human or ran other calls, or that goes by an id
// or a cursor of its own run.
func (s Step) Executed() bool {
	if s.Target == nil || s.Reply == nil || s.plan || slices.Contains([]string{"run_plan", "ask_human", "pick_element"}, s.Tool) {
		return false
	}
	if args := s.args(); args["id"] != nil || args["cursor"] != nil || args["capture_id"] != nil {
		return false
	}
	switch s.Reply.Code {
	case "", "covered", "disabled", "not_confirmed", "timeout", "assertion_failed", "navigation_failed",
		"script_error", "page_hung", "page_crashed":
		return true
	}
	return s.partlyFilled()
}

// String is the step as a timeline names it: click button "Save".
func (s Step) String() string {
	var subject string
	if els := s.elements(); len(els) == 1 {
		subject = describe(els[0])
	} else if s.Reply != nil {
		subject = s.Reply.Subject
	}
	return strings.TrimSpace(s.Tool + " " + cmp.Or(subject, loose.Short(s.Address(), s.home)))
}

func named(el Element) string {
	if el.Name == "" {
		return el.Role
	}
	return el.Role + " " + string(marshal(el.Name))
}

func describe(el Element) string {
	name := named(el)
	if el.Role == "" {
		name = cmp.Or(strings.TrimSpace(name), el.Locator.TestID, el.Locator.CSS)
	}
	if el.InRow() {
		return name + " in " + el.Context
	}
	return name
}

// outcome is "ok" or the code of the failure.
func (s Step) outcome() string {
	if s.Reply == nil {
		return "no reply"
	}
	return cmp.Or(s.Reply.Code, "ok")
}

func (s Step) succeeded() bool { return s.outcome() == "ok" || s.partlyFilled() }

// Secrets returns the names of the secrets that the step needs, sorted.
func (s Step) Secrets() []string {
	names := map[string]bool{}
	for _, m := range standIn.FindAllSubmatch(s.Args, -1) {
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
