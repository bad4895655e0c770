package reply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// A diff longer than this is cut, and a cursor has the rest.
const (
	diffLines = 40
	diffChars = 2500
)

// Change is a changed line, with its element's ref if it has one.
type Change struct {
	ax.Change
	Ref string
}

// Shown is the node as the line shows it. Of one that has gone, only what
// identifies it is worth saying.
func (c Change) Shown() ax.Node {
	n := c.Node
	n.Name = ax.Clip(n.Name, 300)
	if c.Op != ax.Removed {
		return n
	}
	n.Value = ""
	n.Context = ""
	if n.Kind == ax.Control {
		n.States = ""
	}
	return n
}

// Line is the change without the word that starts it.
func (c Change) Line() string {
	line := c.Shown().Line(c.Ref)
	switch c.Op {
	case ax.Gone:
		return line + " (came and went)"
	case ax.Changed:
		return line + c.losses()
	}
	return line
}

// losses are the states and the value that the node no longer has, and so are not on its line.
func (c Change) losses() string {
	var text string
	was := strings.Fields(c.Was.States)
	now := strings.Fields(c.Node.States)
	for _, state := range []string{"checked", "disabled", "selected", "pressed", "invalid", "current"} {
		if slices.Contains(was, state) && !slices.Contains(now, state) {
			text += " (no longer " + state + ")"
		}
	}
	if c.Was.Value != "" && c.Node.Value == "" && !strings.Contains(c.Node.States, "value=") {
		text += ` value=""`
	}
	return text
}

// Words implements Fact.
func (c Change) Words() string { return string(c.Op) + " " + c.Line() }

// Diff is what changed in a page.
type Diff struct {
	Changes []Change
	// Rest are the changes that did not fit, and Cursor is how to get them.
	Rest   []Change
	Cursor string
}

// Ranked puts alerts first, if there are more changes than a reply shows.
func Ranked(changes []ax.Change) []ax.Change {
	if len(changes) <= diffLines {
		return changes
	}
	var alerts, others []ax.Change
	for _, change := range changes {
		if change.IsAlert() {
			alerts = append(alerts, change)
		} else {
			others = append(others, change)
		}
	}
	return append(alerts, others...)
}

// FitDiff keeps as many changes as a reply has room for, and always the first.
func FitDiff(changes []Change) Diff {
	chars := 0
	for i, change := range changes {
		chars += len(change.Words())
		if i == diffLines || chars > diffChars && i > 0 {
			return Diff{Changes: changes[:i], Rest: changes[i:]}
		}
	}
	return Diff{Changes: changes}
}

// Words implements Fact.
func (d Diff) Words() string {
	var lines []string
	for _, change := range d.Changes {
		lines = append(lines, change.Words())
	}
	if len(d.Rest) > 0 {
		lines = append(lines, fmt.Sprintf("… %d more changes: view_page cursor=%s", len(d.Rest), d.Cursor))
	}
	return strings.Join(lines, "\n")
}
