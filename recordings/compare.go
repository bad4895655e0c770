package recordings

import (
	"context"
	"fmt"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/compare"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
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
	// Notes are where the content of the pages, or the results of scripts, differ.
	// In a strict comparison those are among the Differences.
	Notes []Difference
}

// Difference is one thing in which two steps differ.
type Difference struct {
	// What is "step", "target", "arguments", "outcome", "URL", "alert",
	// "console error", "page", "result" or a request: "POST /api/items".
	What string `json:"what"`
	// A and B are the two sides, and "none" where one has nothing.
	A string `json:"a"`
	B string `json:"b"`
}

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
	ctx := context.Background() // no page is read
	return compareSteps(a, b, compare.Pair{A: runToCompare(ctx, a, nil), B: runToCompare(ctx, b, nil)}, false)
}

// CompareOptions says what counts as a difference.
type CompareOptions struct {
	// Strict counts content that differs, which is otherwise only noted.
	Strict bool
	// Ignore has globs for console messages, lines of a page, and requests as METHOD /path.
	Ignore []string
}

// CompareRuns is Compare for whole recordings, whose pages it compares too.
func CompareRuns(ctx context.Context, a, b *Recording, opts CompareOptions) Comparison {
	stepsA := a.Steps()
	stepsB := b.Steps()
	pair := compare.Pair{A: runToCompare(ctx, stepsA, a), B: runToCompare(ctx, stepsB, b), Ignore: flow.Ignore(opts.Ignore)}
	return compareSteps(stepsA, stepsB, pair, opts.Strict)
}

func runToCompare(ctx context.Context, steps []Step, blobs Feed) compare.Run {
	if blobs == nil {
		return compare.NewRun(each(steps, Step.digest), nil)
	}
	return compare.NewRun(each(steps, Step.digest), func(page digest.Page) Tree {
		// A page that is damaged has nothing to compare.
		tree, _ := ReadTree(ctx, blobs, Page{Tree: BlobID(page.Tree), Nodes: BlobID(page.Nodes)})
		return tree
	})
}

func compareSteps(a, b []Step, runs compare.Pair, strict bool) Comparison {
	c := Comparison{First: -1, A: total(a), B: total(b)}
	for i, pair := range runs.Rows() {
		row := Row{Differences: differences(pair.Differences), Notes: differences(pair.Content)}
		if strict {
			row.Differences = append(row.Differences, row.Notes...)
			row.Notes = nil
		}
		if pair.A >= 0 {
			row.A = &a[pair.A]
		}
		if pair.B >= 0 {
			row.B = &b[pair.B]
		}
		if c.First < 0 && len(row.Differences) > 0 {
			c.First = i
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

// CompareEffects finds where what came of a[i] and of b[j] differs: outcome,
// URL, request statuses, alerts and console errors. It takes the whole runs
// because an effect that is just in time for a reply in one run can be just
// after it in the other, and that is no difference.
//
// Deprecated: This is Pitwall's own wiring. Use Compare.
func CompareEffects(a []Step, i int, b []Step, j int) []Difference {
	ctx := context.Background() // no page is read
	return differences(compare.Pair{A: runToCompare(ctx, a, nil), B: runToCompare(ctx, b, nil)}.Effects(i, j))
}

func differences(found []compare.Difference) []Difference {
	var public []Difference
	for _, d := range found {
		public = append(public, Difference(d))
	}
	return public
}

// Alike reports whether two texts are the same but for ids, times and refs.
//
// Deprecated: This is Pitwall's own wiring. Use Compare.
func Alike(a, b string) bool { return loose.Text(a, "") == loose.Text(b, "") }

// Stable is a page's text with * in place of what differs between two runs that
// both went well: times, ages, durations, generated ids, secrets and the origin.
//
// Deprecated: This is Pitwall's own wiring. Use Compare.
func Stable(text, origin string) string { return loose.Content(text, origin) }
