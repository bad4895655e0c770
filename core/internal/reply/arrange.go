package reply

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

const (
	// A diff longer than this is folded and cut, and a cursor has the rest.
	diffLines = 80
	diffChars = 3000
	// nearLines is how far from the target a change counts as near it.
	nearLines = 10
	// bulk is how many like lines make a run, of which a long diff shows only some.
	bulk = 30
	// samples is how many of a run are shown wherever they are.
	samples = 2
	// This many lines that went together are folded: fewer, if they were a panel.
	foldedRemovals = 6
	foldedPanel    = 3
	// listedRemovals is the most lines that tell of what has gone.
	listedRemovals = 10
)

// Focus is the call that a diff is told for.
type Focus struct {
	// Call is its id, or zero if it only reads. A call that waits for an earlier one's
	// effects is told of them as its own. One that answers a dialog has the id of the call that opened it.
	Call int64
	// Targets are the places of its elements in the page.
	Targets []int
}

// rank orders the lines of a diff, the most important first.
type rank int

const (
	rankMessage rank = iota
	rankInSight
	rankRemoved
	rankOffScreen
	rankNoise
)

// item is one line of a diff with the lines that are shown or cut with it, as a
// row's controls are.
type item struct {
	changes []Change
	rank    rank
	// fold is how the item's changes are told in one line, if they are.
	fold foldKind
}

func (it item) head() Change { return it.changes[0] }

// Arrange ranks the changes, and folds and cuts them to what a reply has room for.
func Arrange(changes []Change, focus Focus) Diff {
	var own, earlier, noise []Change
	for _, change := range pairReplacedTexts(changes) {
		switch {
		case focus.isNoise(change):
			noise = append(noise, change)
		case focus.isEarlier(change):
			earlier = append(earlier, change)
		default:
			own = append(own, change)
		}
	}
	room := budget{lines: diffLines, chars: diffChars}
	items := focus.ranked(own)
	if len(noise) > 0 {
		items = append(items, foldNoise(noise))
	}
	var diff Diff
	diff.own = diff.fit(items, &room)
	diff.earlier = diff.fit(focus.ranked(earlier), &room)
	return diff
}

func (f Focus) ranked(changes []Change) []item {
	var present, removed []Change
	for _, change := range changes {
		if change.Op == ax.Removed {
			removed = append(removed, change)
		} else {
			present = append(present, change)
		}
	}
	items := slices.Concat(f.itemsOf(present), foldRemovals(removed))
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.rank, b.rank) })
	return items
}

// isNoise is true of what the page does by itself. A call that only reads may be
// waiting for just that, so for it only clocks and counters are noise.
func (f Focus) isNoise(c Change) bool {
	if !c.Cause.Background || c.IsAlert() && !isTick(c) || c.Where.InDialog && !isTick(c) {
		return false
	}
	return f.Call != 0 || isTick(c)
}

func (f Focus) isEarlier(c Change) bool { return c.Cause.Call != 0 && c.Cause.Call < f.Call }

var numbers = regexp.MustCompile(`\d+`)

// shape is a text without its numbers.
func shape(text string) string { return numbers.ReplaceAllString(text, "0") }

// isTick is true of a change in nothing but numbers.
func isTick(c Change) bool {
	return c.Op == ax.Changed && shape(c.Was.Line("")) == shape(c.Node.Line(""))
}

func (f Focus) rankOf(c Change) rank {
	isNear := func(target int) bool { return max(target-c.Where.Index, c.Where.Index-target) <= nearLines }
	switch {
	case c.IsAlert() || c.Where.InDialog:
		return rankMessage
	case c.Node.InView || c.Node.ID == (ax.ID{}) || slices.ContainsFunc(f.Targets, isNear):
		return rankInSight
	}
	return rankOffScreen
}

// itemsOf keeps each row together with what changed inside it.
func (f Focus) itemsOf(changes []Change) []item {
	var items []item
	for _, change := range changes {
		if len(items) > 0 && items[len(items)-1].holds(change) {
			last := &items[len(items)-1]
			last.changes = append(last.changes, change)
			last.rank = min(last.rank, f.rankOf(change))
		} else {
			items = append(items, item{changes: []Change{change}, rank: f.rankOf(change)})
		}
	}
	return items
}

func (it item) holds(next Change) bool {
	const longestRow = 12 // a longer one is a layout table's
	row := it.head().Node
	follows := next.Where.Index-it.changes[len(it.changes)-1].Where.Index <= longestRow
	return row.Kind == ax.Row && next.Node.Depth > row.Depth && follows && len(it.changes) < longestRow
}

