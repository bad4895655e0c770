package panes

import (
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
)

// slot is a pane with its place in a deck.
type slot struct {
	Spec
	pane Pane
	// number is the pane's key. The calls have 0, and overlays none.
	number int
}

// Deck is the panes of one session, and which of them has the keyboard.
type Deck struct {
	*Services
	Session *session.Session

	// panes are in the order of their numbers, so the calls are the first.
	panes    []*slot
	overlays []*slot
	welcome  *slot

	arrangement Arrangement
	zoomed      bool
	// detail is open in the pane with the focus, and overlay over all of them. Both may be nil.
	detail  *Detail
	overlay *slot
	// frames say where the panes were last drawn, for the mouse.
	frames []*frame
}

// Arrangement is which pane has the focus, and which tabs are in front.
type Arrangement struct {
	focus *slot
	// recent are the panes that have had the focus, the latest first.
	recent []*slot
}

// NewDeck makes the panes of a table for a session.
func NewDeck(services *Services, s *session.Session, table []Spec) *Deck {
	d := &Deck{Services: services, Session: s}
	for _, spec := range table {
		added := &slot{Spec: spec, pane: spec.New(d)}
		switch {
		case spec.Place == Welcome:
			d.welcome = added
		case spec.Place.isOverlay():
			d.overlays = append(d.overlays, added)
		default:
			added.number = len(d.panes)
			d.panes = append(d.panes, added)
		}
		if spec.Mentions != nil {
			s.Rows.Matchers = append(s.Rows.Matchers, spec.Mentions)
		}
	}
	d.Rearrange(d.FirstArrangement())
	s.Selection.OnChange = d.turnToSelection
	return d
}

// Find returns the deck's pane of a type, which must be in its table.
func Find[P Pane](d *Deck) P {
	for _, slots := range [][]*slot{d.panes, d.overlays} {
		for _, s := range slots {
			if pane, ok := s.pane.(P); ok {
				return pane
			}
		}
	}
	panic(fmt.Sprintf("panes: %T is not in the table", *new(P)))
}

func (d *Deck) calls() *slot { return d.panes[0] }

func (d *Deck) focus() *slot { return d.arrangement.focus }

// turnToSelection turns every pane to the moment of a newly selected row.
func (d *Deck) turnToSelection() {
	following := d.Session.Selection.Follow
	for _, s := range d.panes[1:] {
		// Someone who is working in a list keeps their place as live calls arrive.
		s.pane.Reset(following && s == d.focus())
	}
	if !following {
		d.detail = nil
	}
}

// Welcoming is true until the first agent connects, and the panes have something to show.
func (d *Deck) Welcoming() bool {
	return d.Session.Live() && len(d.Session.Run.Agents) == 0 && !d.Touring
}

// Browsing is true while the panes are in view and have the keyboard.
func (d *Deck) Browsing() bool { return d.overlay == nil && !d.Welcoming() }

// Focus gives a pane the focus, or opens it if it is an overlay.
func (d *Deck) Focus(pane Pane) {
	for _, s := range slices.Concat(d.panes, d.overlays) {
		if s.pane == pane {
			d.focusOn(s)
		}
	}
}

func (d *Deck) focusOn(s *slot) {
	if s.Place.isOverlay() {
		s.pane.Reset(false)
		d.overlay = s
		return
	}
	if s != d.focus() {
		d.detail = nil
	}
	// The list is made anew, as an Arrangement that was saved may share it.
	recent := []*slot{s}
	for _, other := range d.arrangement.recent {
		if other != s {
			recent = append(recent, other)
		}
	}
	d.arrangement = Arrangement{focus: s, recent: recent}
}

// HasFocus is true of the pane with the focus, even under a detail or an overlay.
func (d *Deck) HasFocus(pane Pane) bool { return d.focus().pane == pane }

// HasKeyboard is true of the pane or overlay that keys go to.
func (d *Deck) HasKeyboard(pane Pane) bool { return d.Active() == pane }

// Active is the overlay if one is open, or else the welcome, the open detail or the pane with the focus.
func (d *Deck) Active() Pane {
	switch {
	case d.overlay != nil:
		return d.overlay.pane
	case d.Welcoming():
		return d.welcome.pane
	}
	return d.content(d.focus())
}

// content is a slot's pane, or the detail that is open in it.
func (d *Deck) content(s *slot) Pane {
	if s == d.focus() && d.detail != nil {
		return d.detail
	}
	return s.pane
}

// OpenDetail shows an entry in full, in the place of the pane with the focus.
func (d *Deck) OpenDetail(entry any, rows func(width int) []draw.Line) {
	d.detail = &Detail{Entry: entry, rows: rows}
}

// Opened is the entry whose detail is open, or nil.
func (d *Deck) Opened() any {
	if d.detail == nil {
		return nil
	}
	return d.detail.Entry
}

// HasOverlay is true while an overlay is open.
func (d *Deck) HasOverlay() bool { return d.overlay != nil }

// HasBriefOverlay is true while an overlay is open that leaves the panes in view.
func (d *Deck) HasBriefOverlay() bool { return d.overlay != nil && d.overlay.Place == BriefOverlay }

// Arrangement can be put back later with Rearrange.
func (d *Deck) Arrangement() Arrangement { return d.arrangement }

// FirstArrangement is the one that a deck starts with.
func (d *Deck) FirstArrangement() Arrangement { return Arrangement{focus: d.calls()} }

// Rearrange puts the focus and the tabs back as they were.
func (d *Deck) Rearrange(a Arrangement) {
	d.detail = nil
	d.arrangement = a
}

func (d *Deck) wayBack() func() {
	active := d.Active()
	rows := d.Session.Rows
	switch {
	case d.overlay != nil:
		return func() { d.overlay = nil }
	case active.Filter() != "":
		return func() { active.SetFilter("") }
	case d.detail != nil:
		return func() { d.detail = nil }
	case d.zoomed:
		return func() { d.zoomed = false }
	case d.focus() != d.calls():
		return func() { d.focusOn(d.calls()) }
	case rows.Agent != nil:
		return func() { rows.Agent = nil }
	}
	return nil
}

// ToggleZoom gives the pane with the focus all the room, or takes it back.
func (d *Deck) ToggleZoom() { d.zoomed = !d.zoomed }

// SetZoom zooms in or out, and reports whether the deck was zoomed in before.
func (d *Deck) SetZoom(zoomed bool) bool {
	was := d.zoomed
	d.zoomed = zoomed
	return was
}

// InView is true of a pane that was drawn in the last frame.
func (d *Deck) InView(pane Pane) bool {
	return slices.ContainsFunc(d.frames, func(f *frame) bool { return f.front.pane == pane })
}
