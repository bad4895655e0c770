package panes

import "github.com/pitwall-dev/pitwall/tui/internal/session"

// Decks are the deck that the screen was started with, and the one in view, which
// may be that of a recording that was opened on top of it.
type Decks struct {
	*Services
	Home, Shown *Deck

	table []Spec
}

// NewDecks shows the home deck.
func NewDecks(services *Services, home session.Source, table []Spec) *Decks {
	deck := NewDeck(services, session.New(services.Loop, home), table)
	return &Decks{Services: services, Home: deck, Shown: deck, table: table}
}

// AtHome is false while a recording that the user opened is in view.
func (d *Decks) AtHome() bool { return d.Shown == d.Home }

// Live is true while a running workbench is in view.
func (d *Decks) Live() bool { return d.Shown.Session.Live() }

// Uncovered is true while no overlay is open.
func (d *Decks) Uncovered() bool { return !d.Shown.HasOverlay() }

// Open shows a recording on top of the home deck.
func (d *Decks) Open(source session.Source) {
	d.GoHome()
	d.Shown = NewDeck(d.Services, session.New(d.Loop, source), d.table)
	d.Shown.Session.Read()
}

// GoHome closes the recording that the user opened, if there is one.
func (d *Decks) GoHome() {
	if !d.AtHome() {
		d.Shown.Session.Close()
		d.Shown = d.Home
	}
}

// FollowLive goes home, and moves the selection with each call from then on.
func (d *Decks) FollowLive() {
	d.GoHome()
	d.Home.Session.Player.Stop()
	d.Home.Session.Selection.Follow = true
}

// WayBack returns what esc would undo, the innermost thing first, or nil.
func (d *Decks) WayBack() func() {
	undo := d.Shown.wayBack()
	if undo == nil && !d.AtHome() {
		return d.GoHome
	}
	return undo
}
