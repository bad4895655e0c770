package cortex

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/cortex/internal/store"
)

// Summary is the content of a store.
type Summary struct {
	// Runs counts its entries, and Root is their Merkle tree's, in hex.
	Runs int
	Root string
	// Learned is ordered by page type and tool.
	Learned []Transition
	// Friction holds the friction log's counters.
	Friction map[string]int
}

// Transition is what has followed a tool on a type of page.
type Transition struct {
	PageType, After string
	// Support is the decayed count of the calls that followed.
	Support float64
	// Next is empty while Support is too small to predict from.
	Next []Prediction
}

// Read verifies the store in dir and sums it up. It changes nothing, and takes a
// missing store for an empty one.
func Read(ctx context.Context, dir string) (Summary, error) {
	starter, err := readStarter(starterFile)
	disk := store.Store{Dir: dir}
	if err = cmp.Or(err, disk.Load(ctx)); err != nil {
		return Summary{}, err
	}
	s := Summary{Runs: disk.Head.Size, Root: disk.Head.Root, Friction: disk.Friction()}
	t := newTable(starter, disk.Entries)
	for from := range t.counts {
		learned := Transition{PageType: from.page, After: from.tool, Support: t.support(from)}
		if learned.Support >= minSupport {
			learned.Next = t.predict(from)
		}
		s.Learned = append(s.Learned, learned)
	}
	slices.SortFunc(s.Learned, func(a, b Transition) int {
		return cmp.Or(cmp.Compare(a.PageType, b.PageType), cmp.Compare(a.After, b.After))
	})
	return s, nil
}

// Reset forgets all that the store in dir has learned and counted.
func Reset(ctx context.Context, dir string) error {
	disk := store.Store{Dir: dir}
	return disk.Reset(ctx)
}
