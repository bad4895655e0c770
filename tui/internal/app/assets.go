package app

import (
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	keptAssets = 48
	// maxLoads keeps a held-down key from starting a load for every row it passes.
	maxLoads = 3
)

// assets caches what has been made from blobs.
type assets struct {
	// entries has the most recently used last.
	entries []*asset
	loading int
}

type asset struct {
	key   [2]any
	done  bool
	value any
	err   error
}

// load returns what build makes of a blob, or the zero value while that is being
// done off the update loop. variant is comparable, and tells apart the things
// made from one blob.
func load[T any](m *Model, id recordings.BlobID, variant any, build func([]byte) (T, error)) (T, error) {
	var zero T
	cache, key := &m.assets, [2]any{id, variant}
	if i := slices.IndexFunc(cache.entries, func(a *asset) bool { return a.key == key }); i >= 0 {
		a := cache.entries[i]
		cache.entries = append(slices.Delete(cache.entries, i, i+1), a)
		if !a.done || a.err != nil {
			return zero, a.err
		}
		return a.value.(T), nil
	}
	if cache.loading >= maxLoads {
		return zero, nil
	}
	a, feed := &asset{key: key}, m.s.feed
	if cache.entries = append(cache.entries, a); len(cache.entries) > keptAssets {
		cache.entries = slices.Delete(cache.entries, 0, 1)
	}
	cache.loading++
	m.spawn(func(ctx context.Context) result {
		var value T
		data, err := feed.Blob(ctx, id)
		if err == nil {
			value, err = build(data)
		}
		return func() {
			cache.loading--
			a.done, a.value, a.err = true, value, err
		}
	})
	return zero, nil
}
