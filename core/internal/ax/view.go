package ax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Filter chooses the lines of a view.
type Filter string

// The filters.
const (
	Interactive Filter = "interactive"
	All         Filter = "all"
	TextOnly    Filter = "text"
)

// Filtered returns the lines that a filter shows.
func (t Tree) Filtered(f Filter) Tree {
	switch f {
	case All:
		saysSomething := func(n Node) bool { return n.Kind != Structure || n.Name != "" || n.Value != "" }
		return t.wholeTexts().Where(saysSomething, always).split()
	case TextOnly:
		return t.wholeTexts().prose().split()
	default:
		return t.Where(
			func(n Node) bool { return n.Kind == Control || n.Kind == Note },
			func(n Node) bool { return n.Kind != Structure || (n.Name != "" && strings.HasSuffix(n.Role, "group")) })
	}
}

func always(Node) bool { return true }

// Budget limits a view.
type Budget struct{ Chars, Lines int }

// Fit splits the lines into those that fit the budget, taken in an order, and the
// rest. Ancestors of a line go with it.
func (t Tree) Fit(b Budget, order Order, size func(Node) int) (shown, rest Tree) {
	parents := t.parents()
	taken := make([]bool, len(t))
	some := false
	take := func(i int) bool {
		chars := 0
		lines := 0
		for j := i; j >= 0 && !taken[j]; j = parents[j] {
			chars += size(t[j]) + 1
			lines++
		}
		// One line always goes, or paging would never get past it.
		if some && (chars > b.Chars || lines > b.Lines) {
			return false
		}
		b.Chars -= chars
		b.Lines -= lines
		some = true
		for j := i; j >= 0 && !taken[j]; j = parents[j] {
			taken[j] = true
		}
		return true
	}
	for _, i := range t.priority(order, b.Chars, size) {
		if !take(i) {
			break
		}
	}
	left := make([]bool, len(t))
	for i := range t {
		for j := i; !taken[i] && j >= 0 && !left[j]; j = parents[j] {
			left[j] = true
		}
	}
	return t.keep(taken), t.keep(left)
}

// Print is the line as a view with this filter shows it.
func (n Node) Print(f Filter, ref string) string {
	if f == TextOnly && n.Kind == Text {
		// Bare text must not pass for one of a reply's own lines.
		return "  " + Plain(n.Name)
	}
	line := strings.Repeat("  ", min(n.Depth, 12)) + n.Line(ref)
	if n.Whole != "" {
		line += " (filter=text has all of it)"
	}
	if n.Alike > 0 {
		line += fmt.Sprintf(" and %d more like it (a query lists them)", n.Alike)
	}
	return line
}

// Leading is the interactive filter plus the first texts on screen, up to a
// number of characters.
func (t Tree) Leading(chars int) Tree {
	led := make(Tree, len(t))
	for i, n := range t {
		onlyText := n.Kind == Text || (n.Kind == Row && t.end(i) == i+1)
		if onlyText && n.InView && !n.Aside && chars > 20 {
			n.Kind = Note
			n.Name = Clip(n.Name, chars)
			chars -= utf8.RuneCountInString(n.Name) + len(`text ""`)
		}
		led[i] = n
	}
	return led.Filtered(Interactive)
}
