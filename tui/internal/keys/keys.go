// Package keys has the key table, which drives dispatch, the footer, a card's
// keys, the help and the documentation.
package keys

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Group is a heading in the help.
type Group string

// The groups.
const (
	Move       Group = "Move"
	Look       Group = "Look"
	General    Group = "General"
	Card       Group = "When a call waits"
	Steer      Group = "Steer"
	Recordings Group = "Recordings"
)

// Groups lists the groups in the order of the help.
func Groups() []Group { return []Group{Move, Look, General, Card, Steer, Recordings} }

// Binding is a row of the key table.
type Binding struct {
	Group Group
	// Keys are Bubble Tea's names, separated by spaces.
	Keys string
	// Shown stands for the keys on the screen. Without it the first key does.
	Shown string
	// Hint is for the footer or the card. A row without one is left out there.
	Hint string
	// Help is for the help and the docs. A row without one is left out there.
	Help string
	// Detail follows Help where there is room.
	Detail string
	// When says whether the binding applies now. Nil means always.
	When Condition
	// Do is the action. DoKey takes its place if the action depends on the key.
	Do    func()
	DoKey func(key string)
}

// Condition is something about the screen that is true or not.
type Condition func() bool

// All holds when every condition does. It stops at the first that does not, and skips nil.
func All(conditions ...Condition) Condition {
	return func() bool {
		for _, holds := range conditions {
			if holds != nil && !holds() {
				return false
			}
		}
		return true
	}
}

// Not holds when the condition does not.
func Not(holds Condition) Condition { return func() bool { return !holds() } }

// Label stands for the binding's keys.
func (b Binding) Label() string { return cmp.Or(b.Shown, b.firstKey()) }

func (b Binding) firstKey() string {
	first, _, _ := strings.Cut(b.Keys, " ")
	return first
}

func (b Binding) applies() bool { return b.When == nil || b.When() }

func (b Binding) has(key string) bool {
	for own := range strings.SplitSeq(b.Keys, " ") {
		if own == key {
			return true
		}
	}
	return false
}

// Run does the binding's action.
func (b Binding) Run(key string) {
	if b.DoKey != nil {
		b.DoKey(key)
		return
	}
	b.Do()
}

// In puts bindings into a group.
func In(group Group, bindings []Binding) Table {
	for i := range bindings {
		bindings[i].Group = group
	}
	return bindings
}

// Table is in order of precedence: a key goes to the first row that applies.
type Table []Binding

// Press does what a key means now, if anything.
func (t Table) Press(key string) {
	for _, b := range t {
		if b.has(key) && b.applies() {
			b.Run(key)
			return
		}
	}
}

// Hints lists the bindings that have a hint and that a key could reach now.
func (t Table) Hints() []*Binding {
	var hints []*Binding
	taken := make([]string, 0, len(t))
	for i := range t {
		b := &t[i]
		if !b.applies() {
			continue
		}
		if b.Hint != "" && !slices.Contains(taken, b.firstKey()) {
			hints = append(hints, b)
		}
		taken = slices.AppendSeq(taken, strings.SplitSeq(b.Keys, " "))
	}
	return hints
}

// Documented lists the bindings of a group that the help and the docs show.
func (t Table) Documented(group Group) Table {
	return slices.DeleteFunc(slices.Clone(t), func(b Binding) bool { return b.Group != group || b.Help == "" })
}

// Hint draws a key and what it does.
func Hint(key, action string) draw.Line {
	return draw.Line{(draw.Accent | draw.Bold).Span(key), draw.Dim.Span(" " + action)}
}

// Direction is -1 for the keys that mean back, left or up, and otherwise 1.
func Direction(key string) int {
	switch key {
	case "[", "h", "left", "shift+tab", "k", "up", "g", "home", "pgup", "ctrl+u":
		return -1
	}
	return 1
}

// Arrow is the direction of an arrow key, whatever its modifiers. It is zero for other keys.
func Arrow(key string) image.Point {
	directions := map[string]image.Point{"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1}}
	return directions[key[strings.LastIndex(key, "+")+1:]]
}
