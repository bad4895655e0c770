package main

import (
	"regexp"
	"testing"
)

func TestTheBaselineRunsItsOwnBinary(t *testing.T) {
	l := &lab{pitwall: "new", baseline: "old"}
	for i, want := range []string{"new", "old", "new", "old"} {
		argv, _ := baselineField()[i].launch(l, "home")
		if argv[0] != want {
			t.Errorf("contestant %d runs %q", i, argv)
		}
	}
}

func TestABuildIsHeldAgainstTheBaseline(t *testing.T) {
	got := samples{}
	got.add("flow", "baseline", 100)
	got.add("flow", "pitwall", 109)
	got.add("click", "baseline", 20)
	got.add("click", "pitwall", 23)
	got.add("flow", "baseline-bare", 100)
	got.add("flow", "pitwall-bare", 104)
	r := newResults(setup{})
	r.Work["flow"] = outcome{Samples: got}
	text := r.againstBaseline()
	for _, want := range []string{`flow, ms .* 1\.09 .* yes`, `Click, ms .* 1\.15 .*\*\*no`, `flow, ms, no recording or screen .* 1\.04`} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("no %s in:\n%s", want, text)
		}
	}
}
