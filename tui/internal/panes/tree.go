package panes

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
)

// tree is a page's snapshot, ready to be searched.
type tree struct {
	nodes []recordings.Node
	// parents has the index of each node's parent, or -1, and texts its line in lower case.
	parents []int
	texts   []string
	unsent  int
}

func newTree(snapshot recordings.Tree) *tree {
	t := &tree{nodes: snapshot.Nodes}
	if snapshot.Cut {
		t.nodes = append(t.nodes, recordings.Node{Role: "…", States: "the rest of the page was not kept"})
	}
	for i, node := range t.nodes {
		parent := i - 1
		for parent >= 0 && t.nodes[parent].Depth >= node.Depth {
			parent = t.parents[parent]
		}
		t.parents = append(t.parents, parent)
		t.texts = append(t.texts, strings.ToLower(node.String()))
		if !node.Sent {
			t.unsent++
		}
	}
	return t
}

// treeQuery says which nodes to show.
type treeQuery struct {
	// whole adds the nodes that the agent was not sent. A filter always searches those too.
	whole  bool
	filter string
	// ref is the element on which the cursor starts.
	ref string
}

// treeView is the answer to a query.
type treeView struct {
	tree  *tree
	query treeQuery
	// whole is also true if there would be nothing to show otherwise.
	whole bool
	// rows has the index of the node on each row.
	rows  []int
	start int
}

func (t *tree) view(query treeQuery) *treeView {
	v := &treeView{tree: t, query: query, whole: query.whole || query.filter != "" || t.unsent == len(t.nodes)}
	shown := func(i int) bool { return v.whole || t.nodes[i].Sent }
	first := -1
	switch {
	case query.filter != "":
		var found []bool
		found, first = t.search(session.Words(query.filter))
		shown = func(i int) bool { return found[i] }
	case query.ref != "":
		first = slices.IndexFunc(t.nodes, func(n recordings.Node) bool { return n.Ref == query.ref })
	case v.whole:
		// Whoever picks needs an element under the cursor.
		first = slices.IndexFunc(t.nodes, func(n recordings.Node) bool { return n.Ref != "" })
	}
	for i := range t.nodes {
		if !shown(i) {
			continue
		}
		if i == first {
			v.start = len(v.rows)
		}
		v.rows = append(v.rows, i)
	}
	return v
}

// wordSet has a bit for each word of a filter.
type wordSet uint64

// search finds the nodes that have each word in their own line or in an
// ancestor's, so that "beta delete" finds the button in Beta's row, and their
// ancestors. best is the likeliest element meant.
func (t *tree) search(words []string) (found []bool, best int) {
	words = words[:min(len(words), 32)]
	all := wordSet(1)<<len(words) - 1
	found = make([]bool, len(t.nodes))
	inherited := make([]wordSet, len(t.nodes))
	best = -1
	bestRank := -1
	for i, text := range t.texts {
		var own wordSet
		for n, word := range words {
			if strings.Contains(text, word) {
				own |= 1 << n
			}
		}
		inherited[i] = own
		if t.parents[i] >= 0 {
			inherited[i] |= inherited[t.parents[i]]
		}
		if inherited[i] != all {
			continue
		}
		for up := i; up >= 0 && !found[up]; up = t.parents[up] {
			found[up] = true
		}
		rank := rankOf(t.nodes[i], own, all)
		if rank > bestRank {
			best = i
			bestRank = rank
		}
	}
	return found, best
}

// rankOf prefers controls, and among them those with more of the words in their own line.
func rankOf(node recordings.Node, own, all wordSet) int {
	switch {
	case node.Ref == "":
		return 0
	case own == 0:
		return 1
	case own != all:
		return 2
	}
	return 3
}

// nodeAt is the zero Node if there is no view or no such row.
func (v *treeView) nodeAt(row int) recordings.Node {
	if v == nil || row >= len(v.rows) {
		return recordings.Node{}
	}
	return v.tree.nodes[v.rows[row]]
}

// find is the row of an element, or else the first row.
func (v *treeView) find(ref string) int {
	return max(slices.IndexFunc(v.rows, func(i int) bool { return v.tree.nodes[i].Ref == ref }), 0)
}

func (v *treeView) body() Body {
	body := Body{Len: len(v.rows), Row: v.row, HasCursor: true, Start: v.start, Empty: "The page is empty."}
	switch {
	case v.tree.unsent == 0:
	case v.whole:
		body.Note = draw.Line{draw.Faint.Span("░ "), draw.Dim.Spanf("%d not sent to the model", v.tree.unsent)}
	default:
		body.Note = draw.Dim.Linef("%d more not sent to the model · w", v.tree.unsent)
	}
	return body
}

func (v *treeView) row(i int) draw.Line {
	node := v.nodeAt(i)
	text := nodeLine(node)
	var mark draw.Span
	if v.whole && v.tree.unsent > 0 {
		mark = draw.Gap(2)
	}
	switch {
	case !node.Sent:
		mark = draw.Faint.Span("░ ")
		text = text.In(draw.Dim)
	case node.Ref != "" && node.Ref == v.query.ref:
		text = text.With(draw.Bold)
	}
	return draw.Line{mark, draw.Gap(2 * min(node.Depth, 16))}.Add(text...)
}

// nodeLine colours a node as a snapshot prints it. Each part is what printing
// one more field adds to the line.
func nodeLine(node recordings.Node) draw.Line {
	role := recordings.Node{Role: node.Role}.String()
	name := strings.TrimPrefix(node.Label(), role)
	start := recordings.Node{Ref: node.Ref, Role: node.Role, Name: node.Name}.String()
	states := strings.TrimPrefix(node.String(), start)
	if node.Ref == "" {
		return draw.Line{draw.Dim.Span(role), draw.Text.Span(name), draw.Dim.Span(states)}
	}
	return controlLine("["+node.Ref+"]", " "+role, name, states)
}
