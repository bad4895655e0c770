package panes

import (
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Tree is a page's snapshot.
type Tree struct {
	Lines  []TreeLine
	unsent int

	// shown caches the last selection, which a keystroke seldom changes.
	shown struct {
		valid, whole bool
		filter, ref  string
		lines        []int
		start        int
	}
}

// TreeLine is one node of a snapshot.
type TreeLine struct {
	// Text has no indentation.
	Text  string
	Ref   string
	Depth int
	// Sent is true if the agent has been told of the node.
	Sent   bool
	parent int
}

// ParseTree reads the blob of a page event.
func ParseTree(blob []byte) *Tree {
	t := &Tree{}
	for line := range strings.Lines(string(blob)) {
		if line = strings.TrimRight(line, "\n"); len(line) < 2 {
			continue
		}
		text := strings.TrimLeft(line[1:], " ")
		l := TreeLine{Text: text, Depth: (len(line) - 1 - len(text)) / 2, Sent: line[0] == '+', parent: len(t.Lines) - 1}
		l.Ref, _, _, _ = split(text)
		for l.parent >= 0 && t.Lines[l.parent].Depth >= l.Depth {
			l.parent = t.Lines[l.parent].parent
		}
		if !l.Sent {
			t.unsent++
		}
		t.Lines = append(t.Lines, l)
	}
	return t
}

// split takes `[e3] textbox "Name" value="x"` apart. All but ref keep their spaces.
func split(text string) (ref, role, name, states string) {
	if head, rest, ok := strings.Cut(text, "]"); ok && len(head) > 2 && strings.HasPrefix(head, "[e") && strings.Trim(head[2:], "0123456789") == "" {
		ref, text = head[1:], rest
	}
	open := strings.IndexByte(text, '"')
	if open < 0 || strings.Contains(text[:open], "=") {
		if i := strings.IndexByte(strings.TrimPrefix(text, " "), ' '); i >= 0 {
			return ref, text[:i+1], "", text[i+1:]
		}
		return ref, text, "", ""
	}
	end := open + 1
	for ; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	end = min(end+1, len(text))
	return ref, text[:open], text[open:end], text[end:]
}

// Node colours a line of a snapshot and changes none of its characters.
func Node(text string) draw.Line {
	ref, role, name, states := split(text)
	if ref == "" {
		return draw.Line{draw.Dim.S(role), draw.Text.S(name), draw.Dim.S(states)}
	}
	return draw.Line{draw.Accent.S("[" + ref + "]"), draw.Info.S(role), draw.Text.S(name), draw.Dim.S(states)}
}

// Label is the node's role and name.
func (l TreeLine) Label() string {
	_, role, name, _ := split(l.Text)
	return strings.TrimSpace(role + name)
}

// Editable is true of a field that takes typed text.
func (l TreeLine) Editable() bool {
	_, role, _, _ := split(l.Text)
	return l.Secret() || slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, strings.TrimSpace(role))
}

// Choice is true of a field that has options.
func (l TreeLine) Choice() bool {
	_, role, _, _ := split(l.Text)
	return slices.Contains([]string{"combobox", "listbox"}, strings.TrimSpace(role))
}

// Secret is true of a field whose text must not be shown.
func (l TreeLine) Secret() bool {
	_, _, _, states := split(l.Text)
	words := strings.Fields(states)
	return slices.Contains(words, "secret") || slices.Contains(words, "value=[redacted]")
}

// At is the node on a row of the body that View returned last.
func (t *Tree) At(row int) (TreeLine, bool) {
	if t == nil || row < 0 || row >= len(t.shown.lines) {
		return TreeLine{}, false
	}
	return t.Lines[t.shown.lines[row]], true
}

// View shows the lines that the agent was sent, or the whole tree with the
// others marked. A filter searches the whole tree. The cursor starts on ref.
func (t *Tree) View(whole bool, filter, ref string) Body {
	whole = whole || filter != "" || t.unsent == len(t.Lines)
	if s := &t.shown; !s.valid || s.whole != whole || s.filter != filter || s.ref != ref {
		s.valid, s.whole, s.filter, s.ref = true, whole, filter, ref
		s.lines, s.start = t.choose(whole, filter, ref)
	}
	lines := t.shown.lines
	b := Body{Len: len(lines), Pick: true, Start: t.shown.start, Empty: "The page is empty."}
	b.Row = func(i int) draw.Line {
		l := t.Lines[lines[i]]
		mark, text := draw.Gap(2), Node(l.Text)
		if !l.Sent {
			mark, text = draw.Faint.S("░ "), text.In(draw.Dim)
		} else if l.Ref != "" && l.Ref == ref {
			text = text.With(draw.Bold)
		}
		if !whole || t.unsent == 0 {
			mark = draw.Gap(0)
		}
		return draw.Line{mark, draw.Gap(2 * min(l.Depth, 16))}.Add(text...)
	}
	switch {
	case t.unsent == 0:
	case whole:
		b.Note = draw.Line{draw.Faint.S("░ "), draw.Dim.F("%d not sent to the model", t.unsent)}
	default:
		b.Note = draw.Line{draw.Dim.F("%d more not sent to the model · w", t.unsent)}
	}
	return b
}

func (t *Tree) choose(whole bool, filter, ref string) (lines []int, start int) {
	keep, best := t.search(filter)
	if filter == "" && ref == "" && whole {
		// Whoever picks needs an element under the cursor.
		best = slices.IndexFunc(t.Lines, func(l TreeLine) bool { return l.Ref != "" })
	}
	for i, l := range t.Lines {
		if filter == "" && (whole || l.Sent) || filter != "" && keep[i] {
			if i == best || filter == "" && ref != "" && l.Ref == ref {
				start = len(lines)
			}
			lines = append(lines, i)
		}
	}
	return lines, start
}

// search keeps the nodes that have each word in their own line or in one around
// them, so that "beta delete" finds the button in Beta's row, and what is around
// those. best is the likeliest element meant.
func (t *Tree) search(filter string) (keep []bool, best int) {
	words := strings.Fields(strings.ToLower(filter))
	if len(words) == 0 {
		return slices.Repeat([]bool{true}, len(t.Lines)), -1
	}
	words = words[:min(len(words), 32)]
	all := uint64(1)<<len(words) - 1
	keep, best = make([]bool, len(t.Lines)), -1
	found := make([]uint64, len(t.Lines))
	rank := -1
	for i, l := range t.Lines {
		text, own := strings.ToLower(l.Text), uint64(0)
		for n, word := range words {
			if strings.Contains(text, word) {
				own |= 1 << n
			}
		}
		if found[i] = own; l.parent >= 0 {
			found[i] |= found[l.parent]
		}
		if found[i] != all {
			continue
		}
		for p := i; p >= 0 && !keep[p]; p = t.Lines[p].parent {
			keep[p] = true
		}
		score := 0
		if l.Ref != "" {
			score = 1
			if own == all {
				score = 3
			} else if own != 0 {
				score = 2
			}
		}
		if score > rank {
			rank, best = score, i
		}
	}
	return keep, best
}

// Find is the row of an element in the body that View returned last, or -1.
func (t *Tree) Find(ref string) int {
	return slices.IndexFunc(t.shown.lines, func(i int) bool { return t.Lines[i].Ref == ref })
}
