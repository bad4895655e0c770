package recordings

import (
	"slices"
	"sort"
)

// ring keeps the newest events, encoded, so that their size is known and no
// viewer can change what another sees.
type ring struct {
	limit, size int
	entries     []entry
	// kept are older events that a late viewer still needs: who is connected,
	// and the settings.
	kept []entry
}

type entry struct {
	seq   uint64
	kind  Kind
	agent string
	line  []byte
}

func (e entry) size() int { return cap(e.line) + 64 }

func (r *ring) add(e entry) {
	r.entries = append(r.entries, e)
	r.size += e.size()
	for r.size > r.limit && len(r.entries) > 1 {
		old := r.entries[0]
		r.entries[0] = entry{}
		r.entries, r.size = r.entries[1:], r.size-old.size()
		switch old.kind {
		case KindJoin, KindStart, KindState:
			r.kept = slices.DeleteFunc(r.kept, func(k entry) bool { return k.kind == old.kind && k.agent == old.agent })
			r.kept = append(r.kept, old)
		case KindEnd:
			r.kept = slices.DeleteFunc(r.kept, func(k entry) bool { return k.agent == old.agent })
		}
	}
}

// after returns a copy of the next batch of entries.
func (r *ring) after(seq uint64) []entry {
	var batch []entry
	for _, list := range [][]entry{r.kept, r.entries} {
		from := sort.Search(len(list), func(i int) bool { return list[i].seq > seq })
		batch = append(batch, list[from:min(len(list), from+batchSize)]...)
	}
	return batch[:min(len(batch), batchSize)]
}

// batchSize is the most events that a feed returns at once.
const batchSize = 1000
