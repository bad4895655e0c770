package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// ruling is what the gate makes of a call.
type ruling struct {
	action gate.Action
	effect gate.Effect
	reason string
	// newRisk is the risk of what had not been judged before.
	newRisk gate.Risk
	// subject changes with anything that would change the human's mind.
	subject string
	// receivers are what the call's input would set off, as far as it is new.
	receivers []page.Receiver
}

// judge asks the gate about a call. For one that is running already, it asks
// about what has passed together with what has come up since.
func (k *clearance) judge() (ruling, error) {
	c := k.call
	intent := c.intent()
	r := ruling{action: k.blankAction()}
	if !k.started {
		r.newRisk = intent.risk()
	}
	subject := []any{c.Spec.Name}
	if c.Tab != nil {
		status := c.Tab.Status()
		r.action.URL = status.URL
		subject = append(subject, status.Document, status.URL, status.Dialog)
		if intent.AcceptsDialog {
			r.newRisk = riskOfAccepting(status.Dialog)
		}
		if c.ResendsForm() {
			r.newRisk = gate.RiskForm
			r.action.Resends = true
		}
	}
	ctx, cancel := c.limited()
	defer cancel()
	slots := k.newSlots()
	for _, slot := range slots {
		e := c.targets.found[slot.Arg]
		if err := r.addSlot(ctx, slot, e); err != nil {
			return ruling{}, err
		}
		subject = append(subject, slot.Arg, e.ID.Doc, e.Identity())
	}
	if len(slots) == 0 && len(intent.URLs) == 0 {
		r.action.Elements = slices.Clone(k.passed.Elements)
		r.action.Options = slices.Clone(k.passed.Options)
		r.action.Leads = slices.Clone(k.passed.Leads)
	}
	if c.Wrapped != nil {
		r.addWrapped(c.Wrapped)
	}
	r.receivers = append(r.receivers, k.surprises...)
	for _, receiver := range r.receivers {
		r.addReceiver(receiver)
		subject = append(subject, fingerprint(receiver), receiver.Dialog, receiver.Filled)
	}
	r.action.Risk = r.newRisk
	if len(slots) == 0 {
		r.action.Risk = cmp.Or(r.newRisk, k.passed.Risk)
	}
	if intent.Gift != nil && !intent.Everywhere {
		r.action.URL = *intent.Gift.Origin
	}
	r.action.Everywhere = intent.Everywhere
	r.subject = fmt.Sprintln(subject...)
	if risk := intent.permissionRisk(c.engine.Desk.Browser.IsHeadless()); risk != "" {
		r.decideWithRisk(k.gate, risk)
	} else {
		r.decide(k.gate, intent.URLs)
	}
	return r, nil
}

func (k *clearance) blankAction() gate.Action {
	c := k.call
	action := gate.Action{Agent: c.Agent.Name, Tool: c.Spec.Name, Acts: c.intent().acts(), Mode: c.Agent.Options.Ask}
	if !k.gate.Open(action.Mode) {
		action.Digest = digest(c.Args)
	}
	return action
}

// newSlots are the slots with an element that has not passed yet.
func (k *clearance) newSlots() []Slot {
	return slices.DeleteFunc(k.call.intent().Slots, func(s Slot) bool {
		return k.call.targets.found[s.Arg] == nil || k.elements[s.Arg] != nil
	})
}

// ResendsForm is true of a call that reloads the answer to a POST.
func (c *Call) ResendsForm() bool { return c.Tab != nil && c.intent().reloads() && c.Tab.AnswersPost() }

func riskOfAccepting(dialog *page.Dialog) gate.Risk {
	if dialog == nil {
		return gate.RiskDialog // saying yes in advance says yes to any question
	}
	return gate.RiskOfDialog(dialog.Message)
}

func (r *ruling) addSlot(ctx context.Context, slot Slot, e *page.Element) error {
	r.action.Elements = append(r.action.Elements, gate.Element{Role: e.Role, Name: e.Name})
	if e.Inside != nil {
		// A rule about a button covers the icon in it.
		r.action.Elements = append(r.action.Elements, gate.Element{Role: e.Inside.Role, Name: e.Inside.Name})
	}
	if input := slot.input(); input != nil {
		receiver, err := e.Receiver(ctx, *input)
		if fault.CodeOf(err) == fault.StaleRef {
			// It was rendered again just now; the tool will follow it to its like.
			receiver = page.Receiver{Control: page.Control{Role: e.Role, Name: e.Name}, Activated: slot.activates()}
		} else if err != nil {
			return err
		}
		if receiver.ID == e.ID {
			receiver.Name = cmp.Or(receiver.Name, e.Name)
		}
		r.receivers = append(r.receivers, receiver)
	}
	for _, name := range optionsOf(ctx, slot, e) {
		r.addOption(name)
	}
	return nil
}

