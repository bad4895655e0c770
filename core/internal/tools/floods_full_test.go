//go:build full

package tools_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestALargeTableIsCountedPagedAndDiffed(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, table(1000))
	first := agent.Must("view_page", nil).Has("1000 table rows")
	first.Has(fmt.Sprintf("%d more controls", 1000-len(first.Refs("button", "Delete"))))
	if got := strings.Count(allPages(t, agent, first), `button "Delete"`); got != 1000 {
		t.Errorf("paging showed %d of 1000 buttons", got)
	}
	far := agent.Must("view_page", testkit.Args{"query": `"Part 900 `}).Refs("button", "Delete")
	agent.Click(far[0]).Has(`REMOVED row "Part 900 0.00"`).Lacks("NEW", "Part 901")
	agent.Must("view_page", nil).Has("Part 901").Lacks(`"Part 0 `)
	agent.Must("evaluate", testkit.Args{"expression": `document.querySelectorAll('td')[1500].textContent = 'Edited'`}).Has(`CHANGED row "Edited`)
}

// It runs alone: beside other tests, Chrome may need longer for the flood than a call has.
func TestFiftyThousandConsoleLines(t *testing.T) {
	agent := testkit.Visit(t, `<script>
		async function flood() {
			console.error("the cause")
			for (let i = 1; i < 50000; i++) {
				(i % 10 ? console.log : console.error)("line " + i)
				if (i % 500 == 0) await new Promise(done => setTimeout(done))
			}
		}</script>`)
	// So long a chain of timers becomes the background's, and each part names four errors.
	flooded := agent.Must("evaluate", `{"expression":"flood()","timeout":55000}`).Has("console error: the cause")
	counts := flooded.Match(`(?s)(\d+) more console errors.*Before this call:.* (\d+) more console errors`)
	own, _ := strconv.Atoi(counts[1])
	background, _ := strconv.Atoi(counts[2])
	if own+background != 5000-8 {
		t.Errorf("the counts do not add up:\n%s", flooded.Text)
	}
	reply := agent.Must("console_logs", nil).Has("of 50000 messages, 5000 errors", "dropped", "first error: the cause", "line 49999")
	if len(reply.Text) > 10_000 || strings.Count(reply.Text, "\n") >= 250 {
		t.Errorf("the reply has %d bytes", len(reply.Text))
	}
	agent.Must("console_logs", testkit.Args{"cursor": reply.Match(`cursor=(\w+)`)[1]}).Has("line 49701").Lacks("line 49999")
}
