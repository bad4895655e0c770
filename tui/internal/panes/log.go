package panes

import (
	"sort"

	"github.com/pitwall-dev/pitwall/recordings"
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
type log[Entry comparable] struct {
	List
	cache session.FilterCache[logFilter]
	// entries are all of them, and hits those that pass the filter, if there is one.
	entries  []Entry
	hits     []int
	filtered bool
	// navigations have rows of their own among the entries, unless those are filtered.
	navigations []timeline.Navigation
}

// logFilter says what a log's cache is valid for.
type logFilter struct {
	agent *timeline.Agent
	text  string
	// version changes when entries change that were there already.
	version int
}

// load takes the entries to show. text is what the filter looks at.
func (l *log[Entry]) load(entries []Entry, navigations []timeline.Navigation, agent *timeline.Agent, version int, text func(Entry) string) {
	l.entries = entries
	l.navigations = navigations
	l.filtered = l.filter != ""
	if l.filtered {
		l.navigations = nil
		key := logFilter{agent: agent, text: l.filter, version: version}
		l.hits = l.cache.Hits(key, len(entries), func(i int) bool { return session.Matches(text(entries[i]), l.filter) })
	}
}

func (l *log[Entry]) len() int {
	if l.filtered {
		return len(l.hits)
	}
	return len(l.entries) + len(l.navigations)
}

// at returns the entry in a row of the list, or else the call whose navigation is there.
func (l *log[Entry]) at(i int) (entry Entry, navigated *timeline.Row) {
	if l.filtered {
		return l.entries[l.hits[i]], nil
	}
	above := sort.Search(len(l.navigations), func(n int) bool { return l.navigations[n].At+n >= i })
	if above < len(l.navigations) && l.navigations[above].At+above == i {
		return entry, l.navigations[above].Row
	}
	return l.entries[i-above], nil
}

// rows draws the entries, with a rule for each navigation.
func (l *log[Entry]) rows(width int, drawEntry func(Entry) draw.Line) func(int) draw.Line {
	return func(i int) draw.Line {
		entry, navigated := l.at(i)
		if navigated == nil {
			return drawEntry(entry)
		}
		url := navigated.Reply.URL
		line := draw.Info.Linef("→ %s ", draw.Path(url, url)).Clip(width - 12).Add(draw.Dim.Spanf("call %d ", navigated.N))
		return line.Add(draw.Faint.Rule("┄", width-line.Width()))
	}
}

// Selected is the entry under the cursor. It is the zero value if there is none.
func (l *log[Entry]) Selected() Entry {
	if l.body.Len == 0 {
		var none Entry
		return none
	}
	entry, _ := l.at(l.cursor)
	return entry
}

// start is the last recent entry that passes the first test that any does, or else the last entry.
func (l *log[Entry]) start(tests ...func(Entry) bool) int {
	for _, passes := range append(tests, func(Entry) bool { return true }) {
		for i := l.len() - 1; i >= max(l.len()-recentEntries, 0); i-- {
			entry, navigated := l.at(i)
			if navigated == nil && passes(entry) {
				return i
			}
		}
	}
	return 0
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
	var none Entry
	if l.Selected() == none || room.Dy()-l.body.Len < previewRoom {
		return rows
	}
	rows = append(rows, nil)
	return append(rows, draw.Indent(preview(l.Selected(), room.TextWidth()), 1)...)
}

// origin tells what a call caused from what it only saw.
type origin struct {
	// call is the one that caused it, or nil.
	call *timeline.Row
	// note says where it came from, unless that was the call that saw it.
	note draw.Line
}

func originOf(run *timeline.Run, seen *timeline.Row, cause recordings.Cause) origin {
	causer := run.Row(cause.Call)
	switch {
	case cause.Background:
		return origin{note: draw.Dim.Line("background")}
	case causer == nil || causer.Owns(seen):
		return origin{call: seen}
	}
	return origin{call: causer, note: draw.Dim.Linef("from call %d", causer.N)}
}

// countOwn counts the entries that a call both caused and saw.
func countOwn[Entry any](call *timeline.Row, entries func(*timeline.Row) []Entry, from func(Entry) origin) int {
	return call.Total(func(row *timeline.Row) int {
		n := 0
		for _, entry := range entries(row) {
			if call.Owns(from(entry).call) {
				n++
			}
		}
		return n
	})
}

// countFindings counts a call's problems of one sort that showed in time to be in its lists.
func countFindings(call *timeline.Row, ofSort func(timeline.Finding) bool) int {
	n := 0
	for _, f := range call.Findings {
		if ofSort(f) && (f.SeenCall == f.Call || len(call.Steps) > 0) {
			n++
		}
	}
	return n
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
