package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

// hostileTitle is page text that must stay text in whatever is exported.
const hostileTitle = `<img src=x onerror="document.title='owned'"> ` + "`${1}` */"

// recordedRun is an agent's finished run through the shop: 1 navigate, 2 fill_form,
// 3 Sign in, 4 type, 5 Save, 6 view_page, 7 Delete of Beta, 8 a click that misses.
type recordedRun struct {
	*Home
	shop *Shop
	id   string
}

func recordRun(t *testing.T) recordedRun {
	t.Helper()
	r := recordedRun{Home: NewHome(t), shop: OpenShop(t)}
	r.shop.Reset(shop.Variation{SaveWorks: true})
	agent := r.Agent()
	agent.Calls("navigate", Args{"url": r.shop.URL + "/login"})
	agent.Calls("fill_form", Args{"fields": []Args{{"target": "#email", "value": shop.Email}, {"target": "#password", "value": shop.Password}}})
	agent.Calls("click", Args{"target": `button "Sign in"`})
	agent.Calls("type", Args{"target": "#title", "text": hostileTitle})
	agent.Calls("click", Args{"target": `button "Save"`})
	view := agent.Calls("view_page", Args{"query": "Beta"})
	agent.Calls("click", Args{"target": regexp.MustCompile(`(e\d+)\] button "Delete"`).FindStringSubmatch(view.Text)[1], "until": "Deleted"})
	agent.Begins("click", Args{"target": "#nothing"}).FailsWith("not_found")
	agent.Leaves()
	r.Must("stop")
	r.id = r.recordings(t)[0].ID
	return r
}

func (r recordedRun) recordings(t *testing.T) (infos []recordings.Info) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Must("list", "--json")), &infos); err != nil {
		t.Fatal(err)
	}
	return infos
}

// exits runs a command and checks its exit code and all that it printed.
func (h *Home) exits(t *testing.T, code int, args string, texts ...string) string {
	t.Helper()
	out := h.Run(strings.Fields(args)...)
	printed := strings.Join(strings.Fields(out.Stdout+out.Stderr), " ")
	if out.Exit != code {
		t.Fatalf("pitwall %s: exit %d, want %d\n%s%s", args, out.Exit, code, out.Stdout, out.Stderr)
	}
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("pitwall %s did not print %q:\n%s%s", args, text, out.Stdout, out.Stderr)
		}
	}
	return printed
}

func TestRerunOfALiveRunNeedsNoSecret(t *testing.T) {
	t.Parallel()
	site, agent, human := Start(t)
	agent.SignsIn(site)
	human.Sees(`click button "Sign in"`, "/orders")
	site.Reset(shop.Variation{})
	human.Presses("R")
	human.Sees("Rerun 3 steps?")
	human.Presses("y")
	human.Sees("Every step went as recorded")
	if body := site.ReceivedOne("POST /login"); !strings.Contains(body, shop.Password) {
		t.Errorf("the shop received %s", body)
	}
}
