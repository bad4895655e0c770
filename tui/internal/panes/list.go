package panes

import (
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// listKey tells a Sieve which agent's list it sifts, and for what.
type listKey struct {
	agent  *fold.Agent
	filter string
}

// sift returns how many entries of a list pass a filter, and the way to each.
func sift[T any](list []T, s *Sieve, key listKey, text func(T) string) (int, func(int) T) {
	if key.filter == "" {
		return len(list), func(i int) T { return list[i] }
	}
	hits := s.Sift(key, len(list), func(i int) bool { return Matches(text(list[i]), key.filter) })
	return len(hits), func(i int) T { return list[hits[i]] }
}

// lastBad is the last bad entry among the latest few, or else the last entry.
func lastBad(n int, bad func(int) bool) int {
	for i := n - 1; i >= max(n-200, 0); i-- {
		if bad(i) {
			return i
		}
	}
	return n - 1
}

// own marks the rows of the selected call, and lets earlier ones recede, but for
// the status that they start with.
func own(owned bool, l draw.Line) draw.Line {
	if owned {
		return draw.Line{draw.Accent.S("▎ ")}.Add(l...)
	}
	return draw.Line{draw.Gap(2), l[0]}.Add(l[1:].In(draw.Dim)...)
}

// Total adds up a count over a call and its steps.
func Total(r *fold.Row, count func(*fold.Row) int) int {
	n := count(r)
	for _, step := range r.Steps {
		n += count(step)
	}
	return n
}

func share(r *fold.Row, listed int, count func(*fold.Row) int) draw.Line {
	if listed == 0 {
		return nil
	}
	if n := Total(r, count); n > 0 {
		return draw.Line{draw.Accent.S("▎"), draw.Dim.F("%d from this call", n)}
	}
	return draw.Line{draw.Dim.S("none from this call")}
}
