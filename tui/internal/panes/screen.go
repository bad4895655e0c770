package panes

import (
	"cmp"
	"image"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func screenSpec() Spec {
	return Spec{
		Name:         "Screen",
		Place:        UnderCalls,
		New:          func(d *Deck) Pane { return &screenPane{deck: d} },
		NoFilter:     true,
		ScrollsCalls: true,
	}
}

// screenPane shows a picture of the page after the selected call, or before it.
type screenPane struct {
	List
	deck     *Deck
	before   bool
	renderer picture.Renderer
	// last stays up while the next picture loads.
	last *picture.Picture
}

// shot is a recorded picture, and what to say and outline with it.
type shot struct {
	id   recordings.BlobID
	page recordings.Page
	note draw.Line
	mark recordings.Box
}

func (s *screenPane) Keys() []keys.Binding {
	return []keys.Binding{{
		Group: keys.Look, Keys: "enter", Hint: "before, after",
		Help: "before, after", Detail: "the picture on Screen",
		Do: func() { s.before = !s.before },
	}}
}

func (s *screenPane) Scroll(by int) { s.deck.Session.Selection.Move(by) }

func (s *screenPane) Copy() []string { return asShellCommand(s.deck.Session.Call()) }

func (s *screenPane) Draw(room Room, box *draw.Box) []draw.Line {
	message := func(text string) []draw.Line { return draw.Message(text, room.Dx(), room.Dy()) }
	call := s.deck.Session.Call()
	before := s.before && call != nil && call.Reply != nil
	chosen, found := chooseShot(call, before)
	if !found || room.Dy() < 1 {
		s.last = nil
		if before {
			return message("No picture from before this call.")
		}
		return message("No picture yet.")
	}
	pic, err := s.load(chosen, room)
	if err != nil {
		return message("Cannot show the picture: " + err.Error())
	}
	pic = cmp.Or(pic, s.last)
	if pic == nil || pic.Cols > room.Dx() || len(pic.Lines) > room.Dy() {
		return message("Loading…")
	}
	s.last = pic

	box.Foot = chosen.note
	if len(chosen.note) == 0 && chosen.page.Width > 0 {
		box.Foot = draw.Dim.Linef("%d×%d", chosen.page.Width, chosen.page.Height)
	}
	offset := image.Pt((room.Dx()-pic.Cols)/2, (room.Dy()-len(pic.Lines))/2)
	s.deck.Terminal.Graphics.Show(pic, room.Min.Add(offset))
	return append(make([]draw.Line, offset.Y), draw.Indent(pic.Lines, offset.X)...)
}

// load returns nil while the picture is being drawn in the background.
func (s *screenPane) load(chosen shot, room Room) (*picture.Picture, error) {
	terminal := s.deck.Terminal
	spec := picture.Spec{
		Cols:      room.Dx(),
		Rows:      room.Dy(),
		Mark:      chosen.mark,
		PageWidth: chosen.page.Width,
		Colour:    terminal.Theme.Colour,
		Coarse:    terminal.Profile < colorprofile.TrueColor,
	}
	if spec.Colour {
		spec.Graphics = terminal.Graphics.Graphics
	}
	return session.Load(s.deck.Session.Blobs, chosen.id, spec, func(data []byte) (*picture.Picture, error) {
		return s.renderer.Render(data, spec)
	})
}

// chooseShot finds the latest picture as of a call, or from before it.
func chooseShot(call *timeline.Row, before bool) (shot, bool) {
	source := call.Nearest(func(r *timeline.Row) bool {
		if before {
			return !call.Owns(r) && r.Page.Picture != ""
		}
		return r.Page.Picture != "" || repliedWithPicture(r)
	})
	if source == nil {
		return shot{}, false
	}
	chosen := shot{id: source.Page.Picture, page: source.Page, note: asOf(source, call)}
	if before {
		chosen.note = draw.Warn.Line("before the call")
	}
	switch {
	case repliedWithPicture(source) && (source == call || chosen.id == ""):
		chosen.id = source.Reply.Image
		chosen.note = dotted(chosen.note, draw.Dim.Line("as sent to the model"))
	case source != call || !mayHaveMoved(call):
		element, _ := call.Element()
		chosen.mark = element.Box
	}
	return chosen, true
}

func repliedWithPicture(row *timeline.Row) bool { return row.Reply != nil && row.Reply.Image != "" }

// mayHaveMoved is true if a call may have moved its element, whose box dates from
// before it: an outline on the picture from after would point at something else.
func mayHaveMoved(call *timeline.Row) bool {
	if call.Reply == nil {
		return false
	}
	effects := call.Reply.Effects
	if effects.Navigated || call.Intent().Does(recordings.DoScroll, recordings.DoReveal, recordings.DoDrag) {
		return true
	}
	return slices.ContainsFunc(effects.Changes, func(c recordings.Change) bool { return c.Op != "CHANGED" })
}
