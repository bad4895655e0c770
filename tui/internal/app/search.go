package app

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// searchBatch is how many blobs are read before the hits so far are shown.
const searchBatch = 200

// blobSearch is the part of a search of the run that reads trees and bodies,
// which it does off the update loop.
type blobSearch struct {
	filter string
	// words has, for each blob that was read, the filter's words that it holds.
	words map[recordings.BlobID][]string
	// next is the first row whose blobs may not have been read.
	next    int
	reading bool
}

// searchBlobs reads the next blobs that the timeline's filter has not seen.
func (m *Model) searchBlobs() {
	s, b := m.s, &m.s.search
	if filter := s.panes[callsPane].filter; filter != b.filter {
		b.filter, b.words, b.next = filter, map[recordings.BlobID][]string{}, 0
	}
	if b.filter == "" || b.reading {
		return
	}
	from, found := b.next, map[recordings.BlobID][]string{}
	for ; b.next < len(s.run.Rows) && len(found) < searchBatch; b.next++ {
		row := s.run.Rows[b.next]
		for _, id := range append(bodiesOf(row), row.Page.Tree) {
			if _, read := b.words[id]; !read && id != "" {
				found[id] = nil
			}
		}
	}
	if b.reading = len(found) > 0; !b.reading {
		return
	}
	words, into, feed := strings.Fields(strings.ToLower(b.filter)), b.words, s.feed
	m.spawn(func(ctx context.Context) result {
		for id := range found {
			data, _ := feed.Blob(ctx, id) // its pane says why it cannot be read
			data = bytes.ToLower(data)
			found[id] = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !bytes.Contains(data, []byte(w)) })
		}
		return func() {
			maps.Copy(into, found)
			b.reading = false
			s.panes[callsPane].sieve.Forget(from)
		}
	})
}

func bodiesOf(row *fold.Row) (ids []recordings.BlobID) {
	for _, r := range row.Requests {
		if r.Type == "Fetch" || r.Type == "XHR" || r.Type == "Document" {
			ids = append(ids, r.RequestBody, r.ResponseBody)
		}
	}
	return ids
}

// finds reports whether a word is in one of the row's bodies, or came onto the
// page with it. Every later call on that page would match too, and say nothing.
func (b *blobSearch) finds(filter string, row *fold.Row, word string) bool {
	has := func(id recordings.BlobID) bool { return slices.Contains(b.words[id], word) }
	if filter != b.filter || len(b.words) == 0 {
		return false
	}
	if has(row.Page.Tree) {
		before := row.Nearest(func(r *fold.Row) bool { return r.Index < row.Index && r.Page.Tree != "" })
		if before == nil || !has(before.Page.Tree) {
			return true
		}
	}
	return slices.ContainsFunc(bodiesOf(row), has)
}
