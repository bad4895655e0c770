package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

func deletes(agent *Agent, order int) *Call {
	return agent.Begins("click", Args{"target": DeleteButton(order), "why": "tidying up"})
}

// findsInTree puts the Page pane's cursor on the first line that has the text.
func findsInTree(human *Human, text string) {
	human.Presses("/", text, Enter)
}

func TestTheHumanDeniesEditsRetargetsAndApproves(t *testing.T) {
	t.Parallel()
	site, agent, human := Start(t, "--ask", "risky")
	agent.SignsIn(site)

	call := deletes(agent, 2)
	human.Sees(AgentName+" wants to", `click button "Delete" in row "Beta`, "/orders", "risky (name)", "tidying up")
	human.Denies("wrong row")
	call.FailsWith("denied", "wrong row")
	human.SeesNo("wants to")

	call = agent.Begins("evaluate", Args{"expression": "document.body.remove()"})
	human.Sees("document.body.remove()", "risky (script)")
	human.Decides("e", CtrlU, `{"expression":"document.title"}`, Enter)
	call.Succeeds("edited", "Orders")
	human.SeesNo("wants to")

	call = deletes(agent, 2)
	human.Sees("6 ◆ click", "wants to") // the last card shows again for a moment when its prompt closes
	human.Decides("r")
	human.Sees("Pick another target", `searchbox "Filter"`)
	findsInTree(human, "Save")
	human.Sees(`button "Save"`)
	human.Presses(Enter)
	call.Succeeds("retargeted", `button "Save"`)
	site.ReceivedOne("POST /api/items")
	site.ReceivedNo("DELETE /api/orders/2")
	human.SeesNo("wants to")

	call = deletes(agent, 2)
	human.Sees("7 ◆ click", "wants to")
	human.Decides("A")
	call.Succeeds("approved", "Deleted Beta")
	deletes(agent, 1).Succeeds("Deleted")
	site.ReceivedOne("DELETE /api/orders/2")
	site.ReceivedOne("DELETE /api/orders/1")
}

func TestRulesPauseAndStop(t *testing.T) {
	t.Parallel()
	site, agent, human := Start(t)
	agent.SignsIn(site)

	human.Presses("b", "method:DELETE", Enter)
	human.Sees("ask method:DELETE")
	human.Presses(Escape)
	deletes(agent, 2).Succeeds()
	human.Sees("request waiting", "/api/orders/2")
	site.ReceivedNo("DELETE /api/orders/2")
	human.Approves()
	site.ReceivedOne("DELETE /api/orders/2")
	human.SeesNo("request waiting")

	human.Presses(Space)
	human.Sees("PAUSED")
	first := agent.Begins("click", Args{"target": `button "Save"`})
	human.Sees("is paused before", `click button "Save"`)
	second := agent.Begins("wait_for", Args{"text": "never", "timeout": 120000})
	site.ReceivedNo("POST /api/items")
	human.Presses("m", "Save is broken", Enter)
	human.Sees("gets it with its next reply")
	human.Presses("n")
	first.Succeeds("Message from the human: Save is broken")
	site.ReceivedOne("POST /api/items")
	human.Sees("is paused before", `wait_for text="never"`)
	human.Presses(Space)
	human.SeesNo("PAUSED")
	human.Presses("K")
	second.FailsWith("cancelled", "The human stopped")

	human.Presses(":", CtrlU, `type target=#title text=Delta`, Enter)
	human.Sees("Typed into")
	agent.Calls("view_page", nil).Has(`value="Delta"`, "The human called type")
}

func TestOnlyTheHumanOpensTheGate(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	site, agent, human := h.Start("--ask", "risky", "--hold", "300ms")
	agent.SignsIn(site)
	deletes(agent, 2).FailsWith("held", "same call again").Lacks("Nobody is watching")
	human.Sees("wants to")

	url := h.Status().URL
	agent.Begins("navigate", Args{"url": url + "/health"}).FailsWith("forbidden", "own port")
	for _, route := range []string{"/tool/approve", "/tool/resume", "/approve", "/command"} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url+route, strings.NewReader(`{"op":"approve","hold":1}`))
		request.Header.Set("Authorization", "Bearer "+h.Token())
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
	}
	deletes(agent, 2).FailsWith("held")

	human.Presses("q")
	human.Sees("Quit?")
	human.Presses("q")
	human.SeesExit()
	agent.Begins("view_page", nil).FailsWith("browser_restarted")
	agent.SignsIn(site)
	// The new workbench waits as long as its own --hold says, so the human looks in.
	call := deletes(agent, 2)
	human = h.Human()
	human.Sees("wants to", "ask: risky")
	site.ReceivedNo("DELETE /api/orders/2")
	human.Approves()
	call.Succeeds("Deleted Beta")
	site.ReceivedOne("DELETE /api/orders/2")
}

func TestTheHumanSignsInPicksAndAnswersFromTheTerminal(t *testing.T) {
	t.Parallel()
	site, agent, human := Start(t)
	agent.Calls("navigate", Args{"url": site.URL + "/login"})

	asks := agent.Begins("ask_human", Args{"question": "Please sign in", "takeover": true})
	human.Sees("asks you to take over", "Please sign in")
	human.Decides("t")
	human.Sees("hand back", `textbox "Email"`)
	reads := agent.Begins("view_page", nil)
	for _, field := range [][3]string{{"Email", shop.Email, `value="` + shop.Email}, {"Password", shop.Password, "value=[redacted]"}} {
		findsInTree(human, `textbox "`+field[0])
		human.Presses(Enter, field[1], Enter)
		human.Sees(field[2])
	}
	findsInTree(human, `button "Sign in`)
	human.Presses(Enter)
	site.ReceivedOne("POST /login")
	human.Sees(`heading "Orders"`)
	if reads.Answered() || asks.Answered() {
		t.Error("a call was answered during the takeover")
	}
	human.Presses("t")
	asks.Succeeds("handed back", `type textbox "Password"`, `click button "Sign in"`, "/orders")
	reads.Succeeds(`heading "Orders"`)
	if strings.Contains(agent.Told()+human.Raw(), shop.Password) {
		t.Error("the password was shown")
	}

	picks := agent.Begins("pick_element", Args{"prompt": "Where do I search?"})
	human.Sees("Where do I search?", `searchbox "Filter"`)
	human.Decides("/", "searchbox", Enter, Enter)
	picks.Succeeds(`searchbox "Filter"`, "selector: #filter")

	asks = agent.Begins("ask_human", Args{"question": "Which order?", "options": []string{"The first", "The last"}})
	human.Sees("Which order?", "2 The last")
	human.Decides("2")
	asks.Succeeds("The last")
}

func TestAnAgentSignsInWithASecretThatItCannotTakeElsewhere(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Env = append(h.Env, "PITWALL_SECRET_SHOP="+shop.Password)
	site, agent, human := h.Start()
	typesIt := Args{"target": `textbox "Password"`, "text": "{{secret:SHOP}}", "submit": true}
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	agent.Calls("type", Args{"target": `textbox "Email"`, "text": shop.Email})
	agent.Calls("type", typesIt).Has(`heading "Orders"`)

	other := OpenShop(t)
	agent.Calls("navigate", Args{"url": other.URL + "/login"})
	agent.Begins("type", typesIt).FailsWith("forbidden", site.URL)
	human.Sees("forbidden")
	other.ReceivedNo("POST /login")
	if strings.Contains(agent.Told()+human.Raw(), shop.Password) {
		t.Error("the password was shown")
	}
}
