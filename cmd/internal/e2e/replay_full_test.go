//go:build full

package e2e

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

func TestARecordedRunIsATest(t *testing.T) {
	t.Parallel()
	r := recordRun(t)
	mended := shop.Variation{SaveWorks: true}

	t.Run("nothing runs without its secret and a yes", func(t *testing.T) {
		r.shop.Reset(mended)
		r.exits(t, 2, "replay last --yes", "PITWALL_SECRET_PASSWORD")
		r.Env = append(r.Env, "PITWALL_SECRET_PASSWORD="+shop.Password)
		r.exits(t, 2, "replay last", `step 7: click button "Delete" in row "Beta`, r.shop.URL, "--yes")
		r.exits(t, 2, "replay last --from 99", "steps 1 to 8")
		r.exits(t, 2, "replay nothing", "no recording")
		if got := r.shop.Received(); len(got) > 0 {
			t.Errorf("the shop received %v", got)
		}
	})
	t.Run("it passes on a restyled shop at another address", func(t *testing.T) {
		other := OpenShop(t)
		other.Reset(shop.Variation{SaveWorks: true, Restyled: true})
		r.exits(t, 0, "replay last --yes --base-url "+other.URL, "Same")
		other.ReceivedOne("DELETE /api/orders/2")
		replay := r.recordings(t)[0]
		if replay.ReplayOf != r.id || replay.Diverged {
			t.Fatalf("the newest recording is %+v", replay)
		}
		r.exits(t, 0, "compare last "+replay.ID, "Same")
	})
	t.Run("it stops where a request turns 500", func(t *testing.T) {
		r.shop.Reset(shop.Variation{})
		r.exits(t, 1, "replay last --yes --junit report.xml", "Diverged at step 5", "POST /api/items 201 500")
		r.shop.ReceivedNo("DELETE /api/orders/2")
		r.exits(t, 1, "compare last "+r.recordings(t)[0].ID, "step 5: POST /api/items 201 → 500")
		r.exits(t, 0, "list", "(diverged) replay of "+r.id)

		var report struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
		}
		data, _ := os.ReadFile(filepath.Join(r.WorkDir, "report.xml"))
		if err := xml.Unmarshal(data, &report); err != nil || report.Tests != 5 || report.Failures != 1 {
			t.Errorf("%v:\n%s", err, data)
		}
	})
	t.Run("zips replay side by side", func(t *testing.T) {
		r.shop.Reset(mended)
		r.exits(t, 0, "export last -o run.zip", "Redacted: {{secret:PASSWORD}}")
		r.exits(t, 0, "replay run.zip last --from 1 --parallel 2 --yes --offline", "2 same")
		if got := r.shop.Received(); len(got) > 0 {
			t.Errorf("an offline replay sent %v", got)
		}
	})
	t.Run("its Recorder file replays", func(t *testing.T) {
		r.shop.Reset(mended)
		r.exits(t, 0, "export last --format recorder -o flow.json")
		r.exits(t, 0, "replay flow.json --yes", "Same")
		r.shop.ReceivedOne("DELETE /api/orders/2")
	})
	t.Run("its plan runs", func(t *testing.T) {
		r.shop.Reset(mended)
		agent := r.Agent()
		agent.Calls("run_plan", r.Must("export", r.id, "--format", "plan"))
		agent.Leaves()
		r.shop.ReceivedOne("DELETE /api/orders/2")
	})
	t.Run("it asks in a terminal, and can be watched", func(t *testing.T) {
		r.shop.Reset(mended)
		human := r.Human("replay", r.id, "--watch")
		human.Sees(`click button "Delete"`, "Run them?")
		human.Presses("y", Enter)
		human.Sees("Every step went as recorded", "replay left")
		human.Presses("q")
		if exit := human.SeesExit(); exit != 0 {
			t.Errorf("exit %d:\n%s", exit, human.Screen())
		}
		r.shop.ReceivedOne("DELETE /api/orders/2")
	})
	t.Run("an agent goes on from where it was left", func(t *testing.T) {
		r.shop.Reset(mended)
		printed := r.exits(t, 0, "replay --until 4 "+r.id, "open in tab")
		r.shop.ReceivedNo("POST /api/items")
		agent := r.Agent()
		agent.Calls("switch_tab", Args{"action": "select", "tab": regexp.MustCompile(`tab (t\d+)`).FindStringSubmatch(printed)[1]})
		agent.Calls("click", Args{"target": `button "Save"`})
		if body := r.shop.ReceivedOne("POST /api/items"); !strings.Contains(body, "onerror") {
			t.Errorf("the title was lost: %s", body)
		}
	})
	t.Run("a watched one ends with its workbench", func(t *testing.T) {
		r.Must("stop")
		human := r.Human("replay", r.id, "--watch", "--until", "1")
		human.Sees("replay left")
		r.Must("stop")
		if exit := human.SeesExit(); exit != 0 || strings.Contains(human.Raw(), "open in tab") {
			t.Errorf("exit %d:\n%s", exit, human.Screen())
		}
	})
}

func TestReplayStopsAtAnElementThatIsGoneOrDoubled(t *testing.T) {
	t.Parallel()
	r := recordRun(t)
	r.Env = append(r.Env, "PITWALL_SECRET_PASSWORD="+shop.Password)
	for _, c := range []struct {
		variation shop.Variation
		texts     []string
	}{
		{shop.Variation{SaveWorks: true, Gone: "Save"}, []string{"Diverged at step 5", "not found"}},
		{shop.Variation{SaveWorks: true, Doubled: "Delete"}, []string{"Diverged at step 7", "2 elements match"}},
	} {
		r.shop.Reset(c.variation)
		r.exits(t, 1, "replay last --yes", c.texts...)
		if len(r.shop.Orders()) != len(OpenShop(t).Orders()) {
			t.Errorf("%+v: an order was deleted", c.variation)
		}
	}
}

func TestARecordingIsViewedRerunAndRemoved(t *testing.T) {
	t.Parallel()
	r := recordRun(t)
	r.Env = append(r.Env, "PITWALL_SECRET_PASSWORD="+shop.Password)
	r.exits(t, 0, "list", r.id, "/login")
	r.Must("export", "last", "-o", "run.zip")
	r.shop.Reset(shop.Variation{})

	human := r.Human("view", "run.zip")
	human.Sees(`click button "Save"`)
	human.Presses("g")
	human.Presses("j", "j", "j", "R")
	human.Sees("Rerun 3 steps?")
	human.Presses("y")
	r.shop.ReceivedOne("POST /login")
	human.SeesNo("Rerunning")
	human.Presses("q")
	human.SeesExit()
	r.Must("stop")

	r.exits(t, 1, "rm run.zip", "not the folder of a recording")
	r.exits(t, 0, "rm last", r.id)
	r.exits(t, 0, "prune", "Removed 0")
	r.exits(t, 0, "prune --keep-for 1ns", "Removed 1")
	if left := r.recordings(t); len(left) != 0 {
		t.Errorf("left %+v", left)
	}
}
