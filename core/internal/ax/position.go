package ax

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// longestLabel is the most bytes of a text that can be taken for a label, or for a bare value.
	longestLabel = 40
	// ownerReach is how many lines back a change's heading is looked for.
	ownerReach = 200
)

// Position says where in its page a change is. It is zero for one that has no line.
type Position struct {
	// Index is the line's place in the page as it is now. For a line that has
	// gone, it is that of the last line before it that stayed.
	Index int
	// Gap is that last line before it that stayed. Lines that took each other's
	// place, or came or went together, have the same.
	Gap ID
	// Owner is the name of the nearest row, heading or named part that the line is in.
	Owner string
	// Label is the short text just before a short text: "Total" for "12".
	Label string
	// Panel is the outermost part that has gone with a removed line, if any.
	Panel string
	// InDialog is true of a line inside a dialog or an alert.
	InDialog bool
}

// outline answers what a line of a tree is inside of.
type outline struct {
	tree    Tree
	parents []int
}

func outlineOf(t Tree) outline { return outline{tree: t, parents: t.parents()} }

func (o outline) isInside(i int, test func(Node) bool) bool {
	for p := o.parents[i]; p >= 0; p = o.parents[p] {
		if test(o.tree[p]) {
			return true
		}
	}
	return false
}

// isMessage is true of alerts and dialogs. A short view also makes notes of its first texts.
func (n Node) isMessage() bool {
	return n.Kind == Note && !slices.Contains([]string{"heading", "text", "row"}, n.Role)
}

// position is that of a line that is in the page now.
func (o outline) position(i int, gap ID) Position {
	return Position{Index: i, Gap: gap, Owner: o.owner(i), Label: o.label(i), InDialog: o.isInside(i, Node.isMessage)}
}

// owner walks back from a line, passing over the parts that ended before it.
func (o outline) owner(i int) string {
	ancestor := o.parents[i]
	for j := i - 1; j >= max(i-ownerReach, 0); j-- {
		n := o.tree[j]
		if j == ancestor {
			if n.Name != "" {
				return n.Name
			}
			ancestor = o.parents[j]
		} else if n.Role == "heading" && n.Name != "" && o.isHeadingOf(j, ancestor) {
			return n.Name
		}
	}
	return ""
}

// isHeadingOf is true of a heading that stands directly in a part, or in its header.
func (o outline) isHeadingOf(heading, part int) bool {
	p := o.parents[heading]
	if p >= 0 && p != part && o.tree[p].Role == "banner" {
		p = o.parents[p]
	}
	return p == part
}

func (o outline) label(i int) string {
	if i == 0 || o.parents[i-1] != o.parents[i] {
		return ""
	}
	before := o.tree[i-1]
	isShortText := func(n Node) bool { return n.Kind == Text && len(n.Name) <= longestLabel }
	if !isShortText(before) || !isShortText(o.tree[i]) || strings.ContainsFunc(before.Name, unicode.IsDigit) {
		return ""
	}
	return before.Name
}

// panel names the outermost ancestor of a line that has gone whole.
func (o outline) panel(i int, holdsKept []bool) string {
	var label string
	for p := o.parents[i]; p >= 0 && !holdsKept[p]; p = o.parents[p] {
		if o.tree[p].Name != "" || label == "" {
			label = Label(o.tree[p].Role, Clip(o.tree[p].Name, 80))
		}
	}
	return label
}

// holding marks the lines that are marked, or have a descendant that is.
func (o outline) holding(marked []bool) []bool {
	holds := make([]bool, len(marked))
	for i := len(marked) - 1; i >= 0; i-- {
		holds[i] = holds[i] || marked[i]
		if p := o.parents[i]; p >= 0 && holds[i] {
			holds[p] = true
		}
	}
	return holds
}
