package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func serveCart(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<!doctype html><title>Cart</title><link rel=icon href="data:,"><h1>Your cart</h1>
			<p data-insp-path="src/Total.jsx:10:7:p">Total 1500</p>
			<button>Apply coupon</button> <button onclick="pay()">Check out</button>`)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// finds moves the picker's cursor to the line with a text.
func (u *Human) finds(text string) {
	u.t.Helper()
	u.Presses("/", text)
	u.Sees("Filter Page")
	u.Presses("\r")
	u.SeesNo("Filter Page")
	Eventually(u.t, "the cursor on "+text, func() bool {
		for line := range strings.Lines(u.Screen()) {
			if _, row, ok := strings.Cut(line, "▸"); ok && strings.Contains(row, text) {
				return true
			}
		}
		return false
	})
}

func (u *Human) opensPicker() {
	u.t.Helper()
	u.Presses("p")
	u.Sees("Pick an element for", "space mark", `button "Check out"`)
}

func (u *Human) comments(id int, comment string) {
	u.t.Helper()
	u.Presses("m")
	u.Sees("what should change?")
	u.Presses(comment, "\r")
	u.Sees(fmt.Sprintf("note n%d", id))
	u.SeesNo("Pick an element for")
}

func TestNotesWaitForAnAgentThatResolvesThem(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	cart := serveCart(t)
	human := h.Human()
	human.Sees("Waiting for an agent")
	human.Presses("O", cart, "\r")
	human.Sees("Opened " + cart)

	human.opensPicker()
	human.finds("Total 1500")
	human.comments(1, "make it bold")
	human.opensPicker()
	human.finds("Apply coupon")
	human.Presses(" ")
	human.Sees("1 marked")
	human.finds("Check out")
	human.Presses(" ")
	human.Sees("2 marked")
	human.comments(2, "swap these")
	human.opensPicker()
	human.finds("Your cart")
	human.Presses("\r")
	human.Sees("3 notes")

	if reply := h.Must("call", "navigate", "url="+cart); strings.Contains(reply, "Note n") {
		t.Errorf("a script's reply took a note:\n%s", reply)
	}
	first := h.Agent()
	reply := first.Calls("notes", nil).Has("Note n1 from the human: make it bold", "source: src/Total.jsx:10:7", "page: "+cart,
		"Note n2", `button "Apply coupon"`, `button "Check out"`, "Note n3", `heading "Your cart"`, "t1, which the human is looking at")
	if len(reply.Images) != 1 {
		t.Errorf("the notes came with %d pictures", len(reply.Images))
	}
	first.Calls("notes", Args{"action": "resolve", "id": "n1", "text": "It is bold now"}).Has("Still yours: n2, n3")
	human.Presses("N")
	human.Sees("It is bold now", "resolved by "+AgentName, "delivered to "+AgentName)
	human.Presses("e", "too large", "\r")
	human.Sees("◆ waiting")
	first.Calls("click", Args{"target": `button "Check out"`}).Has("pay is not defined", "changed note n3", "Note n3 from the human: too large")

	human.Presses("N", "f")
	human.Sees("pay is not defined")
	// The error shows before the reply that the note is to quote. Only an answered row has tokens.
	answered := regexp.MustCompile(`click button "Check out".* \d+t `)
	if !patiently(func() bool { return answered.MatchString(human.Screen()) }) {
		t.Fatalf("the click was never shown as answered:\n%s", human.Screen())
	}
	human.Presses("s", "why?", "\r")
	human.Sees("note n4")
	first.Calls("notes", nil).Has("Note n4 from the human: why?", "> click", "pay is not defined", "step=3")
	first.Calls("notes", Args{"action": "resolve", "id": "n4"})

	first.Leaves()
	human.Presses("N")
	human.SeesNo("delivered to")
	h.Must("stop")
	human.SeesExit()

	if waited := h.Must("notes", "--wait"); len(absent(waited, []string{"swap these", "too large", "no longer open"})) > 0 || strings.Contains(waited, "n1") {
		t.Errorf("after a restart the shell got:\n%s", waited)
	}
	h.Must("notes", "resolve", "n2", "Swapped")
	if listed := h.Must("notes", "--json"); len(absent(listed, []string{"It is bold now", "Swapped", `"delivered"`})) > 0 {
		t.Errorf("the list is:\n%s", listed)
	}
	if out := h.Run("notes", "resolve", "n9"); out.Exit != 1 || !strings.Contains(out.Stderr, "no note") {
		t.Errorf("resolving a note that does not exist gave %+v", out)
	}
}
