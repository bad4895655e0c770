package ax

import (
	"slices"
	"strings"
)

// Op is what happened to a line.
type Op string

// The operations of a diff.
const (
	New     Op = "NEW"
	Changed Op = "CHANGED"
	Removed Op = "REMOVED"
	Gone    Op = "GONE" // it came and went between two reads
)

// Change is one line of a diff.
type Change struct {
	Op   Op
	Node Node
	// Was is the line before it changed.
	Was Node
	// Row is the context of a control.
	Row string
	// Cause is filled in by whoever read the page; Diff leaves it unknown.
	Cause Cause
}

// IsAlert is true of a message or dialog that the change put before the user.
func (c Change) IsAlert() bool {
	return c.Op == Gone || c.Op != Removed && c.Node.Kind == Note && c.Node.Role != "heading"
}

// Diff lists what changed between two reads of a page. Lines that the page only
// rendered again are not changes, apart from alerts.
func Diff(before, after Tree) []Change {
	afterRows := after.Contexts()
	origin, kept := match(before, after, afterRows)
	var changes []Change
	for i, n := range after {
		change := Change{Op: New, Node: n, Row: afterRows[i]}
		switch j := origin[i]; {
		case !reported(n):
			continue
		case j >= 0 && before[j].content() != n.content():
			change.Op, change.Was = Changed, before[j]
		case j >= 0, n.Unread == "quiet":
			continue
		case n.Unread != "":
			change.Op = Changed
		}
		changes = append(changes, change)
	}
	for i := 0; i < len(before); i++ {
		if n := before[i]; !kept[i] && reported(n) {
			changes = append(changes, Change{Op: Removed, Node: n})
			// What was inside a row or dialog went with it.
			if end := before.end(i); !slices.Contains(kept[i:end], true) {
				i = end - 1
			}
		}
	}
	return append(changes, reordered(after, origin)...)
}

func reported(n Node) bool {
	return n.Kind != Structure || n.Value != "" || n.Role == "tooltip" && n.Name != "" || n.Role == "img"
}

type content struct{ role, name, value, states, cells string }

func (n Node) content() content { return content{n.Role, n.Name, n.Value, n.States, n.Cells} }

// match gives, for each line after, the index of the same line before or -1,
// and for each line before whether it is still there.
func match(before, after Tree, afterRows []string) (origin []int, kept []bool) {
	index := make(map[ID]int, len(before))
	for i, n := range before {
		index[n.ID] = i
	}
	origin, kept = make([]int, len(after)), make([]bool, len(before))
	for i, n := range after {
		j, ok := index[n.ID]
		if origin[i] = -1; ok {
			origin[i], kept[j] = j, true
		}
	}
	type twin struct {
		content
		row string
	}
	lost := map[twin][]int{}
	for j, row := range before.Contexts() {
		if !kept[j] && before[j].Role != "alert" {
			key := twin{before[j].content(), row}
			lost[key] = append(lost[key], j)
		}
	}
	for i, n := range after {
		key := twin{n.content(), afterRows[i]}
		if js := lost[key]; origin[i] < 0 && len(js) > 0 {
			origin[i], kept[js[0]], lost[key] = js[0], true, js[1:]
		}
	}
	return origin, kept
}

// reordered reports lines that are all still there but in another order, as
// after sorting a table or dragging a card.
func reordered(after Tree, origin []int) []Change {
	var now, was []int
	for i := 0; i < len(after); i++ {
		if n := after[i]; origin[i] >= 0 && n.Kind != Structure && n.Name != "" {
			now, was = append(now, i), append(was, origin[i])
			if n.Kind == Row {
				i = after.end(i) - 1
			}
		}
	}
	sorted := slices.Sorted(slices.Values(was))
	first, last := 0, len(was)
	for first < last && was[first] == sorted[first] {
		first++
	}
	for last > first && was[last-1] == sorted[last-1] {
		last--
	}
	if first == last {
		return nil
	}
	var names []string
	for _, i := range now[first:min(last, first+8)] {
		names = append(names, Quote(Clip(after[i].Name, 30)))
	}
	if last-first > len(names) {
		names = append(names, "…")
	}
	return []Change{{Op: Changed, Node: Node{Kind: Text, Role: "order", States: "now " + strings.Join(names, ", ")}}}
}
