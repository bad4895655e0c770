package panes

import (
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

const (
	// recentEntries is how far back a log looks for a bad entry, or for its slowest.
	recentEntries = 200
	// previewRoom is how many rows must be spare for a preview.
	previewRoom = 5
)

// log is a List of what an agent's pages did up to a call: requests, or messages.
type log[Entry any] struct {
	List
	cache session.FilterCache[logFilter]
	// entries are all of them, and hits those that pass the filter, if there is one.
	entries  []Entry
	hits     []int
	filtered bool
}

// logFilter says what a log's cache is valid for.
type logFilter struct {
	agent *timeline.Agent
	text  string
	// version changes when entries change that were there already.
	version int
}

// load takes the entries to show. text is what the filter looks at.
func (l *log[Entry]) load(entries []Entry, agent *timeline.Agent, version int, text func(Entry) string) {
	l.entries = entries
	l.filtered = l.filter != ""
	if l.filtered {
		key := logFilter{agent: agent, text: l.filter, version: version}
		l.hits = l.cache.Hits(key, len(entries), func(i int) bool { return session.Matches(text(entries[i]), l.filter) })
	}
}

func (l *log[Entry]) len() int {
	if l.filtered {
		return len(l.hits)
	}
	return len(l.entries)
}

func (l *log[Entry]) at(i int) Entry {
	if l.filtered {
		return l.entries[l.hits[i]]
	}
	return l.entries[i]
}

// Selected is the entry under the cursor. It is the zero value if there is none.
func (l *log[Entry]) Selected() Entry {
	if l.body.Len == 0 {
		var none Entry
		return none
	}
	return l.at(l.cursor)
}

// lastBad is the last bad entry among the recent ones, or else the last entry.
func (l *log[Entry]) lastBad(bad func(Entry) bool) int {
	last := l.len() - 1
	for i := last; i >= max(l.len()-recentEntries, 0); i-- {
		if bad(l.at(i)) {
			return i
		}
	}
	return last
}

// ownCount says how many of the entries are the selected call's.
func (l *log[Entry]) ownCount(n int) draw.Line {
	switch {
	case l.len() == 0:
		return nil
	case n == 0:
		return draw.Dim.Line("none from this call")
	}
	return draw.Line{draw.Accent.Span("▎"), draw.Dim.Spanf("%d from this call", n)}
}

// withPreview fills the room under a short list with the entry at its cursor.
func (l *log[Entry]) withPreview(rows []draw.Line, room Room, preview func(Entry, int) []draw.Line) []draw.Line {
	if l.body.Len == 0 || room.Dy()-l.body.Len < previewRoom {
		return rows
	}
	rows = append(rows, nil)
	return append(rows, draw.Indent(preview(l.Selected(), room.TextWidth()), 1)...)
}

// markOwn marks the rows of the selected call, and dims earlier ones, but for
// the status that they start with.
func markOwn(own bool, line draw.Line) draw.Line {
	if own {
		return draw.Accent.Line("▎ ").Add(line...)
	}
	return draw.Line{draw.Gap(2), line[0]}.Add(line[1:].In(draw.Dim)...)
}

// Detail is an entry of a pane that has been opened, and shows in its place.
type Detail struct {
	List
	// Entry is what was opened.
	Entry any
	rows  func(width int) []draw.Line
}

// Draw shows the entry in full.
func (d *Detail) Draw(room Room, box *draw.Box) []draw.Line {
	return d.Show(d.Lines(d.rows(room.TextWidth())), room, box)
}

func noCallYet() Body { return Body{Empty: "No call yet."} }
