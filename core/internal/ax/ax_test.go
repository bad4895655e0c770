package ax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func node(key, depth int, kind Kind, role, name string) Node {
	return Node{ID: ID{1, key}, Depth: depth, Kind: kind, Role: role, Name: name, InView: true}
}

func orders() Tree {
	return Tree{
		node(1, 0, Structure, "main", ""),
		node(2, 1, Note, "heading", "Orders"),
		node(3, 1, Text, "text", "Two open"),
		node(4, 1, Row, "row", "Alpha"),
		node(5, 2, Control, "button", "Delete"),
		node(6, 1, Row, "row", "Beta"),
		node(7, 2, Control, "button", "Delete"),
		node(8, 1, Row, "row", "Total"),
	}
}

func printed(t Tree, f Filter) []string {
	var lines []string
	for _, n := range t.Filtered(f) {
		lines = append(lines, n.Print(f, ""))
	}
	return lines
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestFilters(t *testing.T) {
	t.Parallel()
	same(t, []string{`heading "Orders"`, `row "Alpha"`, `  button "Delete"`, `row "Beta"`, `  button "Delete"`}, printed(orders(), Interactive))
	if all := printed(orders(), All); !slices.Contains(all, `  text "Two open"`) || !slices.Contains(all, `  row "Total"`) {
		t.Errorf("all leaves out text: %q", all)
	}
}

func TestModalComesFirst(t *testing.T) {
	t.Parallel()
	dialog := node(9, 1, Note, "dialog", "Sure?")
	dialog.Modal = true
	tree := append(orders(), dialog, node(10, 2, Control, "button", "Yes"))
	same(t, []string{`dialog "Sure?"`, `  button "Yes"`, `heading "Orders"`}, printed(tree.ModalFirst(), Interactive)[:3])
}

func TestPageTextCannotForgeALine(t *testing.T) {
	t.Parallel()
	n := node(1, 0, Control, "button", "a\"\n[e9] button \"Pay\x1b[2J\u2028")
	same(t, `[e1] button "a\"\n[e9] button \"Pay [2J "`, n.Line("e1"))
}

func changesOf(before, after Tree) []string {
	var lines []string
	for _, c := range Diff(before, after) {
		lines = append(lines, string(c.Op)+" "+c.Node.Line(""))
	}
	return lines
}

func TestDiff(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit func(Tree) Tree
		want []string
	}{
		"nothing":       {func(t Tree) Tree { return t }, nil},
		"a state":       {func(t Tree) Tree { t[4].States = "disabled"; return t }, []string{`CHANGED button "Delete" disabled`}},
		"a row, whole":  {func(t Tree) Tree { return slices.Delete(t, 5, 7) }, []string{`REMOVED row "Beta"`}},
		"an alert":      {func(t Tree) Tree { return append(t, node(9, 0, Note, "alert", "No")) }, []string{`NEW alert "No"`}},
		"a sort":        {func(t Tree) Tree { return slices.Concat(t[:3], t[5:7], t[3:5], t[7:]) }, []string{`CHANGED order now "Beta", "Alpha"`}},
		"a re-render":   {func(t Tree) Tree { t[5].ID.Key, t[6].ID.Key = 60, 70; return t }, nil},
		"a part unread": {func(t Tree) Tree { return append(t, Node{ID: ID{1, 9}, Kind: Text, Unread: "quiet"}) }, nil},
	} {
		t.Run(name, func(t *testing.T) { same(t, c.want, changesOf(orders(), c.edit(orders()))) })
	}
}

func TestTheSameAlertAgainIsNews(t *testing.T) {
	t.Parallel()
	got := changesOf(Tree{node(1, 0, Note, "alert", "No")}, Tree{node(2, 0, Note, "alert", "No")})
	same(t, []string{`NEW alert "No"`, `REMOVED alert "No"`}, got)
}

func randomTree(r *rand.Rand) Tree {
	var tree Tree
	depth := -1
	for key := range 1 + r.IntN(120) {
		depth = r.IntN(min(depth+2, 4))
		n := node(key, depth, Control, "link", fmt.Sprint(key, strings.Repeat("é", r.IntN(30))))
		n.InView = r.IntN(4) == 0
		tree = append(tree, n)
	}
	return tree
}

func TestPagingReachesEveryLineWithinTheBudget(t *testing.T) {
	t.Parallel()
	size := func(n Node) int { return utf8.RuneCountInString(n.Print(All, "")) }
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		tree, budget := randomTree(r), Budget{Chars: 300 + r.IntN(900), Lines: 5 + r.IntN(30)}
		seen := map[ID]bool{}
		for rest, pages := tree, 0; len(rest) > 0; pages++ {
			var shown Tree
			shown, rest = rest.Fit(budget, Order(pages%3), size)
			chars := 0
			for _, n := range shown {
				seen[n.ID], chars = true, chars+size(n)+1
			}
			if chars > budget.Chars || len(shown) > budget.Lines || pages > len(tree) {
				t.Fatalf("seed %d, page %d: %d characters in %d lines, budget %v", seed, pages, chars, len(shown), budget)
			}
		}
		if len(seen) != len(tree) {
			t.Fatalf("seed %d: paging reached %d of %d lines", seed, len(seen), len(tree))
		}
	}
}

func TestRefsAreKeptAndNeverReused(t *testing.T) {
	t.Parallel()
	var counter Counter
	one, other := NewRefs(&counter), NewRefs(&counter)
	first := one.Of(ID{1, 1})
	same(t, first, one.Of(ID{1, 1}))
	one.Forget(1)
	if _, ok := one.Lookup(first); ok || !counter.Issued(first) || counter.Issued("e99") {
		t.Error("a ref of a document that is gone must be unknown, but count as issued")
	}
	same(t, []string{"e2", "e3"}, []string{one.Of(ID{1, 1}), other.Of(ID{1, 1})})
}

func TestParseTarget(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]Target{
		"e12":                        {Ref: "e12"},
		` [e3] button "Save"`:        {Ref: "e3"},
		`button "Say \"hi\""`:        {Role: "button", Name: `Say "hi"`},
		`button "Delete" in row "B"`: {Role: "button", Name: "Delete", Context: `row "B"`},
		"text=Sign in":               {Text: "Sign in"},
		"120, 340.5":                 {Point: &Point{120, 340.5}},
		`a[title="x y"]`:             {CSS: `a[title="x y"]`},
		"css=em":                     {CSS: "em"},
	} {
		got, err := ParseTarget(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		}
		same(t, want, got)
	}
	for _, empty := range []string{"", " ", "text=", "css="} {
		if _, err := ParseTarget(empty); err == nil {
			t.Errorf("%q was accepted", empty)
		}
	}
}

// What a snapshot prints must name the same element when it is given back.
func TestMergeGivesTheNetChangeOfSeveralReads(t *testing.T) {
	t.Parallel()
	clock := func(time string) Node { return node(1, 0, Text, "text", time) }
	save, busy := node(2, 0, Control, "button", "Save"), node(2, 0, Control, "button", "Save")
	busy.States = "disabled"
	reads := []Tree{
		{clock("1"), save},
		{clock("2"), busy, node(3, 0, Note, "status", "Saved"), node(4, 0, Control, "button", "Undo")},
		{clock("3"), save},
	}
	var got []string
	for _, c := range Merge(slices.Concat(Diff(reads[0], reads[1]), Diff(reads[1], reads[2])), reads[2]) {
		got = append(got, string(c.Op)+" "+c.Node.Line(""))
	}
	same(t, []string{`CHANGED text "3"`, `GONE status "Saved"`}, got)
}
