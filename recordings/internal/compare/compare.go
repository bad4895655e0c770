// Package compare finds where two runs differ in what was done or in what came of it.
package compare

import (
	"cmp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/align"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Run gives its steps on demand, since judging one step seldom needs more than its neighbours.
type Run struct {
	Len int
	At  func(i int) digest.Step
}

func runOf(steps []digest.Step) Run {
	return Run{Len: len(steps), At: func(i int) digest.Step { return steps[i] }}
}

// Difference is one thing in which two steps differ.
type Difference struct{ What, A, B string }

// none stands for the side of a difference that has nothing.
const none = "none"

// Row pairs two steps by their indexes. The index is -1 for a run that has nothing like the other's.
type Row struct {
	A, B        int
	Differences []Difference
}

// Runs aligns the steps of two runs and compares each pair.
func Runs(a, b []digest.Step) []Row {
	replayed := isReplay(a) || isReplay(b)
	// A replay leaves out what was not executed, and that is no difference.
	leftOut := func(s digest.Step) bool { return replayed && !s.InReplay && !s.Executed }

	var rows []Row
	for _, pair := range align.Pairs(keys(a, leftOut, " A"), keys(b, leftOut, " B")) {
		row := Row{A: pair[0], B: pair[1]}
		switch {
		case row.A >= 0 && row.B >= 0:
			row.Differences = append(inputs(a[row.A], b[row.B]), Effects(runOf(a), row.A, runOf(b), row.B)...)
		case row.A >= 0 && !leftOut(a[row.A]):
			row.Differences = []Difference{{What: "step", A: a[row.A].Title, B: none}}
		case row.B >= 0 && !leftOut(b[row.B]):
			row.Differences = []Difference{{What: "step", A: none, B: b[row.B].Title}}
		}
		rows = append(rows, row)
	}
	return rows
}

func isReplay(steps []digest.Step) bool { return len(steps) > 0 && steps[0].InReplay }

// keys gives a step that was left out a key of its own side, so that it pairs with nothing.
func keys(steps []digest.Step, leftOut func(digest.Step) bool, side string) []align.Key {
	keys := make([]align.Key, len(steps))
	for i, s := range steps {
		keys[i] = align.Key{Kind: s.Tool, Detail: targets(s) + loose.URL(s.Address, s.Home)}
		if leftOut(s) {
			keys[i].Kind += side
		}
	}
	return keys
}

// targets names the step's elements in a way that holds from run to run.
func targets(s digest.Step) string {
	var names []string
	for _, el := range s.Elements {
		names = append(names, el.String())
	}
	return loose.Text(strings.Join(names, ", "), s.Home)
}

func inputs(a, b digest.Step) []Difference {
	if !a.Targeted || !b.Targeted {
		return nil // the outcome tells why
	}
	if targets(a) != targets(b) {
		return []Difference{{What: "target", A: cmp.Or(targets(a), none), B: cmp.Or(targets(b), none)}}
	}
	args := Difference{What: "arguments", A: a.OwnArgs(), B: b.OwnArgs()}
	if args.A != args.B {
		return []Difference{args}
	}
	return nil
}
