//go:build full

package core_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// replayPages serves testdata/replay. Some pages behave as on another day when
// they are asked for as localhost, which is the second address.
func replayPages(t *testing.T) (site, otherDay string) {
	pages := http.NewServeMux()
	pages.Handle("/", http.FileServer(http.Dir("testdata/replay")))
	pages.HandleFunc("/large.html", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p id=o></p><button id=b>Go</button><script src=large.js></script>`)
	})
	pages.HandleFunc("/large.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, strings.Repeat("// a long bundle\n", 200_000), `b.onclick = () => o.append("Loaded")`)
	})
	server := httptest.NewServer(pages)
	t.Cleanup(server.Close)
	return server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

func exportOf(t *testing.T, r core.Replay, format string) (text, notes string) {
	t.Helper()
	var out bytes.Buffer
	list, err := recordings.Export(t.Context(), &out, r.Blobs.(*recordings.Recording), recordings.ExportOptions{Format: format})
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), strings.Join(list, "\n")
}

// runsPlan exports a run as a plan, and has a new agent run it on the other server.
func (w recorder) runsPlan(t *testing.T, r core.Replay) *testkit.Agent {
	t.Helper()
	plan, notes := exportOf(t, r, "plan")
	if strings.Contains(notes, "Left out") || strings.Contains(notes, "Check") {
		t.Errorf("notes: %s", notes)
	}
	agent := testkit.Connect(t, w.Workbench, core.AgentOptions{CloseTabs: true})
	agent.Must("run_plan", strings.ReplaceAll(plan, "127.0.0.1", "localhost"))
	return agent
}

func notesOf(result core.ReplayResult) string {
	var notes []string
	for _, step := range result.Steps {
		notes = append(notes, step.Notes...)
	}
	return strings.Join(notes, "\n")
}

// compares holds a run against its replay.
func (w recorder) compares(t *testing.T, r core.Replay, replay core.ReplayResult, opts recordings.CompareOptions) recordings.Comparison {
	t.Helper()
	return recordings.CompareRuns(t.Context(), r.Blobs.(*recordings.Recording), w.open(t, replay.Recording), opts)
}

// isSameStrictly replays a run on another server, and compares the two.
func (w recorder) isSameStrictly(t *testing.T, r core.Replay, server string) {
	t.Helper()
	r.BaseURL = server
	r.Strict = true
	c := w.compares(t, r, w.replays(t, r, "same"), recordings.CompareOptions{Strict: true, Ignore: r.Ignore})
	if c.First >= 0 {
		t.Errorf("compare: %s", c.Rows[c.First])
	}
}

func TestReplayRaisesNoFalseAlarm(t *testing.T) {
	t.Parallel()
	w := newRecorder(t)
	site, otherDay := replayPages(t)
	record := func(t *testing.T, page string, run func(*testkit.Agent)) core.Replay {
		t.Parallel()
		return w.record(t, func(a *testkit.Agent) {
			a.Navigate(site + "/" + page)
			run(a)
		})
	}
	clicks := func(target string) func(*testkit.Agent) {
		return func(a *testkit.Agent) { a.Click(target) }
	}

	t.Run("a failed call that opened a menu is a step", func(t *testing.T) {
		r := record(t, "failed-call-opened-menu.html", func(a *testkit.Agent) {
			if _, err := a.Impatient().Call("select_option", `{"target":"#c","values":["bug"]}`); err != nil {
				a.Click(`link "bug"`)
			}
		})
		w.isSameStrictly(t, r, otherDay)
		w.runsPlan(t, r).Expect("o.textContent", "Chosen: bug")
		if test, _ := exportOf(t, r, "playwright"); !strings.Contains(test, `name: "Labels"`) {
			t.Error(test)
		}
	})
	t.Run("a form that was partly filled", func(t *testing.T) {
		r := record(t, "partial-fill.html", func(a *testkit.Agent) {
			a.Fails("not_confirmed", "fill_form", `{"fields":[{"target":"#n","value":"Apollo"},{"target":"checkbox \"Private\"","value":"true"}]}`)
			a.Click(`button "Create"`)
		})
		w.runsPlan(t, r).Expect("o.textContent", "Created Apollo")
		if test, _ := exportOf(t, r, "playwright"); !strings.Contains(test, `.fill("Apollo")`) || strings.Contains(test, "setChecked") {
			t.Error(test)
		}
	})
	t.Run("an age in a row", func(t *testing.T) {
		w.isSameStrictly(t, record(t, "relative-time.html", clicks("button")), otherDay)
	})
	t.Run("an id in a fragment", func(t *testing.T) {
		w.isSameStrictly(t, record(t, "fragment-id.html", clicks("button")), otherDay)
	})
	t.Run("a poll", func(t *testing.T) {
		r := record(t, "polling.html", func(a *testkit.Agent) { a.Must("click", `{"target":"#b","until":"Finished"}`) })
		w.isSameStrictly(t, r, otherDay)
		if test, _ := exportOf(t, r, "playwright"); strings.Contains(test, `GET \/done`) {
			t.Error(test)
		}
	})
	t.Run("counts, generated ids and a ticker", func(t *testing.T) {
		r := record(t, "rows.html", func(a *testkit.Agent) {
			a.Click("tr:nth-child(7) button")
			a.Click("#ember417")
		})
		r.BaseURL = otherDay
		if notes := notesOf(w.replays(t, r, "same")); !strings.Contains(notes, "Larch 6 notes") || strings.Contains(notes, "Visitors") {
			t.Errorf("notes: %s", notes)
		}
		w.isSameStrictly(t, r, site)
		plan, _ := exportOf(t, r, "plan")
		if !strings.Contains(plan, `button \"Open\" in row \"Larch *\"`) || strings.Contains(plan, "ember") {
			t.Error(plan)
		}
		w.runsPlan(t, r).Expect("o.textContent", "Fresh")
	})
	t.Run("twin rows", func(t *testing.T) {
		r := record(t, "twin-rows.html", func(a *testkit.Agent) {
			a.Must("fill_form", `{"fields":[{"target":"#item0","value":"Tyre"},{"target":"#item1","value":"Disc"}]}`)
		})
		w.runsPlan(t, r).Expect("item0.value + item1.value", "TyreDisc")
	})
	t.Run("an option chosen by its start", func(t *testing.T) {
		r := record(t, "option-prefix.html", func(a *testkit.Agent) { a.Must("select_option", `{"target":"#c","values":["Default"]}`) })
		for _, format := range []string{"playwright", "recorder"} {
			if script, _ := exportOf(t, r, format); !strings.Contains(script, "Default (bug, question)") {
				t.Error(script)
			}
		}
	})
	t.Run("a message can be ignored", func(t *testing.T) {
		r := record(t, "noisy-console.html", func(*testkit.Agent) {})
		r.BaseURL = otherDay
		w.replays(t, r, `1: console error none → "slow init`)
		r.Ignore = []string{"slow init*"}
		w.isSameStrictly(t, r, otherDay)
	})
	t.Run("a token is asked for as a secret", func(t *testing.T) {
		const token = "5d1e7c0b93a84f26b7e1c4d09a3f8e62"
		r := record(t, "token.html?token="+token, clicks("button"))
		if _, err := r.Preview(); err == nil || !strings.Contains(err.Error(), "PITWALL_SECRET_TOKEN") {
			t.Errorf("without it: %v", err)
		}
		r.Agent.Grants.Secrets = map[string]core.Secret{"TOKEN": {Value: token}}
		w.isSameStrictly(t, r, site)
		for _, format := range recordings.Formats() {
			if text, _ := exportOf(t, r, format); strings.Contains(text, token) || strings.Contains(text, "Zk3pQ9vX2mL7") {
				t.Errorf("%s has a token", format)
			}
		}
	})
	t.Run("a wrong total is noted, and fails if strict", func(t *testing.T) {
		const wrong = `page text "Total 1500" → text "Total 9999"`
		r := record(t, "total.html", clicks("#b"))
		r.BaseURL = otherDay
		result := w.replays(t, r, "same")
		if notes := notesOf(result); notes != "changed: "+wrong {
			t.Errorf("notes: %s", notes)
		}
		if c := w.compares(t, r, result, recordings.CompareOptions{}); c.First >= 0 || fmt.Sprint(c.Rows[1].Notes) != "["+wrong+"]" {
			t.Errorf("compare: %d, %v", c.First, c.Rows[1].Notes)
		}
		if c := w.compares(t, r, result, recordings.CompareOptions{Strict: true}); c.First != 1 {
			t.Errorf("a strict compare first differs at %d", c.First)
		}
		r.Strict = true
		impatient := w
		impatient.ctx = timeouts.With(t.Context(), testkit.ShortTimeouts())
		impatient.replays(t, r, "2: "+wrong)
	})
	for _, page := range []string{"shared-worker.html", "worker.html", "large.html"} {
		t.Run("offline with "+page, func(t *testing.T) {
			r := record(t, page, func(a *testkit.Agent) { a.Must("click", `{"target":"button","until":"css=#o:not(:empty)"}`) })
			r.Offline = true
			if notes := notesOf(w.replays(t, r, "same")); notes != "" {
				t.Errorf("notes: %s", notes)
			}
		})
	}
	t.Run("offline says what it lacks", func(t *testing.T) {
		r := record(t, "large.html?without", clicks("button"))
		r.Offline = true
		for _, request := range r.Steps[0].Requests {
			if request.Type == "Script" {
				request.ResponseBody = ""
			}
		}
		if preview, err := r.Preview(); err != nil || !strings.Contains(fmt.Sprint(preview.Lacks), "/large.js") {
			t.Errorf("%+v, %v", preview, err)
		}
		if notes := notesOf(w.replays(t, r, "1: GET /large.js")); !strings.Contains(notes, "large.js: its body was not recorded") {
			t.Errorf("notes: %s", notes)
		}
	})
}

func TestRecorderFilesPlayAsInChrome(t *testing.T) {
	t.Parallel()
	w := newRecorder(t)
	site, _ := replayPages(t)
	for _, name := range strings.Fields("select newtab network mobile chain flowtimeout capslock twins") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, err := os.ReadFile("testdata/replay/recorder/" + name + ".json")
			if err != nil || !json.Valid(file) {
				t.Fatalf("%s: %v", file, err)
			}
			steps, err := recordings.ImportRecorder(bytes.ReplaceAll(file, []byte("http://127.0.0.1:8000"), []byte(site)))
			if err != nil {
				t.Fatal(err)
			}
			player := w
			if name == "flowtimeout" {
				// Only the file's own timeout is long enough.
				waits := timeouts.Default()
				waits.ReplayElement = 100 * time.Millisecond
				player.ctx = timeouts.With(t.Context(), waits)
			}
			result := player.replays(t, core.Replay{Steps: steps, Agent: core.AgentOptions{CloseTabs: true}}, "same")
			const latency = 562 * time.Millisecond
			if took := result.Steps[len(result.Steps)-1].Duration; name == "network" && took < latency {
				t.Errorf("the page loaded in %s", took)
			}
		})
	}
}
