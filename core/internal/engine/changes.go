package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// recordedChanges is the most changes that the log keeps of one call.
const recordedChanges = 500

// withRef gives a change its ref. An element that has gone gets no new one.
func withRef(refs *ax.Refs, change ax.Change) reply.Change {
	if change.Op == ax.Removed && change.Node.Kind == ax.Control {
		return reply.Change{Change: change, Ref: refs.Had(change.Node.ID)}
	}
	return reply.Change{Change: change, Ref: refs.For(change.Node)}
}

// logChanges adds a diff to a call's effects.
func logChanges(effects *recordings.Effects, refs *ax.Refs, changes []ax.Change) {
	for i, change := range changes {
		if change.IsAlert() && change.Node.Name != "" {
			effects.Alerts = append(effects.Alerts, change.Node.Name)
		}
		if i < recordedChanges {
			effects.Changes = append(effects.Changes, recordedChange(withRef(refs, change)))
		}
	}
}

func recordedChange(change reply.Change) recordings.Change {
	recorded := recordings.Change{
		Op:    string(change.Op),
		Line:  change.Line(),
		Node:  change.Shown().Recorded(change.Ref),
		Cause: recordings.Cause(change.Cause),
	}
	if change.Was.Role != "" {
		recorded.Was = change.Was.Line(change.Ref)
		recorded.Before = change.Was.Recorded(change.Ref)
	}
	return recorded
}

// withoutEchoes leaves out the fields whose new value the tool's own text gives.
func withoutEchoes(changes []ax.Change, values map[ax.ID]string) []ax.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change ax.Change) bool {
		value, given := values[change.Node.ID]
		return given && change.Op == ax.Changed && onlyTook(change, value)
	})
}

// onlyTook reports whether all that happened to a field is that it took this value.
func onlyTook(change ax.Change, value string) bool {
	n := change.Node
	return holdsValue(n, value) && n.Name == change.Was.Name && statesBesideValue(n) == statesBesideValue(change.Was)
}

func holdsValue(n ax.Node, value string) bool {
	if slices.Equal(strings.Fields(ax.Clip(value, 200)), strings.Fields(n.Value)) {
		return true
	}
	if strings.Contains(n.States, "value=[redacted]") {
		return true
	}
	isChecked := slices.Contains(strings.Fields(n.States), "checked")
	return n.Value == "" && value == strconv.FormatBool(isChecked)
}

func statesBesideValue(n ax.Node) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(n.States), func(state string) bool {
		return state == "secret" || state == "value=[redacted]" || state == "checked"
	}), " ")
}

// checkKept fails if a text field took its value, and the page then put the old
// one back: no diff shows that.
func checkKept(t *desk.OwnedTab, elements map[string]*page.Element, changes []ax.Change, values map[ax.ID]string) error {
	if len(values) == 0 || len(changes) >= len(values) {
		return nil
	}
	// A snapshot shows only the start of a long text, and of an editor's what it draws.
	readable := map[ax.ID]bool{}
	for _, e := range elements {
		value, given := values[e.ID]
		readable[e.ID] = given && e.Locator.Tag == "input" && len(value) < 100
	}
	for _, change := range changes {
		delete(readable, change.Node.ID)
	}
	for _, n := range t.Baseline().Tree {
		if !readable[n.ID] || !slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, n.Role) {
			continue
		}
		if !holdsValue(n, values[n.ID]) && !strings.Contains(n.Value, values[n.ID]) {
			return fault.New(fault.NotConfirmed, "The page undid what was typed, and the field is again %s.", n.Line(t.Refs.For(n)))
		}
	}
	return nil
}
