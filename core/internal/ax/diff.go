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
	Row   string
	Where Position
	// Cause is filled in by whoever read the page; Diff leaves it unknown.
	Cause Cause
}

// IsAlert is true of a message or dialog that the change put before the user.
func (c Change) IsAlert() bool {
	return c.Op == Gone || (c.Op != Removed && c.Node.isMessage())
}

// Diff lists what changed between two reads of a page. Lines that the page only
// rendered again are not changes, apart from alerts.
func Diff(before, after Tree) []Change {
	afterRows := after.Contexts()
	origin, kept := match(before, after, afterRows)
	return slices.Concat(present(before, after, origin, afterRows), removed(before, after, origin, kept), reordered(after, origin))
}

// present lists the lines that are new or have changed.
func present(before, after Tree, origin []int, rows []string) []Change {
	page := outlineOf(after)
	var changes []Change
	var gap ID
	for i, n := range after {
		change := Change{Op: New, Node: n, Row: rows[i]}
		j := origin[i]
		if j >= 0 {
			gap = n.ID
		}
		switch {
		case !reported(n):
			continue
		case j >= 0 && before[j].content() != n.content():
			change.Op = Changed
			change.Was, change.Node = aroundDifference(before[j], n)
		case j >= 0, n.Unread == "quiet":
			continue
		case n.Unread != "":
			change.Op = Changed
		}
		change.Where = page.position(i, gap)
		changes = append(changes, change)
	}
	return changes
}

// removed lists the lines that have gone.
func removed(before, after Tree, origin []int, kept []bool) []Change {
	if !slices.Contains(kept, false) {
		return nil
	}
	page := outlineOf(before)
	holdsKept := page.holding(kept)
	now := make([]int, len(before))
	for i, j := range origin {
		if j >= 0 {
			now[j] = i
		}
	}
	var changes []Change
	var where Position
	for i := 0; i < len(before); i++ {
		if kept[i] {
			where = Position{Index: now[i], Gap: after[now[i]].ID}
		}
		if kept[i] || !reported(before[i]) {
			continue
		}
		where.Panel = page.panel(i, holdsKept)
		changes = append(changes, Change{Op: Removed, Node: before[i], Where: where})
		// What was inside a row or dialog went with it.
		if !holdsKept[i] {
			i = before.end(i) - 1
		}
	}
	return changes
}

// reported is false of structure that says nothing by itself.
func reported(n Node) bool {
	namedTooltip := n.Role == "tooltip" && n.Name != ""
	return n.Kind != Structure || n.Value != "" || namedTooltip || n.Role == "img"
}

type content struct{ role, name, value, whole, states, cells string }

func (n Node) content() content {
	return content{role: n.Role, name: n.Name, value: n.Value, whole: n.Whole, states: n.States, cells: n.Cells}
}

// match gives, for each line after, the index of the same line before or -1,
// and for each line before whether it is still there.
func match(before, after Tree, afterRows []string) (origin []int, kept []bool) {
	index := make(map[ID]int, len(before))
	for i, n := range before {
		index[n.ID] = i
	}
	origin = make([]int, len(after))
	kept = make([]bool, len(before))
	for i, n := range after {
		j, ok := index[n.ID]
		origin[i] = -1
		if ok {
			origin[i] = j
			kept[j] = true
		}
	}
	type twin struct {
		content
		row string
	}
	lost := map[twin][]int{}
	for j, row := range before.Contexts() {
		if !kept[j] && before[j].Role != "alert" {
			key := twin{content: before[j].content(), row: row}
			lost[key] = append(lost[key], j)
		}
	}
	for i, n := range after {
		key := twin{content: n.content(), row: afterRows[i]}
		candidates := lost[key]
		if origin[i] < 0 && len(candidates) > 0 {
			origin[i] = candidates[0]
			kept[candidates[0]] = true
			lost[key] = candidates[1:]
		}
	}
	return origin, kept
}

// reordered reports lines that are all still there but in another order, as
// after sorting a table or dragging a card.
func reordered(after Tree, origin []int) []Change {
	var now, was []int
	for i := 0; i < len(after); i++ {
		n := after[i]
		if origin[i] >= 0 && n.Kind != Structure && n.Name != "" {
			now = append(now, i)
			was = append(was, origin[i])
			if n.Kind == Row {
				i = after.end(i) - 1
			}
		}
	}
	sorted := slices.Sorted(slices.Values(was))
	first := 0
	last := len(was)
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
