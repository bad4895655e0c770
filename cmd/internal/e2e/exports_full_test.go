//go:build full

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// nodeIn readies a home for the tools that exports are for, and returns what runs them.
func nodeIn(t *testing.T, h *Home) func(args ...string) (string, error) {
	chrome, err := cdp.Find(os.Getenv("CHROME_PATH"))
	if err == nil {
		err = os.CopyFS(h.WorkDir, os.DirFS("testdata/exports"))
	}
	if err == nil {
		err = os.Symlink(NPM(t, "."), filepath.Join(h.WorkDir, "node_modules"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "node", args...)
		cmd.Dir, cmd.Env = h.WorkDir, append(os.Environ(), "CHROME_PATH="+chrome, "PITWALL_SECRET_PASSWORD="+shop.Password)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
}

func TestEveryKindOfStepIsExported(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	node, hits := nodeIn(t, home), make(chan string, 100)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/hit":
			hits <- r.URL.RawQuery
		case "/popup":
			fmt.Fprintf(w, `<!doctype html><p id=out role=alert></p><button onclick="fetch('/hit?in%s').then(() => out.append('Sent'))">Go %[1]s</button>`, r.URL.RawQuery)
		default:
			http.ServeFile(w, r, "testdata/exports/widgets.html")
		}
	}))
	defer site.Close()
	const portable = "m l xl Red Blue gifttrue hover double canvas2 confirmed Ada deep in"
	const all = portable + " dropped input1 chooser1 inframe el function statements"
	sends := func(who, want string) {
		t.Helper()
		var got []string
		Eventually(t, who+" sends "+want, func() bool {
			for len(hits) > 0 {
				got = append(got, <-hits)
			}
			return t.Failed() || len(got) >= len(strings.Fields(want))
		})
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s sent %q, want %s", who, got, want)
		}
	}
	agent := home.Agent()
	for line := range strings.Lines(`navigate {"url":"` + site.URL + `"}
		select_option {"target":"#size","values":["Medium"]}
		type {"target":"#size","text":"l"}
		click {"target":"option[value=xl]"}
		select_option {"target":"#colour","values":["Red"]}
		fill_form {"fields":[{"target":"#colour","value":"Blue"},{"target":"#gift","value":"true"}]}
		hover {"target":"#menu"}
		click {"target":"#twice","count":2}
		click {"target":"920,20"}
		click {"target":"#ask"}
		handle_dialog {"action":"accept"}
		handle_dialog {"action":"accept","text":"Ada"}
		click {"target":"#name"}
		type {"target":"textbox \"Deep\"","text":"deep","submit":true}
		click {"target":"text=Terms"}
		switch_tab {"action":"close"}
		click {"target":"text=More"}
		click {"target":"button","until":"Sent"}
		switch_tab {"action":"close"}
		drag {"from":"#card","to":"#done"}
		file_upload {"target":"#file","paths":["play.mjs"]}
		file_upload {"target":"#attach","paths":["play.mjs"]}
		click {"target":"text=Go frame","until":"Sent"}
		evaluate {"target":"#card","expression":"hit(el.id === 'card' && 'el')"}
		evaluate {"expression":"() => hit('function')"}
		evaluate {"expression":"const r = await hit('statements'); return r.ok"}`) {
		tool, args, _ := strings.Cut(strings.TrimSpace(line), " ")
		agent.Calls(tool, json.RawMessage(args))
	}
	agent.Leaves()
	home.Must("stop")
	sends("the agent", all)

	home.exits(t, 0, "replay last --yes --strict", "Same")
	sends("the replay", all)
	home.Must("export", "last", "-o", "run.spec.js")
	if out, err := node(NPM(t, "@playwright/test/cli.js"), "test"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	sends("Playwright", all)
	home.exits(t, 0, "export last -o run.recorder.json", "Left out: step 20 (drag")
	if out, err := node("play.mjs", "run.recorder.json"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	sends("Recorder", portable)
	home.exits(t, 0, "replay run.recorder.json --yes", "Same")
	sends("the Recorder file's replay", portable)
}

func TestExportsWorkInTheToolsTheyAreFor(t *testing.T) {
	t.Parallel()
	r := recordRun(t)
	run := nodeIn(t, r.Home)
	node := func(v shop.Variation, args ...string) (string, error) {
		r.shop.Reset(v)
		return run(args...)
	}
	mended := shop.Variation{SaveWorks: true}

	t.Run("playwright", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.spec.js")
		cli := NPM(t, "@playwright/test/cli.js")
		for _, v := range []shop.Variation{mended, {SaveWorks: true, Restyled: true}} {
			if out, err := node(v, cli, "test"); err != nil {
				t.Fatalf("%+v: %v\n%s\n%s", v, err, out, r.Must("export", "last", "--format", "playwright"))
			}
			r.shop.ReceivedOne("DELETE /api/orders/2")
		}
		if out, err := node(shop.Variation{}, cli, "test"); err == nil || !strings.Contains(out, "500 POST /api/items") {
			t.Errorf("it did not fail on the 500: %v\n%s", err, out)
		}
	})
	t.Run("recorder", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.recorder.json")
		if out, err := node(mended, "play.mjs", "run.recorder.json"); err != nil {
			t.Fatalf("%v\n%s\n%s", err, out, r.Must("export", "last", "--format", "recorder"))
		}
		r.shop.ReceivedOne("DELETE /api/orders/2")
	})
	t.Run("har", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.har")
		if out, err := node(mended, "validate.mjs", "run.har"); err != nil || !strings.Contains(out, "/api/items") {
			t.Fatalf("%v\n%s", err, out)
		}
	})
	t.Run("html", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.html")
		agent := r.Agent("--allow-file")
		agent.Calls("navigate", Args{"url": "file://" + filepath.ToSlash(filepath.Join(r.WorkDir, "run.html"))})
		agent.Calls("evaluate", Args{"expression": `[document.title.startsWith("Pitwall run"), document.querySelectorAll("nav a").length, document.scripts.length,
			document.images.length > 0 && [...document.images].every((i) => i.naturalWidth > 100),
			document.body.innerText.includes("<img src=x onerror=")].join(" ")`}).Has("true 8 0 true true")
	})
}

