package panes

import (
	"cmp"
	"context"
	"image"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/live"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func screenSpec() Spec {
	return Spec{
		Name:         "Screen",
		Place:        UnderCalls,
		New:          func(d *Deck) Pane { return &Screen{deck: d} },
		NoFilter:     true,
		ScrollsCalls: true,
	}
}

// Screen shows the page: as it is now while following, and otherwise after the
// selected call or before it.
type Screen struct {
	List
	// Working is the agent whose page the human picks from or works in, or nil.
	Working *timeline.Agent
	// Pointed is what the human points at in the picker, if anything.
	Pointed recordings.Element

	deck   *Deck
	before bool
	// switched is true if the user has asked for text in a terminal with graphics, or for the picture in one without.
	switched bool
	// around is where the user has panned to, if anywhere.
	around image.Rectangle
	// address is that of the live page, without its query.
	address  string
	renderer picture.Renderer
	// last stays up while the next picture loads, and cells is where on the screen.
	last  *picture.Picture
	cells image.Rectangle
	room  image.Point
	// misfit is the picture that was up when the room last changed.
	misfit *picture.Picture
	// unfinished gives the live picture that is being drawn, once it is done.
	unfinished func() (*picture.Picture, error)
}

// Keys choose what is shown of the page.
func (s *Screen) Keys() []keys.Binding {
	return keys.In(keys.Look, []keys.Binding{
		{
			Keys: "enter", Hint: "before, after", Help: "before, after", Detail: "the page on Screen",
			Do: func() { s.before = !s.before },
		},
		{
			Keys: "w", Hint: "picture, text", Help: "picture, text", Detail: "Screen: the whole picture, or text to read",
			Do: func() { s.switched = !s.switched },
		},
		{
			Keys: "shift+up shift+down shift+left shift+right alt+up alt+down alt+left alt+right", Shown: "⇧ ←→",
			Hint: "pan", Help: "pan", Detail: "Screen: shift or alt with an arrow",
			When: s.isPartial, DoKey: func(key string) { s.Pan(keys.Arrow(key)) },
		},
	})
}

// Scroll moves through the calls.
func (s *Screen) Scroll(by int) { s.deck.Session.Selection.Move(by) }

// Copy returns the selected call.
func (s *Screen) Copy() []string { return asShellCommand(s.deck.Session.Call()) }

// Reset goes back to the part of the page around the call's element, unless the human is working in it.
func (s *Screen) Reset(bool) {
	if s.Working == nil {
		s.around = image.Rectangle{}
	}
}

func (s *Screen) isPartial() bool { return s.last != nil && s.last.Window != s.last.Page }

// Pan moves the view a third of its size in a direction, and reports whether there was more to see there.
func (s *Screen) Pan(direction image.Point) bool {
	if s.last == nil {
		return false
	}
	window := s.last.Window
	if window.Add(direction).Intersect(s.last.Page).In(window) {
		return false
	}
	s.centreOn(picture.Middle(window).Add(image.Pt(direction.X*window.Dx()/3, direction.Y*window.Dy()/3)))
	return true
}

func (s *Screen) centreOn(p image.Point) {
	s.around = image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}
}

// Reveal pans to a part of the page, unless its start is in view.
func (s *Screen) Reveal(part image.Rectangle) {
	start := image.Pt(part.Min.X, picture.Middle(part).Y)
	if s.last != nil && !start.In(s.last.Window) {
		s.around = part
	}
}

// Window is the part of the page that is in view.
func (s *Screen) Window() image.Rectangle {
	if s.last == nil {
		return image.Rectangle{}
	}
	return s.last.Window
}

// PointAt is the point of the live page at a cell of the screen, if that shows one.
// From then on the view stays where it is, so that nothing moves under the mouse.
func (s *Screen) PointAt(cell image.Point) (image.Point, bool) {
	isLive := s.deck.Frames.Latest().Picture != nil
	if s.last == nil || !isLive || !s.deck.InView(s) || !cell.In(s.cells) {
		return image.Point{}, false
	}
	if s.around.Empty() {
		s.centreOn(picture.Middle(s.last.Window))
	}
	return s.last.PointAt(cell.Sub(s.cells.Min)), true
}

// shot is what the pane shows now.
func (s *Screen) shot() shot {
	session := s.deck.Session
	call := session.Call()
	before := s.before && s.Working == nil && call != nil && call.Reply != nil
	var frame recordings.Frame
	switch {
	case s.Working != nil:
		frame = s.deck.Frames.Show(s.Working.Name, live.Working)
	case session.Live() && session.Selection.Follow && !before && call != nil && !call.Agent.Left:
		frame = s.deck.Frames.Show(call.Agent.Name, live.Watching)
	}
	if frame.Picture == nil {
		return recordedShot(call, before)
	}
	address, _, _ := strings.Cut(frame.URL, "?")
	if address != s.address {
		// Where the user had panned to may be an empty part of another page.
		s.address = address
		s.around = image.Rectangle{}
	}
	chosen := liveShot(frame, call)
	if s.Working != nil && chosen.mark.Empty() {
		chosen.subject = focusOf(frame.Layout)
	}
	if s.Pointed.Role != "" {
		chosen.mark = picture.Rect(s.Pointed.Box)
	}
	return chosen
}

