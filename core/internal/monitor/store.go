package monitor

import "slices"

// How much history a tab keeps.
const (
	keptEntries = 1000 // messages, and requests
	keptErrors  = 200  // errors, and failed requests, apart from those
	keptPinned  = 100
	pinnedRun   = 10 // the first errors of each call
)

// ring keeps the latest items.
type ring[T any] struct{ items []T }

func (r *ring[T]) add(item T, limit int) {
	if len(r.items) >= limit {
		clear(r.items[:1])
		r.items = r.items[1:]
	}
	r.items = append(r.items, item)
}

// errorStore keeps the latest errors, and apart from them the first few of
// each call: the first error of a flood is the one that explains it.
type errorStore[T any] struct {
	first, latest ring[T]
	pinned        int
}

// pinNext protects the next few items from any flood that follows them.
func (s *errorStore[T]) pinNext() { s.pinned = 0 }

// kept lists the items in no order.
func (s *errorStore[T]) kept() []T { return slices.Concat(s.first.items, s.latest.items) }

func (s *errorStore[T]) add(item T) {
	if s.pinned < pinnedRun {
		s.pinned++
		s.first.add(item, keptPinned)
		return
	}
	s.latest.add(item, keptErrors)
}

// after merges the items of several lists that come after seq, oldest first.
func after[T any](seq int64, seqOf func(T) int64, lists ...[]T) []T {
	var merged []T
	for _, list := range lists {
		for _, item := range list {
			if seqOf(item) > seq {
				merged = append(merged, item)
			}
		}
	}
	slices.SortFunc(merged, func(a, b T) int { return int(seqOf(a) - seqOf(b)) })
	return slices.CompactFunc(merged, func(a, b T) bool { return seqOf(a) == seqOf(b) })
}

// keepBounded sets an entry of a map whose entries may never be collected, and
// starts afresh when it is full.
func keepBounded[K comparable, V any](m map[K]V, key K, value V, limit int) {
	if len(m) >= limit {
		clear(m)
	}
	m[key] = value
}
