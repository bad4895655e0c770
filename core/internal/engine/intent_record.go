package engine

import (
	"encoding/json"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/recordings"
)

// logTarget logs what a call is about to do, and to which elements.
func logTarget(c *Call, risk gate.Risk) {
	c.risky = risk != ""
	target := recordings.Target{Args: loggedArgs(c), Acts: c.intent().acts(), Risk: string(risk)}
	if c.Tab != nil {
		target.URL = c.Tab.Status().URL
	}
	nameElements(c)
	for _, slot := range c.intent().Slots {
		if e := c.Element(slot.Arg); e != nil {
			target.Elements = append(target.Elements, journal.Element(slot.Arg, e))
		}
	}
	if c.Spec.Name != c.Tool {
		target.Tool = c.Spec.Name
	}
	target.Intent = recordedIntent(c, target.Args)
	c.emit(recordings.Event{Kind: recordings.KindTarget, Target: &target})
}

// nameElements finds the targets that an export can give the call's elements.
func nameElements(c *Call) {
	elements := foundElements(c)
	if len(elements) > 0 {
		c.Tab.NameUniquely(c.ctx, elements)
	}
}

// foundElements are those that a call's arguments named, in their order.
func foundElements(c *Call) []*page.Element {
	var elements []*page.Element
	for _, slot := range c.intent().Slots {
		e := c.Element(slot.Arg)
		if e != nil {
			elements = append(elements, e)
		}
	}
	return elements
}

// recordedIntent reads the intent from the arguments as they are logged, so that
// its operations hold no secret that the arguments do not.
func recordedIntent(c *Call, logged json.RawMessage) *recordings.Intent {
	recorded := c.intent().recorded()
	recorded.Operations = nil
	args := c.Spec.newArgs()
	// Arguments too large to log are replaced by a note, which does not parse.
	if schema.Parse(logged, args) == nil {
		recorded.Operations = intentOf(args).operations()
	}
	return &recorded
}

// recorded is the intent as replay, the exporters and the screen get it.
func (i Intent) recorded() recordings.Intent {
	recorded := recordings.Intent{
		Once:       i.Once || i.Asks != "" || i.Plan != nil,
		Plan:       i.Plan != nil,
		Script:     i.Effect == RunsScript,
		Operations: i.operations(),
	}
	for _, credential := range i.Credentials() {
		recorded.Credentials = append(recorded.Credentials, credential.Arg)
	}
	recorded.Credentials = slices.Compact(recorded.Credentials)
	givesValue := recorded.Script && !i.Everywhere && !recorded.Does(recordings.DoWaitScript)
	recorded.RawData = i.RawData || givesValue || i.Effect == SendsCDP
	return recorded
}

// operations are those that the tool lists, or else those that its slots imply.
func (i Intent) operations() []recordings.Operation {
	if i.Operations != nil || i.Effect != Acts {
		return i.Operations
	}
	var implied []recordings.Operation
	for _, slot := range i.Slots {
		implied = append(implied, slot.operations()...)
	}
	return implied
}

func (s Slot) operations() []recordings.Operation {
	var ops []recordings.Operation
	switch {
	case s.Target == "":
	case s.Options != nil:
		ops = append(ops, recordings.Operation{Verb: recordings.DoSelect, Arg: s.Arg, Values: s.Options})
	case s.Text != nil:
		ops = append(ops, recordings.Operation{Verb: recordings.DoFill, Arg: s.Arg, Text: *s.Text})
	case s.Presses:
		ops = append(ops, recordings.Operation{Verb: recordings.DoClick, Arg: s.Arg})
	}
	if s.Key == "" {
		return ops
	}
	// The key goes to the focus, unless nothing has yet moved that to the element.
	press := recordings.Operation{Verb: recordings.DoPress, Text: s.Key}
	if s.Target != "" && ops == nil {
		press.Arg = s.Arg
	}
	return append(ops, press)
}
