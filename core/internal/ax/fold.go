package ax

import "strings"

// leastFolded is the shortest run of nameless cells that becomes one line. A board of
// three by three, or a row of stars, keeps its refs.
const leastFolded = 30

// Folded makes one line of each long run of controls that nothing but their place
// tells apart, such as the cells of a chart. Buttons, as in a palette, keep their lines.
func (t Tree) Folded() Tree {
	folded := make(Tree, 0, len(t))
	for i := 0; i < len(t); {
		end := i + 1
		for end < len(t) && t.isNamelessCell(i) && t.isNamelessCell(end) && t[end].looksLike(t[i]) {
			end++
		}
		if end-i < leastFolded {
			folded = append(folded, t[i:end]...)
		} else {
			first := t[i]
			first.Alike = end - i - 1
			first.Context = ""
			folded = append(folded, first)
		}
		i = end
	}
	return folded
}

func (t Tree) isNamelessCell(i int) bool {
	n := t[i]
	isPressed := n.Role == "clickable" || n.Role == "gridcell"
	return isPressed && (n.Guessed || n.Name == "") && n.Value == "" && t.end(i) == i+1
}

// looksLike lets guesses for shapes differ, since those name a colour.
func (n Node) looksLike(first Node) bool {
	sameName := n.Name == first.Name || (n.isShape() && first.isShape())
	sameContext := n.Context == first.Context || n.isShape()
	return n.Depth == first.Depth && n.Role == first.Role && n.States == first.States && sameName && sameContext
}

func (n Node) isShape() bool {
	return strings.HasSuffix(n.Name, "rect") || strings.HasSuffix(n.Name, "circle")
}
