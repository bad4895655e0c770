// Package compare finds where two runs differ in what was done or in what came of it.
package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/align"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Run is the steps of a run, with what each of them caused.
type Run struct {
	Steps []digest.Step
	digest.Causes
	readTree func(digest.Page) fact.Tree
}

// NewRun reads pages with readTree. If that is nil, they are empty.
func NewRun(steps []digest.Step, readTree func(digest.Page) fact.Tree) Run {
	return Run{Steps: steps, Causes: digest.CausesIn(steps), readTree: readTree}
}

func (r Run) tree(i int) fact.Tree {
	if r.readTree == nil {
		return fact.Tree{}
	}
	return r.readTree(r.Steps[i].Page)
}

// Ignore says what is not to be compared.
type Ignore interface {
	Message(text string) bool
	Request(method, address string) bool
}

// Pair is two runs. What either shows to be the page's background is so in both.
type Pair struct {
	A, B Run
	// Ignore may be nil.
	Ignore Ignore
}

func (p Pair) ignoresMessage(text string) bool { return p.Ignore != nil && p.Ignore.Message(text) }

// Difference is one thing in which two steps differ.
type Difference struct{ What, A, B string }

// None stands for the side of a difference that has nothing.
const None = "none"

// Row pairs two steps by their indexes. The index is -1 for a run that has nothing like the other's.
type Row struct {
	A, B        int
	Differences []Difference
	// Content is what differs in the pages and in the results of scripts.
	Content []Difference
}

// Rows aligns the steps of the runs and compares each pair.
func (p Pair) Rows() []Row {
	a := p.A.Steps
	b := p.B.Steps
	noted := Noted{}
	replayed := isReplay(a) || isReplay(b)
	// A replay leaves out what was not executed, and that is no difference.
	leftOut := func(s digest.Step) bool { return replayed && !s.InReplay && !s.Executed }

	var rows []Row
	for _, pair := range align.Pairs(keys(a, leftOut, " A"), keys(b, leftOut, " B")) {
		row := Row{A: pair[0], B: pair[1]}
		switch {
		case row.A >= 0 && row.B >= 0:
			row.Differences = append(inputs(a[row.A], b[row.B]), p.Effects(row.A, row.B)...)
			content := p.contentDiffers(row.A, row.B)
			row.Content = Few(noted.Fresh(content))
			noted.Add(content)
		case row.A >= 0 && !leftOut(a[row.A]):
			row.Differences = []Difference{{What: "step", A: a[row.A].Title, B: None}}
		case row.B >= 0 && !leftOut(b[row.B]):
			row.Differences = []Difference{{What: "step", A: None, B: b[row.B].Title}}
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
		// The numbers in a row do not matter to an element that is unique by name.
		if slices.Contains(el.Unique, el.Label()) {
			el.Row = loose.Shape(el.Row, s.Home)
		}
		names = append(names, el.String())
	}
	return loose.Text(strings.Join(names, ", "), s.Home)
}

func inputs(a, b digest.Step) []Difference {
	if !a.Targeted || !b.Targeted {
		return nil // the outcome tells why
	}
	if targets(a) != targets(b) {
		return []Difference{{What: "target", A: cmp.Or(targets(a), None), B: cmp.Or(targets(b), None)}}
	}
	args := Difference{What: "arguments", A: a.OwnArgs(), B: b.OwnArgs()}
	if args.A != args.B {
		return []Difference{args}
	}
	return nil
}
