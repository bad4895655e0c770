package ax

// passingTexts is how many plain texts that came and went are worth telling.
const passingTexts = 3

// Merge folds the diffs of several reads in a row into one that ends at now. A
// message that appeared and is no longer there becomes Gone.
func Merge(changes []Change, now Tree) []Change {
	present := make(map[ID]bool, len(now))
	names := make(map[string]bool, len(now))
	for _, n := range now {
		present[n.ID], names[n.Name] = true, true
	}
	var folded []Change
	index := map[ID]int{}
	for _, c := range changes {
		i, again := index[c.Node.ID]
		if !again || c.Node.ID == (ID{}) {
			index[c.Node.ID], folded = len(folded), append(folded, c)
			continue
		}
		cause := folded[i].Cause.Or(c.Cause)
		switch first := &folded[i]; {
		case first.Op == Gone:
			*first = c
		case first.Op == New && c.Op == Removed:
		case first.Op == New:
			first.Node = c.Node
		case first.Op == Removed:
			*first = Change{Op: Changed, Node: c.Node, Was: first.Node, Row: c.Row}
		default:
			first.Op, first.Node = c.Op, c.Node
		}
		folded[i].Cause = cause
	}
	merged, texts := folded[:0], 0
	for _, c := range folded {
		switch lost := c.Node.ID != (ID{}) && !present[c.Node.ID]; {
		case c.Op == Changed && c.Was.content() == c.Node.content():
			continue
		case lost && c.Op == New && !names[c.Node.Name]:
			if !c.IsAlert() && c.Node.Kind != Text {
				continue
			}
			c.Op = Gone
		}
		if c.Op == Gone && c.Node.Kind == Text {
			if texts++; texts > passingTexts {
				continue
			}
		}
		merged = append(merged, c)
	}
	return merged
}
