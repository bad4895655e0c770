// Package ax is the accessibility snapshot as data: its lines, the views and
// diffs made from them, refs, the syntax of targets, and how page text is
// written into a reply. It does no I/O.
package ax

import (
	"cmp"
	"slices"
)

// ID names a line for as long as its document lives.
type ID struct{ Doc, Key int }

// Kind is what a line is for.
type Kind string

// The kinds of line.
const (
	Control   Kind = "control"   // has a ref
	Text      Kind = "text"      // a run of text
	Note      Kind = "note"      // a heading, alert or dialog
	Row       Kind = "row"       // gives its controls a context
	Structure Kind = "structure" // a landmark, table or image
	Frame     Kind = "frame"
)

// Node is one line of a snapshot.
type Node struct {
	ID    ID  `json:"-"`
	Depth int `json:"-"`

	Kind   Kind   `json:"kind"`
	Role   string `json:"role"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	States string `json:"states"`
	// Whole is all of a value that is cut short.
	Whole string `json:"whole"`
	// Guessed is true if the name, or the role of a dialog, is not the page's own word.
	Guessed bool `json:"guessed"`
	// Alike counts the lines after this one that Folded has left out.
	Alike int `json:"-"`
	// Context tells a control from others of its name where no row does.
	Context string `json:"context"`
	// Cells is a row's whole text.
	Cells  string `json:"cells"`
	InView bool   `json:"inView"`
	// Inline marks a control whose name is part of a text line.
	Inline bool `json:"inline"`
	Modal  bool `json:"modal"`
	// Aside marks a line around the main content. Only MarkAside sets it.
	Aside bool `json:"-"`
	// Unread marks a line from a part of the page that had not been read before:
	// "touched" if the page changed it, else "quiet".
	Unread string `json:"unread"`
}

// Label is the role and name: button "Save".
func (n Node) Label() string { return Label(n.Role, n.Name) }

// Label prints a role and a name.
func Label(role, name string) string {
	if name == "" {
		return role
	}
	return role + " " + Quote(name)
}

// Line prints the node without indentation. ref may be empty.
func (n Node) Line(ref string) string { return n.Recorded(ref).String() }

// Tree is the lines of a page in document order.
type Tree []Node

// end is the index after the last descendant of line i.
func (t Tree) end(i int) int {
	end := i + 1
	for end < len(t) && t[end].Depth > t[i].Depth {
		end++
	}
	return end
}

// parents gives the index of each line's parent, or -1.
func (t Tree) parents() []int {
	parents := make([]int, len(t))
	for i, n := range t {
		p := i - 1
		for p >= 0 && t[p].Depth >= n.Depth {
			p = parents[p]
		}
		parents[i] = p
	}
	return parents
}

// Contexts gives each line's row, or whatever else tells it from its twins.
func (t Tree) Contexts() []string {
	rows := make([]string, len(t))
	contexts := make([]string, len(t))
	for i, p := range t.parents() {
		if p >= 0 {
			rows[i] = rows[p]
			if t[p].Kind == Row || t[p].Role == "clickable" {
				rows[i] = t[p].Label()
			}
		}
		contexts[i] = cmp.Or(rows[i], t[i].Context)
	}
	return contexts
}

// keep returns the marked lines, each as deep as it has marked ancestors.
func (t Tree) keep(marked []bool) Tree {
	var kept Tree
	below := make([]int, len(t))
	for i, p := range t.parents() {
		if p >= 0 {
			below[i] = below[p]
		}
		if marked[i] {
			n := t[i]
			n.Depth = below[i]
			kept = append(kept, n)
			below[i]++
		}
	}
	return kept
}

// Where returns the lines that pass test, with those of their ancestors that
// pass around.
func (t Tree) Where(test, around func(Node) bool) Tree {
	marked := make([]bool, len(t))
	holds := make([]bool, len(t))
	parents := t.parents()
	for i, n := range slices.Backward(t) {
		marked[i] = test(n) || (holds[i] && around(n))
		p := parents[i]
		if p >= 0 && (marked[i] || holds[i]) {
			holds[p] = true
		}
	}
	return t.keep(marked)
}

// ModalFirst moves the topmost modal dialog to the front.
func (t Tree) ModalFirst() Tree {
	for i, n := range slices.Backward(t) {
		if !n.Modal {
			continue
		}
		end := t.end(i)
		moved := slices.Concat(t[i:end], t[:i], t[end:])
		for j := range end - i {
			moved[j].Depth -= n.Depth
			moved[j].InView = true
		}
		return moved
	}
	return t
}

// Blank is why a page, or an element, has no lines.
type Blank struct {
	// Reason is loading, hidden, pictures, unrendered or empty.
	Reason string `json:"reason"`
	// Detail is what hides it, or the element that scripts have not filled.
	Detail string `json:"detail"`
}
