//go:build full

package e2e

import (
	"strings"
	"testing"
)

func TestTheScreenShowsWhatAPageShowsAndTakesTheHumansHands(t *testing.T) {
	t.Parallel()
	url, later := serveSights(t)
	home := NewHome(t)
	home.Serve()
	agent := home.Agent()
	agent.Calls("navigate", Args{"url": url})
	human := home.Human()
	human.Sees("navigate")
	human.Presses("7", "z")
	human.Sees("SHOUTED WORDS", "抹茶と和菓子", "םלוע םולש", "x␛]0;owned␇␛[2Jy", "Ada Quill", "Which city", "••••••••••••",
		"Soft", "◈", "Shadowed sentence", "Cover sheet", "Framed sentence", "Nothing yet")
	for _, hidden := range []string{"screen readers", "swordfish", "Buried", "Far below"} {
		human.SeesNo(hidden)
	}
	if strings.Contains(human.Raw(), "\x1b]0;owned") {
		t.Error("the page's escape sequence reached the terminal")
	}
	later <- "Changed by itself"
	human.Sees("Changed by itself")

	human.Presses("t")
	human.Sees("TAKEOVER")
	human.Clicks("Soft")
	human.Sees("Choose an option", "Medium")
	human.Presses("hard", Enter)
	human.Sees("chose Hard")
	human.Clicks("Ask me")
	human.Sees("The page says", "Who drives?")
	human.Presses("Ada", Enter)
	human.Sees("named Ada")
	human.Clicks("Open a window")
	human.Sees("Allow it")
	human.Presses(CtrlW)
	human.Clicks("Open a window")
	human.Clicks("Allow it")
	human.Sees("was allowed")
	human.Drags("Spare wheel", "Drop zone")
	human.Sees("got wheel")
	human.ScrollsDown("got wheel", 10)
	human.Sees("Far below")
}
