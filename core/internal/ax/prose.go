package ax

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestText is the longest text line; a longer run goes on in the next line,
// so that paging can reach all of it.
const longestText = 1000

// labelLength is how much of a name stands above the text that it was cut from.
const labelLength = 30

// wholeTexts gives each text whole and once: a row by all of its cells, and a long
// value or message as text below its line.
func (t Tree) wholeTexts() Tree {
	whole := make(Tree, 0, len(t))
	for i, n := range t {
		isCut := strings.HasSuffix(n.Name, "…")
		switch {
		case n.Cells != "" && (isCut || strings.Contains(n.Cells, "  ") || strings.Contains(n.Cells, "\t")):
			n.Name = expandTabs(n.Cells)
			n.Cells = n.Name
		case isCut && slices.ContainsFunc(t[i+1:t.end(i)], isText):
			n.Name = Clip(n.Name, labelLength)
		}
		if n.Whole == "" && !strings.Contains(n.Value, "\t") {
			whole = append(whole, n)
			continue
		}
		value := Node{ID: n.ID, Depth: n.Depth + 1, Kind: Text, Role: "text", Name: cmp.Or(n.Whole, n.Value), InView: n.InView}
		n.Whole = ""
		n.Value = ""
		whole = append(whole, n, value)
	}
	return whole
}

func isText(n Node) bool { return n.Kind == Text }

// expandTabs keeps indentation that printing would make one space of.
func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// prose keeps what a reader would read, once.
func (t Tree) prose() Tree {
	var lines Tree
	// said is the last line with lines inside it, which end at saidUntil.
	var said Node
	saidUntil := 0
	for i := 0; i < len(t); i++ {
		n := t[i]
		if i < saidUntil && n.isPartOf(said) {
			continue
		}
		switch {
		case n.Kind == Row && n.Cells != "", n.Role == "heading":
			n.Name = cmp.Or(n.Cells, n.Name)
			// Their links are in their text already, but the values of their fields are not.
			for i+1 < len(t) && t[i+1].Depth > n.Depth && t[i+1].addsNothingToRow() {
				i++
			}
		case n.Kind == Text, n.Kind == Note:
		case n.Kind != Control || n.Inline || (n.Name == "" && n.Value == ""):
			continue
		}
		if n.Kind != Text && t.end(i) > i+1 && t[i].ID == n.ID {
			said = n
			saidUntil = t.end(i)
		}
		n.Depth = 0
		lines = append(lines, n)
	}
	return lines
}

// isPartOf is true of a heading or message whose words a line around it has as its name.
func (n Node) isPartOf(outer Node) bool {
	return n.Kind == Note && n.Name != "" && strings.Contains(outer.Name, n.Name)
}

func (n Node) addsNothingToRow() bool { return n.Kind != Row && n.Kind != Text && n.Value == "" }

// split breaks text lines at newlines and where they grow too long.
func (t Tree) split() Tree {
	lines := make(Tree, 0, len(t))
	for _, n := range t {
		if n.Kind != Text {
			lines = append(lines, n)
			continue
		}
		for text := range strings.SplitSeq(expandTabs(n.Name), "\n") {
			for more := true; more; more = text != "" {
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

// aroundDifference gives both sides of a change to a long value as the part in which
// they begin to differ, unless their starts show that already.
func aroundDifference(was, now Node) (Node, Node) {
	const lead, length = 40, 200
	before := []rune(cmp.Or(was.Whole, was.Value))
	after := []rune(cmp.Or(now.Whole, now.Value))
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if same < length-lead || was.Whole == now.Whole {
		return was, now
	}
	was.Value = Clip("…"+string(before[same-lead:]), length)
	now.Value = Clip("…"+string(after[same-lead:]), length)
	return was, now
}