func TestGesturesAreExported(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	node := nodeIn(t, home)
	hits := make(chan string, 100)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hit" {
			hits <- r.URL.RawQuery
			return
		}
		http.ServeFile(w, r, "testdata/exports/gestures.html")
	}))
	defer site.Close()
	sends := func(who, want string) {
		t.Helper()
		var got []string
		Eventually(t, who+" sends "+want, func() bool {
			for len(hits) > 0 {
				got = append(got, <-hits)
			}
			return t.Failed() || len(got) >= len(strings.Fields(want))
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%s sent %q, want %s", who, got, want)
		}
	}
	agent := home.Agent()
	for line := range strings.Lines(`navigate {"url":"` + site.URL + `"}
		click {"target":"#keep","hold":200}
		click {"target":"text=tenant","count":2}
		press_key {"key":"ArrowLeft","repeat":3}
		press_key {"key":"Shift","hold":200}
		drag {"from":"920,20","to":"1050,150","path":["1050,20"]}
		file_upload {"target":"#zone","paths":["play.mjs"]}
		scroll {"target":"#list","direction":"down","until":"Last row"}`) {
		tool, args, _ := strings.Cut(strings.TrimSpace(line), " ")
		agent.Calls(tool, json.RawMessage(args))
	}
	agent.Leaves()
	home.Must("stop")
	const portable = "held tenant thrice key"
	const all = portable + " corner dropped1 scrolled"
	sends("the agent", all)

	home.Must("export", "last", "-o", "run.spec.js")
	if out, err := node(NPM(t, "@playwright/test/cli.js"), "test"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	sends("Playwright", all)
	home.exits(t, 0, "export last -o run.recorder.json", "Left out: step 8 (scroll")
	if out, err := node("play.mjs", "run.recorder.json"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	sends("Recorder", portable)
}
