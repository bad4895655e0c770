package session

import (
	"slices"
	"sort"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Matcher reports whether some part of a row has a word, which is in lower case.
type Matcher func(row *timeline.Row, word string) bool

// Rows are the run's rows that pass the timeline's filters.
type Rows struct {
	// Search has the words that a row must all have.
	Search string
	// Agent narrows the rows to one agent's, if it is set.
	Agent *timeline.Agent
	// Matchers say where in a row to look for a word, besides its tree and bodies.
	Matchers []Matcher

	run   *timeline.Run
	cache FilterCache[rowFilter]
	blobs blobSearch
}

type rowFilter struct {
	search string
	agent  *timeline.Agent
}

func (r *Rows) filtered() bool { return r.Search != "" || r.Agent != nil }

// Len counts the rows.
func (r *Rows) Len() int {
	if !r.filtered() {
		return len(r.run.Rows)
	}
	return len(r.hits())
}

// At is the ith row.
func (r *Rows) At(i int) *timeline.Row {
	if !r.filtered() {
		return r.run.Rows[i]
	}
	return r.run.Rows[r.hits()[i]]
}

// Find is where a row is, or would be, and whether it is there.
func (r *Rows) Find(row *timeline.Row) (int, bool) {
	if row == nil {
		return 0, false
	}
	n := r.Len()
	i := sort.Search(n, func(i int) bool { return r.At(i).Index >= row.Index })
	return i, i < n && r.At(i) == row
}

// Has is true of a row that passes the filters.
func (r *Rows) Has(row *timeline.Row) bool {
	_, found := r.Find(row)
	return found
}

// NextAgent narrows the rows to the next agent's, or after the last one shows all.
func (r *Rows) NextAgent() {
	next := slices.Index(r.run.Agents, r.Agent) + 1
	r.Agent = nil
	if next < len(r.run.Agents) {
		r.Agent = r.run.Agents[next]
	}
}

// Searching is true while trees and bodies are being read for the search.
func (r *Rows) Searching() bool { return r.blobs.reading }

// ContinueSearch reads the next trees and bodies that the search has not seen.
func (r *Rows) ContinueSearch() { r.blobs.readMore(r.Search, r.run.Rows, r.cache.Forget) }

func (r *Rows) changedFrom(index int) {
	r.cache.Forget(index)
	r.blobs.next = min(r.blobs.next, index)
}

func (r *Rows) hits() []int {
	var words []string
	return r.cache.Hits(rowFilter{search: r.Search, agent: r.Agent}, len(r.run.Rows), func(i int) bool {
		if words == nil {
			words = Words(r.Search)
		}
		return r.passes(r.run.Rows[i], words)
	})
}

func (r *Rows) passes(row *timeline.Row, words []string) bool {
	if r.Agent != nil && row.Agent != r.Agent {
		return false
	}
	for _, word := range words {
		if !r.mentions(row, word) {
			return false
		}
	}
	return true
}

func (r *Rows) mentions(row *timeline.Row, word string) bool {
	for _, matches := range r.Matchers {
		if matches(row, word) {
			return true
		}
	}
	return r.blobs.search == r.Search && r.blobs.finds(row, word)
}

// Words splits a filter into words in lower case.
func Words(filter string) []string { return strings.Fields(strings.ToLower(filter)) }

// Matches is true if text has every word of filter, in any case.
func Matches(text, filter string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(filter)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// FilterCache filters a list that grows, and looks at each entry only once. A
// Key stands for the list and the filter.
type FilterCache[Key comparable] struct {
	key  Key
	seen int
	hits []int
}

// Hits returns the indexes below n that keep accepts.
func (c *FilterCache[Key]) Hits(key Key, n int, keep func(int) bool) []int {
	if key != c.key {
		*c = FilterCache[Key]{key: key}
	}
	for ; c.seen < n; c.seen++ {
		if keep(c.seen) {
			c.hits = append(c.hits, c.seen)
		}
	}
	end, _ := slices.BinarySearch(c.hits, n)
	return c.hits[:end]
}

// Forget says that entries from this index on have changed.
func (c *FilterCache[Key]) Forget(from int) {
	end, _ := slices.BinarySearch(c.hits, from)
	c.hits = c.hits[:end]
	c.seen = min(c.seen, from)
}