// Draw shows the page in the middle of the room.
func (s *Screen) Draw(room Room, box *draw.Box) []draw.Line {
	message := func(text string) []draw.Line { return draw.Message(text, room.Dx(), room.Dy()) }
	chosen := s.shot()
	if !chosen.exists() || room.Dy() < 1 {
		s.last = nil
		if s.before {
			return message("No picture from before this call.")
		}
		return message("No picture yet.")
	}
	s.fitTo(room.Size())
	pic, err := s.load(chosen, room)
	if err != nil {
		s.last = nil
		return message("Cannot show the picture: " + err.Error())
	}
	s.last = cmp.Or(pic, s.last)
	if s.last == nil || s.last.Cols > room.Dx() || len(s.last.Lines) > room.Dy() {
		s.last = nil
		return message("Loading…")
	}
	s.label(chosen, box)
	size := image.Pt(s.last.Cols, len(s.last.Lines))
	offset := room.Size().Sub(size).Div(2)
	s.cells = image.Rectangle{Max: size}.Add(room.Min).Add(offset)
	s.deck.Terminal.Graphics.Show(s.last, s.cells.Min)
	return append(make([]draw.Line, offset.Y), draw.Indent(s.last.Lines, offset.X)...)
}

// fitTo drops what was drawn for another room, which would move under the human's mouse when the next picture comes.
func (s *Screen) fitTo(room image.Point) {
	if room != s.room {
		s.room = room
		s.unfinished = nil
		s.misfit = s.last
	}
	if s.Working != nil && s.last == s.misfit {
		s.last = nil
	}
}

// label says in the frame whose picture it is, where there is more, and what is pointed at.
func (s *Screen) label(chosen shot, box *draw.Box) {
	note := chosen.note
	if len(note) == 0 && chosen.size().X > 0 {
		note = draw.Dim.Linef("%d×%d", chosen.size().X, chosen.size().Y)
	}
	box.Foot = dotted(moreToSee(s.last), note)
	dialog := chosen.frame.Dialog
	switch {
	case dialog != nil:
		box.Keys = draw.Warn.Line(dialog.Type + ": " + dialog.Message)
	case s.Pointed.Role != "":
		box.Keys = draw.Line{draw.Human.Span(s.Pointed.Role), draw.Bold.Span(quotedName(s.Pointed))}
	case s.Working != nil && chosen.id == "":
		// Whoever types a password must see where, in a popup too.
		box.Keys = draw.Dim.Line(s.address)
	}
}

func moreToSee(p *picture.Picture) draw.Line {
	var arrows string
	for _, name := range []string{"left", "up", "down", "right"} {
		if !p.Window.Add(keys.Arrow(name)).Intersect(p.Page).In(p.Window) {
			arrows += map[string]string{"left": "←", "up": "↑", "down": "↓", "right": "→"}[name]
		}
	}
	if arrows == "" {
		return nil
	}
	return draw.Dim.Line("more " + arrows)
}

// drawing tells apart the pictures that are made from one shot.
type drawing struct {
	picture.Spec
	layout recordings.BlobID
}

// load returns nil while the picture is being drawn in the background. Live frames are
// drawn one at a time and each is shown, since the next may always come before it is done.
func (s *Screen) load(chosen shot, room Room) (*picture.Picture, error) {
	isLive := chosen.id == ""
	if isLive && s.unfinished != nil {
		earlier, err := s.unfinished()
		if earlier == nil && err == nil {
			return nil, nil
		}
		s.last = cmp.Or(earlier, s.last)
	}
	s.unfinished = nil
	get := s.loader(chosen, room)
	pic, err := get()
	if isLive && pic == nil && err == nil {
		s.unfinished = get
	}
	return pic, err
}

func (s *Screen) loader(chosen shot, room Room) func() (*picture.Picture, error) {
	terminal := s.deck.Terminal
	spec := picture.Spec{
		Cols:      room.Dx(),
		Rows:      room.Dy(),
		Around:    cmp.Or(s.around, chosen.subject),
		Mark:      chosen.mark,
		PageWidth: chosen.size().X,
		Profile:   terminal.Profile,
		Reorders:  terminal.Reorders,
	}
	if terminal.Theme.Colour {
		spec.Graphics = terminal.Graphics.Graphics
	}
	spec.Whole = (spec.Graphics.Protocol != picture.Blocks) != s.switched
	feed := s.deck.Session.Feed
	id := cmp.Or(chosen.id, recordings.BlobID(chosen.frame.Version))
	return func() (*picture.Picture, error) {
		return session.Make(s.deck.Session.Blobs, id, drawing{Spec: spec, layout: chosen.page.Layout}, func(ctx context.Context) (*picture.Picture, error) {
			data, layout, err := chosen.read(ctx, feed)
			if err != nil {
				return nil, err
			}
			return s.renderer.Render(data, layout, spec)
		})
	}
}
