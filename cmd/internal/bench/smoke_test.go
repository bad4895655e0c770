//go:build full && linux

package main

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// It asserts no time, only that the work is done and verified.
func TestTheBenchmarkRunsPitwallAndTheFloor(t *testing.T) {
	var out strings.Builder
	o := options{pitwall: e2e.Binary(t), only: "pitwall,floor", work: "flow,click,fill,evaluate,article", rounds: 1}
	if err := run(t.Context(), o, &out, t.Output()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"The flow as one plan, ms", "Click, ms", "Fill six fields, ms", "Evaluate, ms", "long article, ms", "within 1.4× of bare CDP"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestAClickThatNeverHappenedGetsNoFigure(t *testing.T) {
	l, err := openLab(t.Context(), options{pitwall: e2e.Binary(t)}, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	liar := contestant{name: "liar", kind: bareCDP, dialect: floorDialect()}
	liar.dialect.click = func(string) call { return liar.dialect.evaluate(`"Clicked"`) }
	got, err := l.play(t.Context(), work{name: "click", rounds: 1, run: clickWork, cold: true}, []contestant{liar})
	if err == nil || !strings.Contains(err.Error(), "the page did not see") || len(got.Samples["click"]) > 0 {
		t.Fatalf("got %v and %v", got, err)
	}
}
