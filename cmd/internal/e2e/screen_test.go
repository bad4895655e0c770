package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// serveSights serves a page that shows, by itself, the text that is later sent on the channel.
func serveSights(t *testing.T) (url string, later chan<- string) {
	texts := make(chan string, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/sights.html") })
	mux.HandleFunc("/popup", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><button onclick="opener.said.textContent = 'was allowed'; window.close()">Allow it</button>`))
	})
	mux.HandleFunc("/later", func(w http.ResponseWriter, r *http.Request) {
		select {
		case text := <-texts:
			_, _ = w.Write([]byte(text))
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, texts
}

func TestTheHumanSignsInAndPicksBySight(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	site, agent, human := home.Start()
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	human.Sees("✓ navigate")
	human.Presses("7", "z")
	human.Sees("Paddock Supply", "Password", "live")

	human.Presses("t")
	human.Sees("TAKEOVER", "ctrl+]", "╰ "+site.URL+"/login")
	human.Clicks("Email")
	human.Pastes(shop.Email)
	human.Presses(Tab, shop.Password)
	human.Sees(shop.Email, strings.Repeat("•", len(shop.Password)))
	x, y := human.Finds(strings.Repeat("•", len(shop.Password)))
	below := strings.Split(human.Screen(), "\n")[y:]
	for !strings.Contains(below[0], "Sign in") {
		below = below[1:]
		y++
	}
	human.ClicksAt(x, y+1)
	human.Sees("Beta", "Delete")
	site.ReceivedOne("POST /login")
	human.Presses(CtrlBracket)
	human.Decides("t")
	human.SeesNo("TAKEOVER")
	agent.Calls("tab_status", nil).Has(`textbox "Email"`, "{{secret:PASSWORD}}", `click button "Sign in"`).Lacks(shop.Password)

	// Outside a takeover a click is not the page's, and in the picker it only picks.
	human.Clicks("Save")
	human.Presses("1")
	human.SeesNo("picture, text")
	call := agent.Begins("pick_element", Args{"prompt": "Which one?"})
	human.Decides("7")
	human.Sees("←↑↓→ point", "live")
	human.PointsAt("Save")
	human.Sees(`╰ button "Save"`)
	human.Clicks("Save")
	call.Succeeds(`button "Save"`)
	site.ReceivedNo("POST /api/items")

	agent.Leaves()
	viewer := home.Human("view", "last")
	viewer.Sees("navigate")
	viewer.Presses("7", "z")
	viewer.Sees("VIEWING", "Paddock Supply", "Password")
	if strings.Contains(human.Raw(), shop.Password) {
		t.Error("the password was on the screen")
	}
}
