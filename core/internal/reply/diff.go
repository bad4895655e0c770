package reply

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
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

// Words implements Fact. Beyond its line, a change says what it was and whose it is.
func (c Change) Words() string {
	was, now := differing(c.Was.Name, c.Node.Name)
	if c.Op != ax.Changed || c.Was.Role == "" || was == now {
		return string(c.Op) + " " + c.Line()
	}
	if c.Node.Kind != ax.Text {
		return fmt.Sprintf("%s %s (was %s)", c.Op, c.Line(), ax.Quote(ax.Clip(was, longestWas)))
	}
	c.Node.Name = now
	rest := strings.TrimPrefix(c.Line(), c.Node.Role+" ")
	return fmt.Sprintf("%s %s %s → %s%s", c.Op, c.Node.Role, ax.Quote(ax.Clip(was, longestWas)), rest, c.whose())
}

func (c Change) whose() string {
	var text string
	if c.Where.Label != "" {
		text = " after " + ax.Quote(c.Where.Label)
	}
	if c.Where.Owner != "" && c.Node.Context == "" {
		text += " in " + ax.Quote(ax.Clip(c.Where.Owner, 40))
	}
	return text
}

// longestWas is the most characters that are told of what a line used to say.
const longestWas = 60

// differing leaves out the start of two texts where that would hide their difference.
func differing(was, now string) (string, string) {
	const lead = 20
	common := 0
	for common < min(len(was), len(now)) && was[common] == now[common] {
		common++
	}
	if common < longestWas-lead || len(was) <= longestWas {
		return was, now
	}
	from := strings.LastIndexByte(was[:common-lead/2], ' ') + 1
	if from < common-2*lead {
		from = common - lead
		for !utf8.RuneStart(was[from]) && from > 0 {
			from--
		}
	}
	return "…" + was[from:], "…" + now[from:]
}

// foldKind is a way of telling several changes in one line.
type foldKind int

const (
	foldsNothing foldKind = iota
	foldsLikes
	foldsPanel
	foldsTogether
	foldsNoise
)

// named are the changes of a fold that its line tells in full.
func (it item) named() []Change {
	if it.fold == foldsNoise {
		return it.changes[:1]
	}
	return nil
}

func (it item) lines(cursor string) []string {
	first := it.head()
	example := ax.Label(first.Node.Role, ax.Clip(first.Node.Name, 80))
	count := len(it.changes)
	switch {
	case it.fold == foldsLikes:
		return []string{fmt.Sprintf("%s %s like %s (cursor=%s)", first.Op, ax.Count(count, "line"), example, cursor)}
	case it.fold == foldsPanel:
		return []string{fmt.Sprintf("%s %s, %d lines", first.Op, first.Where.Panel, count)}
	case it.fold == foldsTogether:
		return []string{fmt.Sprintf("%s %s and %d more lines (cursor=%s)", first.Op, example, count-1, cursor)}
	case it.fold == foldsNoise && count == 1:
		return []string{first.Words() + " (by itself)"}
	case it.fold == foldsNoise:
		return []string{fmt.Sprintf("%s (by itself, with %d more: cursor=%s)", first.Words(), count-1, cursor)}
	}
	return ChangeLines(it.changes)
}

// ChangeLines has a line for each change.
func ChangeLines(changes []Change) []string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = change.Words()
	}
	return lines
}

// Diff is what changed in a page, as Arrange has put it.
type Diff struct {
	// Shown are the changes that have a line of their own.
	Shown []Change
	// Rest are those that were folded or did not fit, and Cursor is how to get them.
	Rest   []Change
	Cursor string

	own     []item
	earlier []item
	// cut counts the changes that not even a fold tells of.
	cut int
}

// Words implements Fact. They leave out what earlier calls caused.
func (d Diff) Words() string {
	var lines []string
	for _, it := range d.own {
		lines = append(lines, it.lines(d.Cursor)...)
	}
	if d.cut > 0 {
		lines = append(lines, fmt.Sprintf("… %d more changes: view_page cursor=%s", d.cut, d.Cursor))
	}
	return strings.Join(lines, "\n")
}

// Earlier returns what earlier calls caused. stepOf numbers a call in the agent's run.
func (d Diff) Earlier(stepOf func(call int64) int) []Fact {
	var facts []Fact
	for _, it := range d.earlier {
		for i, line := range it.lines(d.Cursor) {
			facts = append(facts, LateChange{Line: line, Step: stepOf(it.changes[i].Cause.Call)})
		}
	}
	return facts
}

// LateChange is a change that an earlier call caused, and its reply did not tell.
type LateChange struct {
	Line string
	Step int
}

// Words implements Fact.
func (l LateChange) Words() string { return l.Line + FromCall(l.Step) }

// FromCall ends a line with the call that caused it, by the number that the screen and
// the recording have for it. Zero is a call of another run.
func FromCall(step int) string {
	if step == 0 {
		return " (from an earlier call)"
	}
	return fmt.Sprintf(" (from call %d)", step)
}

// Earlier is all that a reply tells which its own call did not cause. It comes last.
type Earlier []Fact

// Words implements Fact.
func (e Earlier) Words() string {
	if len(e) == 0 {
		return ""
	}
	return "Before this call:\n" + strings.Join(Words(e), "\n")
}
