package recent

import (
	"maps"
	"slices"
)

// Blobs keeps the newest content by its id.
type Blobs struct {
	// Limit is in bytes.
	Limit int
	size  int
	data  map[string][]byte
	// order has an entry for each Put, and uses counts them, so that a blob
	// that is put again stays for longer.
	order []string
	uses  map[string]int
}

// Put keeps a copy of data, and lets go of the oldest if need be.
func (b *Blobs) Put(id string, data []byte) {
	const overhead = 128
	if b.data == nil {
		b.data = map[string][]byte{}
		b.uses = map[string]int{}
	}
	if b.data[id] == nil {
		b.data[id] = slices.Clone(data)
		b.size += len(data)
	}
	b.uses[id]++
	b.order = append(b.order, id)
	for b.size+overhead*len(b.order) > b.Limit && len(b.order) > 1 {
		b.dropOldest()
	}
}

func (b *Blobs) dropOldest() {
	old := b.order[0]
	b.order = b.order[1:]
	b.uses[old]--
	if b.uses[old] == 0 {
		b.forget(old)
		delete(b.uses, old)
	}
}

func (b *Blobs) forget(id string) {
	b.size -= len(b.data[id])
	delete(b.data, id)
}

// Get returns a blob, which must not be changed, or nil.
func (b *Blobs) Get(id string) []byte { return b.data[id] }

// All returns the blobs by id. Their content must not be changed.
func (b *Blobs) All() map[string][]byte { return maps.Clone(b.data) }

// Replace drops one blob and keeps another.
func (b *Blobs) Replace(oldID, id string, data []byte) {
	b.forget(oldID)
	b.Put(id, data)
}
