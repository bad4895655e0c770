// Package recent keeps the newest events and blobs in bounded memory, for viewers.
// Its types are not safe for concurrent use.
package recent

import (
	"slices"
	"sort"
)

// Ring keeps the newest events, encoded, so that their size is known and no
// viewer can change what another sees.
type Ring struct {
	// Limit is in bytes.
	Limit   int
	size    int
	entries []Entry
	// kept are older entries that a late viewer still needs.
	kept []Entry
}

// Entry is one event.
type Entry struct {
	Seq   uint64
	Agent string
	Line  []byte
	// KeepAs, if set, keeps the entry until the agent has another with the same.
	KeepAs string
	// Last marks the agent's last entry, after which none of its are kept.
	Last bool
}

func (e Entry) size() int {
	const overhead = 80
	return cap(e.Line) + overhead
}

// Add appends an entry, and lets go of the oldest if need be.
func (r *Ring) Add(e Entry) {
	r.entries = append(r.entries, e)
	r.size += e.size()
	for r.size > r.Limit && len(r.entries) > 1 {
		r.dropOldest()
	}
}

func (r *Ring) dropOldest() {
	old := r.entries[0]
	r.entries[0] = Entry{}
	r.entries = r.entries[1:]
	r.size -= old.size()
	switch {
	case old.KeepAs != "":
		r.kept = slices.DeleteFunc(r.kept, func(k Entry) bool { return k.KeepAs == old.KeepAs && k.Agent == old.Agent })
		r.kept = append(r.kept, old)
	case old.Last:
		r.kept = slices.DeleteFunc(r.kept, func(k Entry) bool { return k.Agent == old.Agent })
	}
}

// After returns a copy of the next entries, no more than most.
func (r *Ring) After(seq uint64, most int) []Entry {
	var batch []Entry
	for _, list := range [][]Entry{r.kept, r.entries} {
		from := sort.Search(len(list), func(i int) bool { return list[i].Seq > seq })
		batch = append(batch, list[from:min(len(list), from+most)]...)
	}
	return batch[:min(len(batch), most)]
}

// Lines returns every line. They must not be changed.
func (r *Ring) Lines() [][]byte {
	lines := make([][]byte, 0, len(r.kept)+len(r.entries))
	for _, list := range [][]Entry{r.kept, r.entries} {
		for _, e := range list {
			lines = append(lines, e.Line)
		}
	}
	return lines
}

// Revise replaces each line by what revise returns for it.
func (r *Ring) Revise(revise func(line []byte) []byte) {
	for i := range r.kept {
		r.kept[i].Line = revise(r.kept[i].Line)
	}
	r.size = 0
	for i := range r.entries {
		r.entries[i].Line = revise(r.entries[i].Line)
		r.size += r.entries[i].size()
	}
}
