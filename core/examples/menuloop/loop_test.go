package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// The first button is a decoy, and the form comes after more links than a menu
// holds.
var page = `<button>Subscribe to the city news</button>` + strings.Repeat(`<a href="#">Archive</a> `, 30) + `
<label>City <input id="city"></label>
<button onclick="out.textContent = 'Thanks, ' + city.value">Subscribe</button><p role="alert" id="out"></p>`

func TestTheHeuristicLearnsFromTheDiff(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, page)
	var log strings.Builder
	loop := Loop{Goal: "subscribe to the news for my city", Until: "Thanks", Chooser: Heuristic{}, Writer: Texts{"city": "Oslo"}, MaxSteps: 5, MaxChoices: 5, Log: &log}
	if err := loop.Run(t.Context(), agent.Agent); err != nil {
		t.Fatal(err, "\n", log.String())
	}
	agent.Expect("out.textContent", "Thanks, Oslo")
	if strings.Count(log.String(), "city news") != 1 {
		t.Errorf("the decoy should be tried once:\n%s", &log)
	}
	loop.Goal, loop.Until = "buy a boat", "Ahoy"
	if err := loop.Run(t.Context(), agent.Agent); err == nil || !strings.Contains(err.Error(), "gave up") {
		t.Errorf("an impossible goal gave %v", err)
	}
}

// mockModel answers chat completions with a function of the last message.
func mockModel(t *testing.T, answer func(prompt string) string) OpenAI {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct{ Messages []message }
		if json.NewDecoder(r.Body).Decode(&req) != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" {
			http.Error(w, `{"error":"bad key"}`, http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%q}}]}`, answer(req.Messages[1].Content))
	}))
	t.Cleanup(server.Close)
	return OpenAI{URL: server.URL + "/v1/", Model: "mock", Key: "key"}
}

func TestAnEndpointChoosesAndWrites(t *testing.T) {
	t.Parallel()
	model := mockModel(t, func(prompt string) string {
		if strings.Contains(prompt, "\n6. ") {
			t.Errorf("the menu is too long:\n%s", prompt)
		}
		if m := regexp.MustCompile(`(?m)^(\d)\. (type into|click button "Subscribe"$)`).FindStringSubmatch(prompt); m != nil {
			return m[1]
		}
		return "Bergen\n"
	})
	agent := testkit.Visit(t, page)
	loop := Loop{Goal: "subscribe for my city", Until: "Thanks", Chooser: model, Writer: model, MaxSteps: 2, MaxChoices: 5, Log: io.Discard}
	if err := loop.Run(t.Context(), agent.Agent); err != nil {
		t.Fatal(err)
	}
	agent.Expect("out.textContent", "Thanks, Bergen")
}

func TestBadAnswersAreErrors(t *testing.T) {
	t.Parallel()
	model := mockModel(t, func(string) string { return "7" })
	if _, err := model.Choose(t.Context(), Situation{Menu: make([]Choice, 2)}); err == nil || !strings.Contains(err.Error(), "from 0 to 2") {
		t.Errorf("a choice off the menu gave %v", err)
	}
	model.Key = "wrong"
	if _, err := model.Choose(t.Context(), Situation{}); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("a wrong key gave %v", err)
	}
}
