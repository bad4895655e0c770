package ax

import (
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

// longestText is the longest text line; a longer run goes on in the next line,
// so that paging can reach all of it.
const longestText = 1000

// Filtered returns the lines that a filter shows.
func (t Tree) Filtered(f Filter) Tree {
	switch f {
	case All:
		return t.wholeRows().Where(func(n Node) bool { return n.Kind != Structure || n.Name != "" || n.Value != "" }, always).split()
	case TextOnly:
		return t.wholeRows().prose().split()
	default:
		return t.Where(
			func(n Node) bool { return n.Kind == Control || n.Kind == Note },
			func(n Node) bool { return n.Kind != Structure || (n.Name != "" && strings.HasSuffix(n.Role, "group")) })
	}
}

func always(Node) bool { return true }

// wholeRows names each row by all of its text where the name is only the start.
func (t Tree) wholeRows() Tree {
	whole := make(Tree, len(t))
	for i, n := range t {
		if n.Cells != "" && strings.HasSuffix(n.Name, "…") {
			n.Name = n.Cells
		}
		whole[i] = n
	}
	return whole
}

// prose keeps what a reader would read, once.
func (t Tree) prose() Tree {
	var lines Tree
	for i := 0; i < len(t); i++ {
		n := t[i]
		switch {
		case n.Kind == Row && n.Cells != "", n.Role == "heading":
			if n.Cells != "" {
				n.Name = n.Cells
			}
			// Their links are in their text already.
			for i+1 < len(t) && t[i+1].Depth > n.Depth && t[i+1].Kind != Row && t[i+1].Kind != Text {
				i++
			}
		case n.Kind == Text, n.Kind == Note:
		case n.Kind != Control || n.Inline || (n.Name == "" && n.Value == ""):
			continue
		}
		n.Depth = 0
		lines = append(lines, n)
	}
	return lines
}

// split breaks text lines at newlines and where they grow too long.
func (t Tree) split() Tree {
	lines := make(Tree, 0, len(t))
	for _, n := range t {
		if n.Kind != Text {
			lines = append(lines, n)
			continue
		}
		for text := range strings.SplitSeq(n.Name, "\n") {
			for text != "" {
				cut := breakAt(text)
				n.Name = text[:cut]
				text = text[cut:]
				lines = append(lines, n)
			}
		}
	}
	return lines
}

// breakAt is where the first line of a text ends: after a space if one is near,
// and never within a character.
func breakAt(text string) int {
	if len(text) <= longestText {
		return len(text)
	}
	cut := longestText
	for !utf8.RuneStart(text[cut]) && cut > longestText-utf8.UTFMax {
		cut--
	}
	space := strings.LastIndexByte(text[:cut], ' ')
	if space > cut/2 {
		return space + 1
	}
	return cut
}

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
	return strings.Repeat("  ", min(n.Depth, 12)) + n.Line(ref)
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
