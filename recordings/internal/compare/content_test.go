package compare

import (
	"testing"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

func TestANameThatPassedBeforeTheNextActionIsNotRequired(t *testing.T) {
	t.Parallel()
	scanning := fact.Node{Role: "button", Name: "Scanning", States: "collapsed"}
	opened := fact.Node{Role: "button", Name: "Up to date", States: "expanded"}
	for nameAtClick, wantLines := range map[string]int{scanning.Name: 1, opened.Name: 0} {
		change := digest.Change{Op: "CHANGED", Before: scanning, Node: opened, Cause: fact.Cause{Call: 2}}
		clicked := []digest.Element{{Role: "button", Name: nameAtClick}}
		run := NewRun([]digest.Step{
			{Call: 1, Acts: true, Reply: &digest.Reply{}},
			{Call: 2, Acts: true, Elements: clicked, Reply: &digest.Reply{Changes: []digest.Change{change}}},
		}, func(digest.Page) fact.Tree { return fact.Tree{Nodes: []fact.Node{scanning}} })
		if got := (Pair{A: run, B: run}).Content(run, 0); len(got) != wantLines {
			t.Errorf("with %q clicked next, the first page must have %v", nameAtClick, got)
		}
	}
}
