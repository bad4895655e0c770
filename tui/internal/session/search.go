package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// searchBatch is how many blobs are read before the hits so far are shown.
const searchBatch = 200

// blobSearch is the part of a search of the run that reads trees and bodies,
// which it does off the update loop.
type blobSearch struct {
	loop *loop.Loop
	feed recordings.Feed

	search string
	// found has, for each blob that was read, the words of the search that it holds.
	found map[recordings.BlobID][]string
	// next is the first row whose blobs may not have been read.
	next    int
	reading bool
}

// readMore reads a batch, and then calls changedFrom with the first row that it was for.
func (b *blobSearch) readMore(search string, rows []*timeline.Row, changedFrom func(int)) {
	if search != b.search {
		b.search = search
		b.found = map[recordings.BlobID][]string{}
		b.next = 0
	}
	if search == "" || b.reading {
		return
	}
	first := b.next
	batch := b.nextBatch(rows)
	if len(batch) == 0 {
		return
	}
	b.reading = true
	// If the search changes meanwhile, this batch must not count for the new one.
	found := b.found
	b.loop.Go(func(ctx context.Context) loop.Result {
		words := map[recordings.BlobID][]string{}
		for id, read := range batch {
			words[id] = wordsIn(read(ctx), Words(search))
		}
		return func() {
			maps.Copy(found, words)
			b.reading = false
			changedFrom(first)
		}
	})
}

// reader gets the text of a blob. If it cannot, there is none: its pane says why.
type reader func(context.Context) string

func (b *blobSearch) nextBatch(rows []*timeline.Row) map[recordings.BlobID]reader {
	batch := map[recordings.BlobID]reader{}
	unread := func(id recordings.BlobID) bool {
		_, read := b.found[id]
		return id != "" && !read
	}
	for ; b.next < len(rows) && len(batch) < searchBatch; b.next++ {
		row := rows[b.next]
		for _, id := range bodiesOf(row) {
			if unread(id) {
				batch[id] = b.bodyReader(id)
			}
		}
		if unread(timeline.TreeID(row.Page)) {
			batch[timeline.TreeID(row.Page)] = b.treeReader(row.Page)
		}
	}
	return batch
}

func (b *blobSearch) bodyReader(id recordings.BlobID) reader {
	return func(ctx context.Context) string {
		data, _ := b.feed.Blob(ctx, id)
		return string(data)
	}
}

func (b *blobSearch) treeReader(page recordings.Page) reader {
	return func(ctx context.Context) string {
		tree, _ := recordings.ReadTree(ctx, b.feed, page)
		var text strings.Builder
		for _, node := range tree.Nodes {
			text.WriteString(node.String() + "\n")
		}
		return text.String()
	}
}

func wordsIn(text string, words []string) []string {
	text = strings.ToLower(text)
	return slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func bodiesOf(row *timeline.Row) []recordings.BlobID {
	var ids []recordings.BlobID
	for _, r := range row.Requests {
		if r.Type == "Fetch" || r.Type == "XHR" || r.Type == "Document" {
			ids = append(ids, r.RequestBody, r.ResponseBody)
		}
	}
	return ids
}

// finds reports whether a word is in one of the row's bodies, or came onto the page with it.
func (b *blobSearch) finds(row *timeline.Row, word string) bool {
	if len(b.found) == 0 {
		return false
	}
	return b.brought(row, word) || slices.ContainsFunc(bodiesOf(row), func(id recordings.BlobID) bool { return b.has(id, word) })
}

// brought is false of the later calls on a page that has a word, which would match too, and say nothing.
func (b *blobSearch) brought(row *timeline.Row, word string) bool {
	if !b.has(timeline.TreeID(row.Page), word) {
		return false
	}
	before := row.Nearest(func(r *timeline.Row) bool { return r.Index < row.Index && r.HasTree() })
	return before == nil || !b.has(timeline.TreeID(before.Page), word)
}

func (b *blobSearch) has(id recordings.BlobID, word string) bool {
	return slices.Contains(b.found[id], word)
}

// FoundOnPage is true if a word of the search came onto the page with a call.
func (r *Rows) FoundOnPage(row *timeline.Row, word string) bool { return r.blobs.brought(row, word) }

// FoundInBody is true if a word of the search was sent or received in a request.
func (r *Rows) FoundInBody(q *timeline.Request, word string) bool {
	return r.blobs.has(q.RequestBody, word) || r.blobs.has(q.ResponseBody, word)
}
