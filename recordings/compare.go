package recordings

import (
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/align"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Comparison is two runs side by side.
type Comparison struct {
	// Rows holds every step of both runs, in order.
	Rows []Row
	// First is the index of the first row with a difference, or -1.
	First int
	A, B  Totals
}

// Row is a step of each run, or of one if the other has nothing like it.
type Row struct {
	A, B        *Step
	Differences []Difference
}

// Difference is one thing in which two steps differ.
type Difference struct {
	// What is "step", "target", "arguments", "outcome", "URL", "alert",
	// "console error" or a request: "POST /api/items".
	What string `json:"what"`
	// A and B are the two sides, and "none" where one has nothing.
	A string `json:"a"`
	B string `json:"b"`
}

const none = "none"

// String reads: POST /api/items 200 → 500.
func (d Difference) String() string { return d.What + " " + d.A + " → " + d.B }

// String names the row and its first difference: step 6: POST /api/items 200 → 500.
func (r Row) String() string {
	switch {
	case r.A == nil && r.B == nil:
		return ""
	case r.B == nil:
		return fmt.Sprintf("step %d: only in A: %s", r.A.N, r.A)
	case r.A == nil:
		return fmt.Sprintf("step %d: only in B: %s", r.B.N, r.B)
	case len(r.Differences) == 0:
		return fmt.Sprintf("step %d: same", r.A.N)
	}
	return fmt.Sprintf("step %d: %s", r.A.N, r.Differences[0])
}

// Compare aligns the steps of two runs and finds where they differ in what was
// done or in what came of it. It ignores ids, times and refs.
func Compare(a, b []Step) Comparison {
	c := Comparison{First: -1, A: total(a), B: total(b)}
	// A replay leaves out what was not executed, and that is no difference.
	replayed := len(a) > 0 && a[0].replay || len(b) > 0 && b[0].replay
	keys := func(steps []Step, side string) (keys []align.Key) {
		for _, s := range steps {
			key := align.Key{Kind: s.Tool, Detail: s.targets() + loose.URL(s.Address(), s.home)}
			if replayed && !s.replay && !s.Executed() {
				key.Kind += side
			}
			keys = append(keys, key)
		}
		return keys
	}
	for _, pair := range align.Pairs(keys(a, " A"), keys(b, " B")) {
		var row Row
		switch i, j := pair[0], pair[1]; {
		case j < 0:
			if row.A = &a[i]; !replayed || a[i].replay || a[i].Executed() {
				row.Differences = []Difference{{"step", a[i].String(), none}}
			}
		case i < 0:
			if row.B = &b[j]; !replayed || b[j].replay || b[j].Executed() {
				row.Differences = []Difference{{"step", none, b[j].String()}}
			}
		default:
			row = Row{&a[i], &b[j], append(diffInput(a[i], b[j]), CompareEffects(a, i, b, j)...)}
		}
		if c.First < 0 && len(row.Differences) > 0 {
			c.First = len(c.Rows)
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

// Alike reports whether two texts are the same but for ids, times and refs.
func Alike(a, b string) bool { return loose.Text(a, "") == loose.Text(b, "") }

// targets names the step's elements in a way that holds from run to run.
func (s Step) targets() string {
	var names []string
	for _, el := range s.elements() {
		names = append(names, describe(el))
	}
	return loose.Text(strings.Join(names, ", "), s.home)
}

func diffInput(a, b Step) []Difference {
	if a.Target == nil || b.Target == nil {
		return nil // the outcome tells why
	}
	if a.targets() != b.targets() {
		return []Difference{{"target", orNone(a.targets()), orNone(b.targets())}}
	}
	if x, y := a.ownArgs(), b.ownArgs(); x != y {
		return []Difference{{"arguments", x, y}}
	}
	return nil
}

// ownArgs are the arguments that say what a step does, less those that say how
// it is reported or that name something of one run only.
func (s Step) ownArgs() string {
	args := s.ArgsWith(named)
	for _, name := range []string{"why", "tab", "timeout", "snapshot", "cursor", "capture_id", "id", "steps", "resume"} {
		delete(args, name)
	}
	text := string(marshal(args))
	if s.home != "" {
		text = strings.ReplaceAll(text, s.home, "")
	}
	return text
}

func orNone(s string) string {
	if s == "" {
		return none
	}
	return s
}
