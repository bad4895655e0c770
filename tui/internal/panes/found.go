package panes

import (
	"slices"

	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// sought are the words of the search of the run.
func (d *Deck) sought() []string { return session.Words(d.Session.Rows.Search) }

// placeOfFind is the pane that shows most of what the search found in the selected row.
// It is the Call pane while there is no search.
func (d *Deck) placeOfFind() *slot {
	best := d.panes[1]
	most := 0
	for _, s := range d.panes[1:] {
		found := slices.DeleteFunc(d.sought(), func(word string) bool { return !d.shows(s, word) })
		if len(found) > most {
			best = s
			most = len(found)
		}
	}
	return best
}

// shows reports whether a pane has a word for the selected row.
func (d *Deck) shows(s *slot, word string) bool {
	row := d.Session.Selection.Row
	rows := d.Session.Rows
	if row == nil {
		return false
	}
	switch s.pane.(type) {
	case *Page:
		return rows.FoundOnPage(row, word)
	case *Network:
		if slices.ContainsFunc(row.Requests, func(q *timeline.Request) bool { return rows.FoundInBody(q, word) }) {
			return true
		}
	}
	return s.Mentions != nil && s.Mentions(row, word)
}

// openFind goes to the place of the find, and into the body of a request if it is there.
func (d *Deck) openFind() {
	place := d.placeOfFind()
	d.focusOn(place)
	network, isNetwork := place.pane.(*Network)
	if !isNetwork {
		return
	}
	for _, q := range d.Session.Selection.Row.Requests {
		if slices.ContainsFunc(d.sought(), func(word string) bool { return d.Session.Rows.FoundInBody(q, word) }) {
			network.open(q)
			return
		}
	}
}
