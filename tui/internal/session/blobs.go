package session

import (
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

const (
	cacheSize = 48
	// maxLoads keeps a held-down key from starting a load for every row it passes.
	maxLoads = 3
)

// Blobs caches what has been made from a feed's blobs.
type Blobs struct {
	loop *loop.Loop
	feed recordings.Feed
	// entries has the most recently used last.
	entries []*cached
	loading int
}

type cached struct {
	id      recordings.BlobID
	variant any
	done    bool
	value   any
	err     error
}

// Load returns what build makes of a blob, or the zero value while that is being
// done off the update loop. variant is comparable, and tells apart the things
// made from one blob.
func Load[T any](b *Blobs, id recordings.BlobID, variant any, build func([]byte) (T, error)) (T, error) {
	return Make(b, id, variant, func(ctx context.Context) (T, error) {
		data, err := b.feed.Blob(ctx, id)
		if err != nil {
			var zero T
			return zero, err
		}
		return build(data)
	})
}

// LoadTree is Load for what build makes of a page's tree.
func LoadTree[T any](b *Blobs, page recordings.Page, build func(recordings.Tree) T) (T, error) {
	return Make(b, timeline.TreeID(page), nil, func(ctx context.Context) (T, error) {
		tree, err := recordings.ReadTree(ctx, b.feed, page)
		return build(tree), err
	})
}

// Make is Load for a thing that read makes by itself.
func Make[T any](b *Blobs, id recordings.BlobID, variant any, read func(context.Context) (T, error)) (T, error) {
	var zero T
	entry := b.use(id, variant)
	switch {
	case entry == nil:
		b.start(id, variant, func(ctx context.Context) (any, error) { return read(ctx) })
		return zero, nil
	case !entry.done || entry.err != nil:
		return zero, entry.err
	}
	return entry.value.(T), nil
}

// use finds an entry, and makes it the most recently used.
func (b *Blobs) use(id recordings.BlobID, variant any) *cached {
	i := slices.IndexFunc(b.entries, func(c *cached) bool { return c.id == id && c.variant == variant })
	if i < 0 {
		return nil
	}
	entry := b.entries[i]
	b.entries = append(slices.Delete(b.entries, i, i+1), entry)
	return entry
}

func (b *Blobs) start(id recordings.BlobID, variant any, read func(context.Context) (any, error)) {
	if b.loading >= maxLoads {
		return
	}
	entry := &cached{id: id, variant: variant}
	b.entries = append(b.entries, entry)
	if len(b.entries) > cacheSize {
		b.entries = slices.Delete(b.entries, 0, 1)
	}
	b.loading++
	b.loop.Go(func(ctx context.Context) loop.Result {
		value, err := read(ctx)
		return func() {
			b.loading--
			entry.done = true
			entry.value = value
			entry.err = err
		}
	})
}
