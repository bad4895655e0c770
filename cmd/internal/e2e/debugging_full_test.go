//go:build full

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/recordings"
)

func TestSixFaultsInSixtyCallsAreFoundAndNothingElse(t *testing.T) {
	t.Parallel()
	url, rates := openBackOffice(t)
	home := NewHome(t)
	home.Serve()
	agent := home.HTTPAgent("coder")
	agent.Calls("navigate", Args{"url": url})
	calls := 1
	click := func(name string) Reply {
		calls++
		return agent.Calls("click", Args{"target": "text=" + name})
	}
	workUntil := func(step int) {
		for calls+1 < step {
			if calls%4 == 0 {
				calls++
				agent.Calls("view_page", nil)
			} else {
				click("Add line")
			}
		}
	}
	workUntil(7)
	click("Apply coupon").Has("TypeError")
	workUntil(15)
	click("Save").Has("POST /api/orders 500")
	click("Search")
	workUntil(24)
	click("Load customer").Has(`POST /graphql GetCustomer 200 with errors: "customer not found"`)
	workUntil(31)
	click("Load rates").Has("CORS")
	workUntil(39)
	click("Build report").Has("still pending: GET /api/report")
	workUntil(47)
	for range 3 {
		click("Help")
		click("Back to the office")
	}
	workUntil(61)
	agent.Leaves()

	var found struct{ Problems []recordings.Problem }
	if err := json.Unmarshal([]byte(home.Must("show", "last", "--problems", "--json")), &found); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range found.Problems {
		got = append(got, fmt.Sprint(p.Occurrences[0].Step, " ", p.Kind))
	}
	text := home.Must("show", "last", "--problems")
	want := []string{"7 console", "15 request", "24 request", "31 request", "39 unanswered", "47 stuck"}
	if diff := cmp.Diff(want, got); diff != "" || len(text) >= 2000 {
		t.Errorf("%d characters (-want +got):\n%s\n%s", len(text), diff, text)
	}
	shows := func(args string, texts ...string) {
		t.Helper()
		shown := home.Must(strings.Fields("show last " + args)...)
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				t.Errorf("show last %s lacks %q:\n%s", args, text, shown)
			}
		}
	}
	shows("--problems", `step 7 click button "Apply coupon": console error: Uncaught TypeError`, "the ledger is locked",
		"GetCustomer 200 with errors", rates+" CORS", "GET /api/report was never answered", `click link "Help" → `)
	shows("", "60 calls", "6 problems", `60 click button "Add line"`)
	shows("15", `Step 15 of 60: click button "Save"`, `"Saved"`)
	shows("7 --console", `{"owner":{"address":{"city":"Oslo"}}}`, "  at ")
	shows("24 --network --page", "sent: {\"query\":\"query GetCustomer", `received: {"data":null`, `button "Load rates"`)
	if out := home.Run("show", "last", "61"); out.Exit == 0 || !strings.Contains(out.Stderr, "the run has 60 steps") {
		t.Errorf("a step past the end: %+v", out)
	}

	// An agent of that name can ask about the run, and no other can.
	id := strings.TrimSuffix(strings.Fields(home.Must("show", "last"))[1], ":")
	next := home.HTTPAgent("coder")
	next.Calls("recording", Args{"id": id, "part": "problems"}).Has(strings.TrimSpace(text))
	next.Calls("recording", Args{"id": id, "step": 15, "part": "network"}).Has("the ledger is locked")
	other := home.HTTPAgent("coder-2")
	other.Begins("recording", Args{"id": id}).FailsWith("not_found")
}
