//go:build full

package core_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestReplay(t *testing.T) {
	t.Parallel()
	w := newRecorder(t)
	serve := func(t *testing.T) *testkit.Site {
		t.Parallel() // a replay that diverges mostly waits
		site := testkit.Serve(t)
		site.HandleFunc("/hit", func(http.ResponseWriter, *http.Request) {})
		site.Page("/hit.js", `const hit = (what) => fetch("/hit?" + what, {method: "POST"});`)
		return site
	}

	t.Run("holds, repeats, words and paths on a canvas that has moved", func(t *testing.T) {
		site := serve(t)
		const page = `<script src="/hit.js"></script>
			<canvas id="c" style="position:fixed;left:%dpx;top:200px" width="200" height="200"
				onpointermove="if (event.buttons && event.offsetX === 150 && event.offsetY === 20) hit('corner')"></canvas>
			<button onpointerdown="at = event.timeStamp" onpointerup="event.timeStamp - at >= 200 && hit('held')">Keep</button>
			<p ondblclick="hit(String(getSelection()).trim())">The tenant shall give notice in writing, well before the end.</p>
			<script>keys = 0; onkeydown = () => { if (++keys === 3) hit("thrice") }</script>`
		var left atomic.Int64
		site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprintf(w, page, left.Load())
		})
		r := w.record(t, func(a *testkit.Agent) {
			a.Navigate(site.URL)
			a.Must("click", `{"target":"button \"Keep\"","hold":200}`)
			a.Must("click", `{"target":"text=tenant","count":2}`)
			a.Must("press_key", `{"key":"ArrowDown","repeat":3}`)
			a.Must("drag", `{"from":"20,220","to":"150,350","path":["150,220"]}`)
		})
		left.Store(300)
		w.replays(t, r, "same")
		for _, what := range strings.Fields("held tenant thrice corner") {
			n := timesReceived(site, "POST /hit?"+what)
			if n != 2 {
				t.Errorf("%s was hit %d times in two runs", what, n)
			}
		}
	})

	t.Run("frames, shadow roots, twins, points, dialogs and tabs", func(t *testing.T) {
		site := serve(t)
		site.Page("/frame", `<script src="/hit.js"></script><button onclick="hit('frame')">Go</button>`)
		site.Page("/popup", `<script src="/hit.js"></script><button onclick="hit('popup')">Inner</button>`)
		page := site.Page("/", `<script src="/hit.js"></script><iframe src="{{other}}/frame"></iframe>
			<div id="host"></div><script>host.attachShadow({mode: "open"}).innerHTML = '<button onclick="hit(\'shadow\')">Deep</button>'</script>
			<p><button id="a" onclick="hit('a')">Add</button><button id="b" onclick="hit('b')">Add</button></p>
			<canvas style="position:fixed;left:400px;top:0" width="100" height="100" onclick="hit('x=' + Math.round(event.offsetX / 10))"></canvas>
			<button onclick="confirm('Sure?') && hit('sure')">Ask</button><a href="/popup" target="_blank">More</a><input aria-label="Note" onchange="hit(value)">`)
		r := w.record(t, func(a *testkit.Agent) {
			first := a.Navigate(page).Tab
			for _, target := range []string{`button "Go"`, `button "Deep"`, "#b", "420,20", `button "Ask"`} {
				a.Click(target)
			}
			a.Must("handle_dialog", `{"action":"accept"}`)
			a.Click(`link "More"`)
			a.Click(`button "Inner"`)
			a.Must("click", testkit.Args{"target": `textbox "Note"`, "tab": first})
			a.Must("switch_tab", testkit.Args{"action": "select", "tab": first})
			a.Must("type", `{"target":"input","text":"note","submit":true}`)
		})
		w.replays(t, r, "same")
		for _, what := range strings.Fields("frame shadow b x=2 sure popup note") {
			if n := timesReceived(site, "POST /hit?"+what); n != 2 {
				t.Errorf("%s was hit %d times in two runs", what, n)
			}
		}
		r.From, r.Until = 3, 3
		if result := w.replays(t, r, "same"); len(result.Steps) != 1 || timesReceived(site, "POST /hit?shadow") != 3 {
			t.Errorf("from 3 until 3: %+v", result.Steps)
		}
	})

	t.Run("a slow answer and a late write are still checked", func(t *testing.T) {
		site := serve(t)
		var broken atomic.Value
		broken.Store("")
		site.HandleFunc("/api/{what}", func(w http.ResponseWriter, r *http.Request) {
			if r.PathValue("what") == "slow" {
				time.Sleep(1300 * time.Millisecond) // longer than a reply waits
			}
			if broken.Load() == r.PathValue("what") {
				w.WriteHeader(http.StatusInternalServerError)
			}
		})
		page := site.Page("/", `<script>const post = (what) => fetch("/api/" + what, {method: "POST"}).then(() => out.append(what + " done. "))</script>
			<button onclick="post('slow')">Slow</button><button onclick="setTimeout(post, 500, 'late')">Late</button><p id="out"></p>`)
		r := w.record(t, func(a *testkit.Agent) {
			a.Navigate(page)
			a.Must("click", `{"target":"text=Late","until":"late done"}`)
			a.Click("text=Slow")
			a.Must("wait_for", `{"text":"slow done"}`)
		})
		w.replays(t, r, "same")
		broken.Store("slow")
		w.replays(t, r, "3: POST /api/slow 200 → 500")
		broken.Store("late")
		w.replays(t, r, "2: POST /api/late 200 → 500")
	})

	t.Run("a site that breaks quietly", func(t *testing.T) {
		site := serve(t)
		var broken atomic.Value
		broken.Store("")
		site.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
			switch fmt.Sprint(broken.Load()) {
			case "script":
				w.WriteHeader(http.StatusNotFound)
			case "handler":
			default:
				fmt.Fprintf(w, `const price = "Price %s"; add.onclick = () => out.append(item.value, " at ", Date.now(), " ", price)`, broken.Load())
			}
		})
		page := site.Page("/", `<input id=item aria-label=Item><button id=add>Add</button><p id=out></p><script src=/app.js></script>`)
		r := w.record(t, func(a *testkit.Agent) {
			a.Navigate(page)
			a.Fails("not_found", "fill_form", `{"fields":[{"target":"e999999","value":"x"},{"target":"#item","value":"Milk"}]}`)
			a.Click("#add")
			a.Must("evaluate", `{"expression":"item.value + price"}`)
		})
		for _, c := range []struct {
			broken string
			strict bool
			want   string
		}{
			{"", true, "same"},
			{"script", false, "1: GET /app.js 200 → 404"},
			{"handler", false, "3: page NEW text"},
			{"NaN", false, "same"},
			{"NaN", true, "3: page text"},
		} {
			broken.Store(c.broken)
			r.Strict = c.strict
			w.replays(t, r, c.want)
		}
		r.From = 4
		w.replays(t, r, `4: result "MilkPrice " → "Price NaN"`)
	})

	t.Run("a dead button diverges whatever its label says", func(t *testing.T) {
		site := serve(t)
		var dead atomic.Bool
		site.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
			if !dead.Load() {
				fmt.Fprint(w, `go.onclick = () => out.append("It works")`)
			}
		})
		page := site.Page("/", `<button id=go>Opened new tab t2, now your current tab</button><p id=out></p><script src=/app.js></script>`)
		r := w.record(t, func(a *testkit.Agent) {
			a.Navigate(page)
			a.Click("#go")
		})
		w.replays(t, r, "same")
		dead.Store(true)
		w.replays(t, r, `2: page NEW text "It works" → no change`)
	})

	t.Run("a plan, and a page that moves on while the agent thinks", func(t *testing.T) {
		site := serve(t)
		site.Page("/next", `<h1>Next</h1>`)
		page := site.Page("/", `<script src="/hit.js"></script><p id="out" role="alert"></p><input aria-label="Name">
			<button onclick="hit('save').then(() => out.append('Saved'))">Save</button>
			<button onclick="setTimeout(() => location = '/next', 700)">Leave</button>`)
		r := w.record(t, func(a *testkit.Agent) {
			a.Must("run_plan", testkit.Args{"steps": []testkit.Args{
				{"tool": "navigate", "args": testkit.Args{"url": page}},
				{"tool": "click", "args": testkit.Args{"target": "text=Save"}},
				{"tool": "type", "args": testkit.Args{"target": "input", "text": "Ada"}},
			}})
			a.Click("text=Leave")
			testkit.Eventually(t, "the redirect", func() bool { return timesReceived(site, "GET /next") > 0 })
			a.Must("wait_for", `{"text":"Next","assert":true,"timeout":30000}`)
			a.View()
		})
		if result := w.replays(t, r, "same"); len(result.Steps) != 6 || timesReceived(site, "POST /hit?save") != 2 {
			t.Errorf("%+v, %v", result.Steps, site.Received())
		}
	})

	t.Run("a renamed element is reported and a lost one can be picked", func(t *testing.T) {
		site := serve(t)
		var body atomic.Value
		body.Store(`<button id="go" onclick="hit('go')">Go</button>`)
		site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><script src="/hit.js"></script>`, body.Load())
		})
		r := w.record(t, func(a *testkit.Agent) {
			a.Navigate(site.URL)
			a.Click("text=Go")
		})
		body.Store(`<button id="go" onclick="hit('go')">Start</button>`)
		if notes := w.replays(t, r, "same").Steps[1].Notes; len(notes) != 1 || !strings.Contains(notes[0], `by CSS; it is now button "Start"`) {
			t.Errorf("notes: %q", notes)
		}

		body.Store(`<a href="#" onclick="event.preventDefault(); hit('go')">Onwards</a>`)
		ctx, cancel := context.WithCancel(t.Context())
		picked := make(chan error)
		go func() { picked <- pickFirstAsked(ctx, w.Control(), "text=Onwards") }()
		defer func() {
			cancel()
			if err := <-picked; err != nil {
				t.Error(err)
			}
		}()
		r.Pick = true
		impatient := w
		impatient.ctx = timeouts.With(t.Context(), testkit.ShortTimeouts())
		impatient.replays(t, r, "same")
		if n := timesReceived(site, "POST /hit?go"); n != 3 {
			t.Errorf("hit %d times in three runs", n)
		}
	})

	t.Run("offline, a URL has the answer that it had at that step", func(t *testing.T) {
		site := serve(t)
		var count atomic.Int32
		site.HandleFunc("/count", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, count.Add(1)) })
		page := site.Page("/", `<button onclick="fetch('/count?t=' + Date.now()).then((r) => r.text()).then((n) => out.textContent = 'Count ' + n)">Next</button><p id="out" role="alert"></p>`)
		r := w.record(t, func(a *testkit.Agent) {
			a.Navigate(page)
			a.Must("click", `{"target":"text=Next","until":"Count 1"}`)
			a.Must("click", `{"target":"text=Next","until":"Count 2"}`)
		})
		before := len(site.Received())
		r.Offline = true
		w.replays(t, r, "same")
		if sent := site.Received()[before:]; len(sent) > 0 {
			t.Errorf("the site received %v", sent)
		}
	})
}

func pickFirstAsked(ctx context.Context, human *core.Control, target string) error {
	for after := uint64(0); ; {
		events, err := human.Events(ctx, after)
		if err != nil {
			return err
		}
		for _, e := range events {
			if after = e.Seq; e.Hold != nil && e.Hold.Kind == recordings.HoldPick {
				_, err := human.Do(ctx, recordings.Command{Op: recordings.OpPick, Hold: e.Hold.ID, Target: target})
				return err
			}
		}
	}
}
