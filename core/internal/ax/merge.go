package ax

// passingTexts is how many plain texts that came and went are worth telling.
const passingTexts = 3

// Merge folds the diffs of several reads in a row into one that ends at now. A
// message that appeared and is no longer there becomes Gone.
func Merge(changes []Change, now Tree) []Change {
	present := make(map[ID]bool, len(now))
	names := make(map[string]bool, len(now))
	for _, n := range now {
		present[n.ID] = true
		names[n.Name] = true
	}
	folded := foldByNode(changes)
	merged := folded[:0]
	texts := 0
	for _, c := range folded {
		lost := c.Node.ID != (ID{}) && !present[c.Node.ID]
		switch {
		case c.Op == Changed && c.Was.content() == c.Node.content():
			continue
		case lost && c.Op == New && !names[c.Node.Name]:
			if !c.IsAlert() && c.Node.Kind != Text {
				continue
			}
			c.Op = Gone
		}
		if c.Op == Gone && c.Node.Kind == Text {
			texts++
			if texts > passingTexts {
				continue
			}
		}
		merged = append(merged, c)
	}
	return merged
}

// foldByNode leaves one change for each line.
func foldByNode(changes []Change) []Change {
	var folded []Change
	index := map[ID]int{}
	for _, c := range changes {
		i, again := index[c.Node.ID]
		if !again || c.Node.ID == (ID{}) {
			index[c.Node.ID] = len(folded)
			folded = append(folded, c)
			continue
		}
		cause := folded[i].Cause.Or(c.Cause)
		first := &folded[i]
		switch {
		case first.Op == Gone:
			*first = c
		case first.Op == New && c.Op == Removed:
		case first.Op == New:
			first.Node = c.Node
		case first.Op == Removed:
			*first = Change{Op: Changed, Node: c.Node, Was: first.Node, Row: c.Row, Where: c.Where}
		default:
			first.Op = c.Op
			first.Node = c.Node
		}
		folded[i].Cause = cause
	}
	return folded
}
