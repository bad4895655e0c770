package cortex

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/cortex/internal/store"
)

// The tests in a synctest bubble run on its fake clock.

const day = 24 * time.Hour

// calls observes "tool" or "tool:code" on a login page, and returns the last insight.
func calls(w *Watcher, list ...string) (last Insight) {
	for _, call := range list {
		tool, code, _ := strings.Cut(call, ":")
		last = w.Observe(Call{Tool: tool, Code: code, PageType: "login"})
	}
	return last
}

// session is a workbench's life, with one agent.
func session(opts Options, work func(*Watcher)) {
	c := Open(opts)
	w := c.Watch()
	work(w)
	w.Close()
	c.Close()
}

func teach(dir string, runs int, next string) {
	session(Options{Dir: dir}, func(w *Watcher) {
		for range runs {
			calls(w, "navigate", next)
		}
	})
}

func top(dir string) (p Prediction) {
	session(Options{Dir: dir}, func(w *Watcher) { p = calls(w, "navigate").Predictions[0] })
	return p
}

func read(t *testing.T, dir string) Summary {
	t.Helper()
	s, err := Read(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLocalDataTakesOverFromTheStarterOnceItHasSupport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		for i, want := range []Prediction{{"fill_form", 0.92}, {"fill_form", 0.92}, {"fill_form", 0.92}, {"type", 0.857}, {"type", 0.889}, {"type", 0.909}} {
			if got := top(dir); got != want {
				t.Errorf("after %d runs: got %v, want %v", i, got, want)
			}
			teach(dir, 1, "type")
		}
	})
}

func TestCountsDecayAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		teach(dir, 10, "type")
		time.Sleep(14 * day)
		if got := read(t, dir).Learned[0].Support; math.Abs(got-10*0.95*0.95) > 1e-9 {
			t.Errorf("10 counts are %v after two weeks", got)
		}
		teach(dir, 10, "hover")
		session(Options{Dir: dir}, func(w *Watcher) {
			if got := calls(w, "navigate").Predictions; got[0].Tool != "hover" || got[1].Tool != "type" {
				t.Errorf("the newer habit should lead: %v", got)
			}
			time.Sleep(16 * day)
			if got := calls(w, "navigate").Predictions; slices.ContainsFunc(got, func(p Prediction) bool { return p.Tool == "type" }) {
				t.Errorf("a running workbench still counts runs of 30 days ago: %v", got)
			}
			calls(w, "hover")
		})
		if runs := read(t, dir).Runs; runs != 11 {
			t.Errorf("the store keeps %d runs, want the 11 that have not expired", runs)
		}
	})
}

func TestWhereRunsBeginAndEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		session(Options{Dir: dir}, func(w *Watcher) {
			calls(w, "click", "hover", "navigate", "navigate", "type", "click:not_found", "hover", "hover")
			calls(w, "navigate", "click:denied", "navigate", "drag:held", "drag")
			time.Sleep(61 * time.Second)
			calls(w, "hover", "navigate")
			calls(w, slices.Repeat([]string{"scroll"}, 25)...)
			calls(w, "navigate", "example.com/not-a-tool", "view_page")
		})
		disk := store.Store{Dir: dir}
		if err := disk.Load(t.Context()); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, e := range disk.Entries {
			got = append(got, strings.Join(e.Tools, " "))
		}
		want := []string{"navigate type", "navigate drag", "navigate" + strings.Repeat(" scroll", 19), "navigate view_page"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheStarterTableIsCheckedAndSumsToOne(t *testing.T) {
	s, err := readStarter(starterFile)
	if err != nil || len(s) != 16 {
		t.Fatalf("%d page types, %v", len(s), err)
	}
	for page, tools := range s {
		for tool, next := range tools {
			sum := 0.0
			for _, p := range next {
				sum += p
			}
			if math.Abs(sum-1) > 1e-9 {
				t.Errorf("%s after %s sums to %v", page, tool, sum)
			}
		}
	}
	if _, err := readStarter(bytes.Replace(starterFile, []byte("0.92"), []byte("0.99"), 1)); err == nil {
		t.Error("a changed table was taken")
	}
}

func TestAnyToolThatNavigatesBeginsARun(t *testing.T) {
	dir := t.TempDir()
	session(Options{Dir: dir}, func(w *Watcher) {
		w.Observe(Call{Tool: "made_up", PageType: "login", Described: true, Navigates: true})
		calls(w, "click")
	})
	learned := read(t, dir).Learned
	if len(learned) != 1 || learned[0].After != "made_up" {
		t.Errorf("learned %+v", learned)
	}
}

func TestAdviceFitsTheFailure(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{"script_error": "script itself", "not_found": "Find the element", "navigation_failed": "address"} {
		var f friction
		call := Call{Tool: "any", Code: code}
		f.see(call)
		if _, advice := f.see(call); !strings.Contains(advice, want) {
			t.Errorf("%s is answered with %q", code, advice)
		}
	}
}

func TestFriction(t *testing.T) {
	miss := func(args uint64) Call { return Call{Tool: "click", Code: "not_found", Args: args} }
	at := func(place uint64) Call { return Call{Tool: "click", Acted: true, Place: place} }
	idle, look, script := Call{Tool: "click", Acted: true, NoChange: true}, Call{Tool: "view_page"}, Call{Tool: "evaluate", Acted: true}
	typed, held := Call{Tool: "type", Acted: true}, Call{Tool: "click", Code: "held"}
	newScript := Call{Tool: "made_up", Acted: true, Described: true, RunsScript: true}
	newInput := Call{Tool: "made_up", Acted: true, Described: true, EntersData: true}
	dir := t.TempDir()
	for i, c := range []struct {
		want  string
		calls []Call
	}{
		{"repeated failure", []Call{miss(1), look, miss(1)}},
		{"", []Call{miss(1), miss(2)}},
		{"", []Call{miss(1), typed, miss(1)}},
		{"", []Call{held, held, held, script}},
		{"no effect", []Call{idle, idle, look, idle}},
		{"", []Call{idle, idle, typed, idle}},
		{"going round", []Call{at(1), at(2), at(1), at(1), at(2), at(1)}},
		{"going round", []Call{at(1), at(2), at(3), at(1), at(2), at(3), at(1)}},
		{"", []Call{at(1), at(2), at(1), at(3), at(1), at(4), at(1)}},
		{"", []Call{at(1), at(2), typed, at(1), at(2), typed, at(1)}},
		{"evaluate after errors", []Call{miss(1), look, script}},
		{"", []Call{{Tool: "evaluate", Code: "script_error", Args: 1}, script}},
		{"evaluate after errors", []Call{miss(1), newScript}},
		{"", []Call{miss(1), {Tool: "evaluate", Acted: true, OnlyRead: true}}},
		{"", []Call{miss(1), {Tool: "evaluate", Code: "script_error", Args: 2}}},
		{"", []Call{{Tool: "wait_for", Code: "timeout"}, {Tool: "navigate", Code: "navigation_failed"}, script}},
		{"", []Call{miss(1), {Tool: "evaluate", Acted: true, Described: true}}},
		{"", []Call{at(1), at(2), newInput, at(1), at(2), newInput, at(1)}},
	} {
		session(Options{Dir: dir, FrictionLog: i > 0}, func(w *Watcher) {
			for j, call := range c.calls {
				want := ""
				if j == len(c.calls)-1 {
					want = c.want
				}
				if got := w.Observe(call); got.Friction != want || (got.Advice == "") != (want == "") {
					t.Errorf("case %d, call %d: got %+v, want %q", i, j, got, want)
				}
			}
		})
	}
	want := map[string]int{"no effect": 1, "going round": 2, "evaluate after errors": 2}
	if diff := cmp.Diff(want, read(t, dir).Friction); diff != "" {
		t.Errorf("only those who opted in count (-want +got):\n%s", diff)
	}
}
