package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// A diff longer than this is cut, and a cursor has the rest.
const (
	diffLines       = 40
	diffChars       = 2500
	recordedChanges = 500
)

func (c *Call) changeLine(change ax.Change) string {
	n := change.Node
	n.Name = ax.Clip(n.Name, 300)
	if change.Op == ax.Removed {
		n.Value, n.Context = "", ""
		if n.Kind == ax.Control {
			n.States = ""
			return n.Line(c.Tab.Refs.Had(n.ID))
		}
	}
	line := n.Line(c.Tab.Refs.For(n))
	if change.Op == ax.Gone {
		line += " (came and went)"
	}
	// A state that was lost is not on the line, so it needs saying.
	if change.Op == ax.Changed {
		now := strings.Fields(n.States)
		for _, state := range []string{"checked", "disabled", "selected", "pressed", "invalid", "current"} {
			if slices.Contains(strings.Fields(change.Was.States), state) && !slices.Contains(now, state) {
				line += " (no longer " + state + ")"
			}
		}
		if change.Was.Value != "" && n.Value == "" && !strings.Contains(n.States, "value=") {
			line += ` value=""`
		}
	}
	return line
}

// showChanges prints a diff, alerts first. values are fields whose new value
// the reply already gives.
func (c *Call) showChanges(changes []ax.Change, values map[ax.ID]string) []string {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change ax.Change) bool {
		value, given := values[change.Node.ID]
		return given && change.Op == ax.Changed && onlyTook(change, value)
	})
	if len(changes) > diffLines {
		slices.SortStableFunc(changes, func(a, b ax.Change) int { return urgency(b) - urgency(a) })
	}
	var lines []string
	shown, chars := 0, 0
	for i, change := range changes {
		line := string(change.Op) + " " + c.changeLine(change)
		lines = append(lines, line)
		if chars += len(line); shown == i && i < diffLines && (chars <= diffChars || i == 0) {
			shown++
			c.tell(change.Node, change.Row)
		}
	}
	if shown == len(lines) {
		return lines
	}
	cursor := c.Agent.cursors.keepText(strings.Join(lines[shown:], "\n"))
	return append(lines[:shown], fmt.Sprintf("… %d more changes: view_page cursor=%s", len(lines)-shown, cursor))
}

func urgency(change ax.Change) int {
	if change.IsAlert() {
		return 1
	}
	return 0
}

// onlyTook reports whether all that happened to a field is that it took this value.
func onlyTook(change ax.Change, value string) bool {
	rest := func(n ax.Node) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(n.States), func(state string) bool {
			return state == "secret" || state == "value=[redacted]" || state == "checked"
		}), " ")
	}
	n := change.Node
	took := strings.Join(strings.Fields(ax.Clip(value, 200)), " ") == strings.Join(strings.Fields(n.Value), " ") ||
		strings.Contains(n.States, "value=[redacted]") ||
		n.Value == "" && value == fmt.Sprint(slices.Contains(strings.Fields(n.States), "checked"))
	return took && n.Name == change.Was.Name && rest(n) == rest(change.Was)
}

// checkKept fails if a text field took its value, and the page then put the old
// one back: no diff shows that.
func (c *Call) checkKept(changes []ax.Change, values map[ax.ID]string) error {
	if len(values) == 0 || len(changes) >= len(values) || c.intent().pressesKey() {
		return nil
	}
	// A snapshot shows only the start of a long text, and of an editor's what it draws.
	inputs := map[ax.ID]bool{}
	for _, e := range c.elements {
		inputs[e.ID] = e.Locator.Tag == "input" && len(values[e.ID]) < 100
	}
	for _, n := range c.Tab.Baseline().Tree {
		value, given := values[n.ID]
		comparable := given && inputs[n.ID] && (n.Role == "textbox" || n.Role == "searchbox" || n.Role == "spinbutton")
		if comparable && !onlyTook(ax.Change{Node: n, Was: n}, value) && !strings.Contains(n.Value, value) &&
			!slices.ContainsFunc(changes, func(change ax.Change) bool { return change.Node.ID == n.ID }) {
			return fault.New(fault.NotConfirmed, "The page undid what was typed, and the field is again %s.", n.Line(c.Tab.Refs.For(n)))
		}
	}
	return nil
}

func (c *Call) tell(n ax.Node, context string) {
	if !c.Human {
		c.Tab.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name, Context: context})
	}
}

func (c *Call) recordChanges(changes []ax.Change, after *aftermath) {
	after.changes = append(after.changes, changes...)
	for i, change := range changes {
		if change.IsAlert() && change.Node.Name != "" {
			after.effects.Alerts = append(after.effects.Alerts, change.Node.Name)
		}
		if i >= recordedChanges {
			continue
		}
		recorded := recordings.Change{Op: string(change.Op), Line: c.changeLine(change), Cause: recordings.Cause(change.Cause)}
		if change.Was.Role != "" {
			recorded.Was = change.Was.Line(c.Tab.Refs.For(change.Node))
		}
		after.effects.Changes = append(after.effects.Changes, recorded)
	}
}