func (r *ruling) addOption(name string) {
	r.action.Options = append(r.action.Options, gate.Element{Role: "option", Name: name})
	r.newRisk = cmp.Or(r.newRisk, gate.RiskOfPress("option", name, ""))
}

// optionsOf names what the call would choose in a select: a menu of actions is
// often one, and acts at once.
func optionsOf(ctx context.Context, slot Slot, e *page.Element) []string {
	values := slot.Options
	takesText := e.Locator.Tag == "input" || e.Locator.Tag == "textarea"
	if slot.Text != nil && slot.Key != *slot.Text && !takesText {
		values = []string{*slot.Text}
	}
	if len(values) == 0 {
		return nil
	}
	labels := e.OptionLabels(ctx, values)
	isList := e.Role == "combobox" || e.Role == "listbox" || len(slot.Options) > 0
	if len(labels) == 0 && isList {
		return values // a custom list has no labels to read before it opens
	}
	return labels
}

func (r *ruling) addReceiver(receiver page.Receiver) {
	for _, control := range setOff(receiver) {
		r.action.Options = append(r.action.Options, gate.Element(control))
	}
	r.action.Leads = append(r.action.Leads, receiver.Leads...)
	r.newRisk = cmp.Or(r.newRisk, riskOf(receiver))
}

// setOff lists the controls that an input reaches.
func setOff(receiver page.Receiver) []page.Control {
	return slices.Concat([]page.Control{receiver.Control}, receiver.Buttons, receiver.Options)
}

// fingerprint is equal for receivers that the gate would judge alike.
func fingerprint(receiver page.Receiver) string {
	return fmt.Sprintln(setOff(receiver), receiver.Leads, riskOf(receiver))
}

func riskOf(receiver page.Receiver) gate.Risk {
	var risk gate.Risk
	if receiver.Activated {
		risk = gate.RiskOfPress(receiver.Role, receiver.Name, receiver.Dialog)
	}
	for _, option := range receiver.Options {
		risk = cmp.Or(risk, gate.RiskOfPress(option.Role, option.Name, ""))
	}
	if form := receiver.Form; form != nil {
		risk = cmp.Or(risk, gate.RiskOfForm(gate.Form{Action: form.Action, Card: form.Card, Method: form.Method}))
	}
	for _, button := range receiver.Buttons {
		risk = cmp.Or(risk, gate.RiskOfForm(gate.Form{Button: button.Name}), gate.RiskOfPress("button", button.Name, receiver.Dialog))
	}
	return risk
}

// decideWithRisk is decide for a call that has a risk besides any that is known. Neither may hide the other.
func (r *ruling) decideWithRisk(g *gate.Gate, risk gate.Risk) {
	action := r.action
	if action.Risk != "" {
		r.takeIfStricter(g, action)
	}
	action.Risk = risk
	r.takeIfStricter(g, action)
}

func (r *ruling) takeIfStricter(g *gate.Gate, action gate.Action) {
	strictness := []gate.Effect{"", gate.Allow, gate.Ask, gate.Deny}
	effect, reason := g.Judge(action)
	if slices.Index(strictness, effect) > slices.Index(strictness, r.effect) {
		r.action = action
		r.effect = effect
		r.reason = reason
	}
}

// decide takes the strictest of the gate's answers for the URLs that the call
// opens, or its answer for the page if the call opens none.
func (r *ruling) decide(g *gate.Gate, urls []*string) {
	if len(urls) == 0 {
		r.effect, r.reason = g.Judge(r.action)
		return
	}
	action := r.action
	for _, url := range urls {
		action.URL = *url
		r.takeIfStricter(g, action)
	}
	// The requests for all of them belong to the call.
	for _, url := range urls {
		if !slices.Contains(r.action.Leads, *url) {
			r.action.Leads = append(r.action.Leads, *url)
		}
	}
}
