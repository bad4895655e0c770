package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// weight is what the gate makes of a call.
type weight struct {
	action gate.Action
	effect gate.Effect
	reason string
	// subject changes with anything that would change the human's mind.
	subject string
}

// freshSlots are the slots with an element that the gate has not passed yet.
func (c *Call) freshSlots() []Slot {
	return slices.DeleteFunc(c.intent().Slots, func(s Slot) bool { return c.elements[s.Arg] == nil || c.passage.judged[s.Arg] != nil })
}

func (c *Call) weigh() (weight, error) {
	g := c.engine.steering.gate
	a := gate.Action{Agent: c.Agent.Name, Tool: c.Spec.Name, Acts: c.intent().acts(), Mode: c.Agent.ask}
	a.Risk = c.intent().risk()
	if !g.Open(a.Mode) {
		a.Digest = c.digest()
	}
	subject := []any{c.Spec.Name}
	if c.Tab != nil {
		status := c.Tab.Status()
		a.URL, subject = status.URL, append(subject, status.Document, status.URL, status.Dialog)
		if c.intent().AcceptsDialog {
			// Saying yes in advance says yes to any question.
			if a.Risk = gate.RiskDialog; status.Dialog != nil {
				a.Risk = gate.RiskOfDialog(status.Dialog.Message)
			}
		}
	}
	ctx, cancel := c.limited()
	defer cancel()
	for _, slot := range c.freshSlots() {
		e := c.elements[slot.Arg]
		a.Elements = append(a.Elements, gate.Element{Role: e.Role, Name: e.Name})
		if e.Inside != nil {
			// A rule about a button covers the icon in it.
			a.Elements = append(a.Elements, gate.Element{Role: e.Inside.Role, Name: e.Inside.Name})
		}
		risk, stakes, err := c.riskOf(ctx, slot, e)
		if err != nil {
			return weight{}, err
		}
		for _, name := range c.optionsOf(ctx, slot, e) {
			a.Options = append(a.Options, gate.Element{Role: "option", Name: name})
			risk = cmp.Or(risk, gate.RiskOfPress("option", name, ""))
		}
		a.Risk, subject = cmp.Or(a.Risk, risk), append(subject, slot.Arg, e.ID.Doc, e.Identity(), stakes)
	}
	w := weight{action: a, subject: fmt.Sprintln(subject...)}
	destinations := c.intent().URLs
	if len(destinations) == 0 {
		w.effect, w.reason = g.Judge(a)
	}
	for _, address := range destinations {
		a.URL = *address
		if effect, reason := g.Judge(a); w.effect != gate.Deny && (w.effect != gate.Ask || effect == gate.Deny) {
			w.action, w.effect, w.reason = a, effect, reason
		}
	}
	return w, nil
}

func (c *Call) presses(slot Slot) bool { return slot.activates() }

func submits(slot Slot) bool { return keyOf(slot.Key) == "Enter" }

func (c *Call) hasStakes(slot Slot) bool { return c.presses(slot) || submits(slot) }

func (c *Call) riskOf(ctx context.Context, slot Slot, e *page.Element) (gate.Risk, page.Stakes, error) {
	if !c.hasStakes(slot) {
		return "", page.Stakes{}, nil
	}
	s, err := e.Stakes(ctx)
	if fault.CodeOf(err) == fault.StaleRef {
		// It was rendered again just now; the tool will follow it to its like.
		s, err = page.Stakes{Role: e.Role, Name: e.Name, Button: e.Submit}, nil
	}
	var risk gate.Risk
	if c.presses(slot) {
		risk = gate.RiskOfPress(cmp.Or(s.Role, e.Role), cmp.Or(s.Name, e.Name), s.Dialog)
	}
	if submits(slot) || s.Submits {
		risk = cmp.Or(risk, gate.RiskOfForm(gate.Form{Button: s.Button, Action: s.Action, Card: s.Card}))
	}
	return risk, s, err
}

// optionsOf names what the call would choose in a select: a menu of actions is
// often one, and acts at once.
func (c *Call) optionsOf(ctx context.Context, slot Slot, e *page.Element) []string {
	values := slot.Options
	if slot.Text != nil && (e.Role == "combobox" || e.Role == "listbox") && e.Locator.Tag != "input" && e.Locator.Tag != "textarea" {
		values = []string{*slot.Text}
	}
	if len(values) == 0 {
		return nil
	}
	return e.OptionLabels(ctx, values)
}

func asMap(args any) map[string]any {
	raw, _ := json.Marshal(args) // they were read from JSON
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	m := map[string]any{}
	_ = decoder.Decode(&m)
	return m
}

// essentials are the arguments that make a call the call that it is.
func essentials(args any) map[string]any {
	m := asMap(args)
	delete(m, "why")
	delete(m, "timeout")
	return m
}

func (c *Call) digest() string {
	raw, _ := json.Marshal(essentials(c.Args))
	return fmt.Sprintf("%.12x", sha256.Sum256(raw))
}