// pairReplacedTexts makes one change of a text that went and the text that took its place.
func pairReplacedTexts(changes []Change) []Change {
	type gap struct{ came, went []int }
	gaps := map[ax.ID]*gap{}
	for i, c := range changes {
		if c.Node.ID == (ax.ID{}) || c.Op != ax.New && c.Op != ax.Removed {
			continue
		}
		g := cmp.Or(gaps[c.Where.Gap], &gap{})
		gaps[c.Where.Gap] = g
		if c.Op == ax.New {
			g.came = append(g.came, i)
		} else {
			g.went = append(g.went, i)
		}
	}
	paired := slices.Clone(changes)
	for _, g := range gaps {
		if len(g.came) != 1 || len(g.went) != 1 {
			continue
		}
		came := &paired[g.came[0]]
		went := &paired[g.went[0]]
		if came.Node.Kind == ax.Text && went.Node.Kind == ax.Text && came.Node.Role == went.Node.Role && came.Node.Name != went.Node.Name {
			came.Op = ax.Changed
			came.Was = went.Node
			went.Op = ""
		}
	}
	return slices.DeleteFunc(paired, func(c Change) bool { return c.Op == "" })
}

// foldRemovals makes one line of what went together, and of a long list's end.
func foldRemovals(removed []Change) []item {
	var items []item
	for len(removed) > 0 {
		first := removed[0]
		count := 1
		for count < len(removed) && wentTogether(first, removed[count]) {
			count++
		}
		it := item{rank: rankRemoved}
		switch {
		case len(items) == listedRemovals-1 && len(removed) > 1:
			it.fold = foldsTogether
			count = len(removed)
		case first.Where.Panel != "" && count >= foldedPanel:
			it.fold = foldsPanel
		case count >= foldedRemovals:
			it.fold = foldsTogether
		default:
			count = 1
		}
		it.changes = removed[:count]
		items = append(items, it)
		removed = removed[count:]
	}
	return items
}

func wentTogether(a, b Change) bool {
	return a.Where.Gap == b.Where.Gap && a.Where.Panel == b.Where.Panel
}

// foldNoise leads with the change that is most likely to matter.
func foldNoise(noise []Change) item {
	dullness := func(c Change) int {
		switch {
		case isTick(c), c.Op == ax.Removed:
			return 2
		case c.Ref == "":
			return 1
		}
		return 0
	}
	slices.SortStableFunc(noise, func(a, b Change) int { return dullness(a) - dullness(b) })
	return item{changes: noise, rank: rankNoise, fold: foldsNoise}
}

// foldRuns takes the like lines of long runs out of their places, and leaves one
// line for each run. Controls in sight stay, and so do texts that differ in their words.
func foldRuns(items []item) []item {
	type likeness struct {
		op    ax.Op
		role  string
		depth int
	}
	likenessOf := func(it item) likeness {
		return likeness{op: it.head().Op, role: it.head().Node.Role, depth: it.head().Node.Depth}
	}
	counts := map[likeness]int{}
	shapes := map[string]int{}
	for _, it := range items {
		counts[likenessOf(it)]++
		shapes[shape(it.head().Node.Name)]++
	}
	var kept []item
	passed := map[likeness]int{}
	folds := map[likeness]int{}
	for _, it := range items {
		like := likenessOf(it)
		hasRef := slices.ContainsFunc(it.changes, func(c Change) bool { return c.Ref != "" })
		isDistinct := hasRef || shapes[shape(it.head().Node.Name)] <= bulk
		if it.fold != foldsNothing || counts[like] <= bulk || isDistinct && (it.rank < rankOffScreen || passed[like] < samples) {
			passed[like]++
			kept = append(kept, it)
		} else if at, begun := folds[like]; begun {
			kept[at].changes = append(kept[at].changes, it.changes...)
		} else {
			folds[like] = len(kept)
			kept = append(kept, item{changes: slices.Clone(it.changes), rank: it.rank, fold: foldsLikes})
		}
	}
	return kept
}

// budget is the room that a diff has left.
type budget struct{ lines, chars int }

func (b budget) without(items ...item) budget {
	for _, it := range items {
		for _, line := range it.lines("c00") {
			b.lines--
			b.chars -= len(line)
		}
	}
	return b
}

func (b budget) isSpent() bool { return b.lines < 0 || b.chars < 0 }

// fit returns the items that have room, and always the first. Folds are short and
// say much, so they come before the lines of their rank and below.
func (d *Diff) fit(items []item, room *budget) []item {
	if len(items) > diffLines || room.without(items...).isSpent() {
		items = foldRuns(items)
	}
	for _, it := range items {
		if it.fold != foldsNothing {
			*room = room.without(it)
		}
	}
	var shown []item
	for _, it := range items {
		if it.fold != foldsNothing {
			shown = append(shown, it)
			d.Shown = append(d.Shown, it.named()...)
			d.Rest = append(d.Rest, it.changes[len(it.named()):]...)
			continue
		}
		if !room.isSpent() {
			*room = room.without(it)
		}
		if len(shown) == 0 || !room.isSpent() {
			shown = append(shown, it)
			d.Shown = append(d.Shown, it.changes...)
		} else {
			d.cut += len(it.changes)
			d.Rest = append(d.Rest, it.changes...)
		}
	}
	return shown
}
