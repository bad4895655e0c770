package main

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// sample is a kept run in version 1 of the format.
func sample(t *testing.T) *results {
	t.Helper()
	r, err := loadResults("testdata/results-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestGoalsAreHeldAgainstTheBestPeerAtItsDefaults(t *testing.T) {
	want := [][]string{
		{"The ten-step flow", "2× faster than the best peer", "2.00× faster", "yes"},
		{"The ten-step flow", "within 1.4× of bare CDP", "1.50×", "**no**"},
		{"Reply characters in that flow", "half of the best peer's", "0.50×", "yes"},
		{"Click, with its diff", "no slower than the best peer without one", "1.25× slower", "**no**"},
	}
	if diff := cmp.Diff(want, sample(t).verdicts()); diff != "" {
		t.Error(diff)
	}
}

func TestLossesIncludeTunedPeersButNotTheFloor(t *testing.T) {
	want := "" +
		"| Median                | Ahead of Pitwall                     | Theirs | Pitwall's |\n" +
		"|-----------------------|--------------------------------------|-------:|----------:|\n" +
		"| The ten-step flow, ms | Playwright MCP, `--timeout-settle 0` |    250 |       300 |\n" +
		"| Click, ms             | agent-browser                        |    8.0 |      10.0 |\n"
	if diff := cmp.Diff(want, sample(t).losses()); diff != "" {
		t.Error(diff)
	}
}

func TestPartsMergeOnlyOnTheSameSetup(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "new", "bench.json"), sample(t)
	kept := func(s setup, work string) *results {
		t.Helper()
		if err := keep(path, s, work, r.Work[work]); err != nil {
			t.Fatal(err)
		}
		got, err := loadResults(path)
		if err != nil {
			t.Fatal(err)
		}
		return got
	}
	kept(r.Setup, "flow")
	kept(r.Setup, "click")
	if diff := cmp.Diff(r, kept(r.Setup, "flow")); diff != "" {
		t.Error(diff)
	}
	if got := kept(setup{Hardware: "other"}, "click"); len(got.Work) != 1 {
		t.Errorf("results of two machines were mixed: %v", got)
	}
}

func TestWritingTheDoc(t *testing.T) {
	r, path := sample(t), filepath.Join(t.TempDir(), "performance.md")
	doc, err := os.ReadFile("../../../docs/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, doc, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := r.writeDoc(path); err == nil || !strings.Contains(err.Error(), "-work fill,evaluate") {
		t.Fatalf("a partial run gave %v", err)
	}
	for _, name := range names(works())[2:] {
		r.Work[name] = outcome{Samples: samples{name: {"pitwall": {1234}}}}
	}
	var written [2]string
	for i := range written {
		if err := r.writeDoc(path); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		written[i] = string(data)
	}
	if written[0] != written[1] {
		t.Error("writing twice changed the doc")
	}
	for _, want := range []string{"Hardware: two cores.", " 1,234 |", "processors during click, so", "without a figure: Playwright MCP.", "## Method"} {
		if !strings.Contains(written[0], want) {
			t.Errorf("the doc has no %q", want)
		}
	}
	chart, _ := os.ReadFile(strings.TrimSuffix(path, "md") + "svg")
	var svg struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart, &svg); err != nil || !slices.Contains(svg.Text, "2,500") {
		t.Errorf("the chart has %q: %v", svg.Text, err)
	}
}

func TestSpliceLosesNoProseToAMissingMarker(t *testing.T) {
	for _, doc := range []string{"", "<!-- bench:a -->", "<!-- bench:a --> prose <!-- bench:b --><!-- /bench -->"} {
		if got, err := splice(doc, []section{{"a", "table"}}); err == nil {
			t.Errorf("%q became %q", doc, got)
		}
	}
}

func TestRefsAreFoundInEveryonesSnapshot(t *testing.T) {
	for _, c := range []struct {
		dialect        dialect
		snapshot, want string
	}{
		{pitwallDialect(), "[e1] link \"Pay (now)\"\n[e2] button \"Pay (now)\"", "e2"},
		{playwrightDialect(), "- button \"Pay (now)\" [active] [ref=f3e25]\n- button \"B\" [ref=f3e26]", "f3e25"},
		{devtoolsDialect(true), "uid=1_3 StaticText \"Pay (now)\"\nuid=1_4 button \"Pay (now)\"", "1_4"},
		{agentBrowserDialect(false), `- button "Pay (now)" [expanded=false, ref=e24]`, "e24"},
		{floorDialect(), `[7] button "Pay (now)"`, "7"},
	} {
		if got, err := c.dialect.ref(c.snapshot, "button", "Pay (now)"); got != c.want {
			t.Errorf("got %q (%v) from %q", got, err, c.snapshot)
		}
		if got, err := c.dialect.ref(c.snapshot, "button", "Cancel"); err == nil {
			t.Errorf("found %q for a button that is not in %q", got, c.snapshot)
		}
	}
}

func TestAnEffectMustFallWithinItsCall(t *testing.T) {
	call := span{time.UnixMilli(100), time.UnixMilli(120)}
	for at, want := range map[int64]bool{97: false, 100: true, 120: true, 123: false} {
		if got := (event{At: at}).within(call); got != want {
			t.Errorf("at %d: %v", at, got)
		}
	}
}

func TestOnlyAnInstancesOwnProcessesAreItsFamily(t *testing.T) {
	all := processes{{pid: 9, parent: 8}, {pid: 5, parent: 1}, {pid: 6, parent: 1, marked: true},
		{pid: 7, parent: 6, marked: true}, {pid: 8, parent: 7}, {pid: 10, parent: 5}}
	var got []int
	for _, p := range all.family() {
		got = append(got, p.pid)
	}
	if !slices.Equal(got, []int{6, 7, 8, 9}) {
		t.Errorf("got %v", got)
	}
	if parent, alive := parentOf([]byte("12 (a) Z 3 (b) S 34 12")); parent != 34 || !alive {
		t.Errorf("got parent %d, alive %v", parent, alive)
	}
}

func TestThePagesAreAsDocumented(t *testing.T) {
	if links := strings.Count(article(), "<a "); links < 1900 || links > 2100 {
		t.Errorf("the article has %d links", links)
	}
	if rows := orderRows(10); strings.Count(rows, "<")-strings.Count(rows, "</") != 10*elementsPerRow {
		t.Errorf("a row does not have %d elements: %s", elementsPerRow, rows)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	try := func(o options) error { return run(t.Context(), o, io.Discard, io.Discard) }
	for want, err := range map[string]error{
		`-work has no "clik"`:       try(options{work: "flow,clik"}),
		`-only has no "rod"`:        try(options{only: "rod"}),
		"cannot go with -only":      try(options{only: "floor", write: true}),
		"must be positive":          try(options{rounds: -1}),
		"no results have been kept": try(options{work: "none", results: "absent.json"}),
		"Node 22 or later, but the node on the PATH is v20.20.2": checkNode("v20.20.2"),
		"there is no node": checkNode(""),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := checkNode("v22.0.0"); err != nil {
		t.Error(err)
	}
}
