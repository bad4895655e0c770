package engine

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

// describe is the call as the human decides on it:
//
//	click button "Delete" in row "Beta"
//	type textbox "Amount" with "5" submit=true
func (k *clearance) describe(receivers []page.Receiver) string {
	c := k.call
	copied := c.Spec.newArgs()
	_ = json.Unmarshal(loggedArgs(c), copied) // huge arguments are left out
	for _, slot := range intentOf(copied).Slots {
		if slot.Text != nil {
			*slot.Text = ""
		}
	}
	rest := essentials(copied)
	var aims []string
	for _, slot := range c.intent().Slots {
		root, _, _ := strings.Cut(slot.Arg, ".")
		delete(rest, root)
		aim := describeTarget(c, slot)
		if aim != "" && root != "target" && root == slot.Arg {
			aim = root + " " + aim
		}
		if slot.Text != nil {
			aim = strings.TrimSpace(aim + " with " + ax.Quote(ax.Clip(shownText(c, slot), 200)))
		}
		if aim != "" {
			aims = append(aims, aim)
		}
	}
	parts := []string{c.Spec.Name, strings.Join(aims, ", ")}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		if text, ok := rest[name].(string); !ok {
			raw, _ := json.Marshal(rest[name])
			parts = append(parts, name+"="+string(raw))
		} else if text != "" {
			parts = append(parts, name+"="+ax.Quote(text))
		}
	}
	if c.Tab != nil && c.Spec.Scope == BesideTab && c.Tab.Status().Dialog != nil {
		parts = append(parts, "on "+c.Tab.Status().Dialog.String())
	}
	return ax.Clip(ax.Plain(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")), 1000) + k.consequences(receivers)
}

// consequences names what the call sets off besides the elements that it names.
func (k *clearance) consequences(receivers []page.Receiver) string {
	const most = 5
	if k.call.ResendsForm() {
		return ", which sends the page's form again"
	}
	var names []string
	for _, receiver := range receivers {
		for _, control := range setOff(receiver) {
			name := ax.Label(control.Role, ax.Clip(control.Name, 80))
			if control.Name != "" && !k.names(control.Name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	if len(names) > most {
		names = append(names[:most], "others")
	}
	return ", which reaches " + strings.Join(names, ", ")
}

func (k *clearance) names(name string) bool {
	for _, e := range k.call.targets.found {
		if e.Name == name {
			return true
		}
	}
	return false
}

func describeTarget(c *Call, slot Slot) string {
	if e := c.targets.found[slot.Arg]; e != nil {
		return reply.Element(e.Identity())
	}
	// A paused call has not looked at the page, but a ref has a known meaning.
	target, _ := ax.ParseTarget(slot.Target)
	for _, t := range c.Agent.Tabs() {
		if id, ok := t.Refs.Lookup(target.Ref); ok {
			if told, ok := t.Refs.Told(id); ok {
				return reply.Element(told)
			}
		}
	}
	return ax.Clip(slot.Target, 200)
}
