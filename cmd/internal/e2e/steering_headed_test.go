//go:build full

package e2e

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// atTheDisplay moves the real pointer and presses real keys.
func atTheDisplay(t *testing.T, h *Home, args ...string) {
	t.Helper()
	xdotool := exec.CommandContext(t.Context(), "xdotool", args...)
	xdotool.Env = h.Env
	if out, err := xdotool.CombinedOutput(); err != nil {
		t.Fatalf("xdotool %s: %v\n%s", args[0], err, out)
	}
}

// onScreen returns the xdotool command that points at an element.
func onScreen(t *testing.T, agent *Agent, selector string) []string {
	t.Helper()
	reply := agent.Calls("evaluate", Args{"expression": `(() => {
		const box = document.querySelector(` + strconv.Quote(selector) + `).getBoundingClientRect();
		const edge = (outerWidth - innerWidth) / 2;
		const at = [screenX + edge + box.x + box.width / 2, screenY + outerHeight - innerHeight - edge + box.y + box.height / 2];
		return "<mousemove " + at.map(Math.round).join(" ") + ">";
	})()`})
	_, command, _ := strings.Cut(reply.Text, "<")
	command, _, _ = strings.Cut(command, ">")
	return strings.Fields(command)
}

func TestTheHumanTakesOverAndPicksInAVisibleChrome(t *testing.T) {
	t.Parallel()
	h := NewHeadedHome(t)
	site, agent, human := h.Start()
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	email := onScreen(t, agent, "#email")

	asks := agent.Begins("ask_human", Args{"question": "Please sign in", "takeover": true})
	human.Sees("asks you to take over")
	human.Decides("t")
	human.Sees("You have the browser", `textbox "Email"`)
	atTheDisplay(t, h, append(email, "click", "1")...)
	atTheDisplay(t, h, "type", shop.Email+"\t"+shop.Password)
	atTheDisplay(t, h, "key", "Return")
	site.ReceivedOne("POST /login")
	human.Sees("press_key")
	human.Presses("t")
	asks.Succeeds(`type textbox "Email" with "`+shop.Email, "{{secret:PASSWORD}}", "press_key Enter")
	agent.Calls("wait_for", Args{"text": "Beta"})

	beta := onScreen(t, agent, DeleteButton(2))
	pickerIsUp := func() {
		agent.Calls("wait_for", Args{"js": `getComputedStyle(document.documentElement, "::after").content !== "none"`, "timeout": Patience.Milliseconds()})
		agent.Calls("view_page", nil) // the picker rests while a script runs
	}
	picks := agent.Begins("pick_element", Args{"prompt": "Which order?"})
	pickerIsUp()
	human.Sees("Which order?")
	atTheDisplay(t, h, append(beta, "click", "1")...)
	picks.Succeeds(`button "Delete" in row "Beta`)
	human.SeesNo("asks you to pick")

	picks = agent.Begins("pick_element", Args{"prompt": "Another one?"})
	pickerIsUp()
	human.Sees("Another one?")
	atTheDisplay(t, h, "key", "Escape")
	picks.FailsWith("cancelled")

	atTheDisplay(t, h, "key", "alt+shift+m")
	human.Presses("N")
	human.Sees("No notes yet")
	pickerIsUp()
	atTheDisplay(t, h, append(beta, "click", "1")...)
	// The space bar is still down when the next key is pressed, as in fast typing.
	atTheDisplay(t, h, "key", "N", "o", "t", "keydown", "space", "key", "s", "keyup", "space", "key", "o", "Return")
	agent.Calls("notes", nil).Has("from the human: Not so\n", `button "Delete" in row "Beta`)
	site.ReceivedNo("DELETE /api/orders/2")
	if strings.Contains(agent.Told()+human.Raw(), shop.Password) {
		t.Error("the password was shown")
	}
}
