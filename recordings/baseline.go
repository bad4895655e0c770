package recordings

import (
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/compare"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Baseline is a recorded run that a run in progress is held against, step by
// step. Its methods take the index of a recorded step, and the latest live steps
// with the index of the one to judge.
//
// Deprecated: This is Pitwall's own wiring. Use CompareRuns.
type Baseline struct {
	run    compare.Run
	ignore compare.Ignore
	noted  compare.Noted
}

// NewBaseline reads pages from blobs, which may be nil.
//
// Deprecated: This is Pitwall's own wiring. Use CompareRuns.
func NewBaseline(ctx context.Context, steps []Step, blobs Feed, ignore []string) *Baseline {
	return &Baseline{run: runToCompare(ctx, steps, blobs), ignore: flow.Ignore(ignore), noted: compare.Noted{}}
}

func (b *Baseline) against(live []Step) compare.Pair {
	return compare.Pair{A: b.run, B: compare.NewRun(each(live, Step.digest), nil), Ignore: b.ignore}
}

// Verdict is how a live step stands at one moment.
//
// Deprecated: This is Pitwall's own wiring. Use CompareRuns.
type Verdict struct {
	Differences []Difference
	// UnderWay is true while one of its requests has no answer. Unanswered are
	// those of them that were answered promptly when it was recorded.
	UnderWay   bool
	Unanswered []Difference
	// Unsent is true until it has sent the writes, and asked for the pages, that followed then.
	Unsent bool
}

// Judge compares the steps' effects.
func (b *Baseline) Judge(i int, live []Step, j int) Verdict {
	pair := b.against(live)
	awaited := pair.Awaited(i, j)
	return Verdict{
		Differences: differences(pair.Effects(i, j)),
		UnderWay:    awaited.UnderWay,
		Unanswered:  differences(awaited.Unanswered),
		Unsent:      awaited.Unsent,
	}
}

// Changes returns what recorded step i changed on the page.
func (b *Baseline) Changes(i int) []Change {
	var changes []Change
	for _, c := range b.run.Of(i).Changes {
		changes = append(changes, Change{Op: c.Op, Line: c.Line, Was: c.Was, Node: c.Node, Before: c.Before, Cause: c.Cause})
	}
	return changes
}

// Result compares what the steps' scripts returned.
func (b *Baseline) Result(i int, live Step) []Difference {
	return differences(compare.Result(b.run.Steps[i], live.digest()))
}

// Lacking returns a function that lists the lines of the recorded page which
// the given nodes lack, and which have not been noted before.
func (b *Baseline) Lacking(i int, live []Step, origin string) func([]Node) []Difference {
	wanted := b.against(live).Content(b.run, i)
	known := b.run.Seen(i)
	return func(nodes []Node) []Difference {
		return differences(b.noted.Fresh(compare.Lacking(wanted, known, compare.Lines(nodes, origin))))
	}
}

// Note keeps Lacking from listing those lines again.
func (b *Baseline) Note(found []Difference) {
	b.noted.Add(each(found, func(d Difference) compare.Difference { return compare.Difference(d) }))
}

// Shows reports whether nodes of a page on origin have a line like that of recorded step i.
func (b *Baseline) Shows(i int, line Node, nodes []Node, origin string) bool {
	home := b.run.Steps[i].Home
	want := loose.Text(line.Name, home)
	return slices.ContainsFunc(nodes, func(node Node) bool {
		same := node.Role == line.Role && node.States == line.States && node.Value == line.Value
		return same && (node.Name == line.Name || loose.Text(node.Name, origin) == want)
	})
}
