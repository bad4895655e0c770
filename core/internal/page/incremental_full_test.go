//go:build full

package page_test

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// The diff's walk reuses what it remembers; view_page's starts afresh. After
// any edits the two must have recorded the same tree.
func TestTheRememberingWalkAgreesWithAFreshOne(t *testing.T) {
	t.Parallel()
	html, err := os.ReadFile("testdata/churn.html")
	if err != nil {
		t.Fatal(err)
	}
	url, agent, feed := testkit.Serve(t).Page("/", string(html)), testkit.NewAgent(t), testkit.Shared(t).Control()
	// Marks and contexts depend on what was read before, not on the page.
	history := regexp.MustCompile(`(?m)^[+-]| in \w+ ".*"$`)
	var seq uint64
	treeAfter := func(tool string, arguments any) string {
		agent.Must(tool, arguments)
		for call := int64(0); ; {
			events, err := feed.Events(t.Context(), seq)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range events {
				if seq = e.Seq; e.Tab == "" && e.Agent == agent.Name() && e.Kind == recordings.KindCall && e.Invocation.Why == t.Name() {
					call = e.Call
				}
				if e.Call == call && e.Kind == recordings.KindPage && e.Page.Tree != "" {
					tree, err := feed.Blob(t.Context(), e.Page.Tree)
					if err != nil {
						t.Fatal(err)
					}
					return history.ReplaceAllString(string(tree), "")
				}
			}
		}
	}
	for seed := 1; seed <= 4; seed++ {
		agent.Navigate(fmt.Sprintf("%s?%d", url, seed*7919))
		for round := range 15 {
			agent.Eval("churn()")
			remembered := treeAfter("evaluate", testkit.Args{"expression": "churn()", "why": t.Name()})
			if diff := cmp.Diff(treeAfter("view_page", testkit.Args{"why": t.Name()}), remembered); diff != "" {
				t.Errorf("seed %d, round %d (-fresh +remembered):\n%s", seed, round, diff)
			}
		}
	}
}
