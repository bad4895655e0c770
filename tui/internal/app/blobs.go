package app

import (
	"cmp"
	"image"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
)

// payload draws the body of a request or response.
func (m *Model) payload(id recordings.BlobID, width int) []draw.Line {
	if id == "" {
		return nil
	}
	rows, err := load(m, id, width, func(data []byte) ([]draw.Line, error) {
		return append([]draw.Line{}, panes.Payload(data, width)...), nil
	})
	switch {
	case err != nil:
		return draw.Bad.Paragraphs("Cannot read it: "+err.Error(), width)
	case rows == nil:
		return draw.Dim.Paragraphs("Loading…", width)
	}
	return rows
}

// pageBody is the tree at the selected call, or the latest one while the human
// is working in it.
func (m *Model) pageBody(state *paneState) panes.Body {
	call := m.s.call()
	var id recordings.BlobID
	var from draw.Line
	if agent := m.handled(); agent != nil {
		id = agent.Tree
	} else if at := call.Nearest(func(r *fold.Row) bool { return r.Page.Tree != "" }); at != nil {
		id, from = at.Page.Tree, panes.From(at, call)
	}
	if id == "" {
		state.tree = nil
		return panes.Body{Empty: "No page yet."}
	}
	tree, err := load(m, id, nil, func(data []byte) (*panes.Tree, error) { return panes.ParseTree(data), nil })
	if err != nil {
		state.tree = nil
		return panes.Body{Empty: "Cannot read the page: " + err.Error()}
	}
	// The last tree stays up while the next loads, or stepping would flicker.
	was, _ := state.tree.At(state.scroll.Cursor)
	fresh := tree != nil && tree != state.tree
	if state.tree = cmp.Or(tree, state.tree); state.tree == nil {
		return panes.Body{Empty: "Loading…"}
	}
	ref := ""
	if call != nil && call.Target != nil && len(call.Target.Elements) > 0 {
		ref = call.Target.Elements[0].Ref
	}
	body := state.tree.View(m.s.whole || m.handled() != nil, state.filter, ref)
	if fresh && was.Ref != "" {
		// The cursor stays on its element, so that enter never hits another one.
		state.scroll.Cursor = max(state.tree.Find(was.Ref), 0)
	}
	body.Note = draw.Join(draw.Faint.S(" · "), from, body.Note)
	return body
}

// screen draws the picture of the selected call in r, and a note for the frame.
func (m *Model) screen(r image.Rectangle) ([]draw.Line, draw.Line) {
	w, h, call := r.Dx(), r.Dy(), m.s.call()
	before := m.s.before && call != nil && call.Reply != nil
	at := call.Nearest(func(r *fold.Row) bool {
		if before {
			return !call.Owns(r) && r.Page.Picture != ""
		}
		return r.Page.Picture != "" || r.Reply != nil && r.Reply.Image != ""
	})
	if at == nil || h < 1 {
		m.graphics.last = nil
		if before {
			return draw.Message("No picture from before this call.", w, h), nil
		}
		return draw.Message("No picture yet.", w, h), nil
	}
	id, note := at.Page.Picture, panes.From(at, call)
	if before {
		note = draw.Line{draw.Warn.S("before the call")}
	}
	spec := picture.Spec{Cols: w, Rows: h, Colour: m.theme.Colour, Coarse: m.profile < colorprofile.TrueColor, PageWidth: at.Page.Width}
	if m.theme.Colour {
		spec.Graphics = m.graphics.Graphics
	}
	if at.Reply != nil && at.Reply.Image != "" && (at == call || id == "") {
		id, note = at.Reply.Image, draw.Join(draw.Faint.S(" · "), note, draw.Line{draw.Dim.S("as sent to the model")})
	} else if t := call.Target; t != nil && len(t.Elements) > 0 && (at != call || !reflowed(call)) {
		spec.Mark = t.Elements[0].Box
	}
	pic, err := load(m, id, spec, func(data []byte) (*picture.Picture, error) { return m.pictures.Render(data, spec) })
	if err != nil {
		return draw.Message("Cannot show the picture: "+err.Error(), w, h), nil
	}
	if pic = cmp.Or(pic, m.graphics.last); pic == nil || pic.Cols > w || len(pic.Lines) > h {
		return draw.Message("Loading…", w, h), nil
	}
	m.graphics.last = pic
	offset := image.Pt((w-pic.Cols)/2, (h-len(pic.Lines))/2)
	if pic.Sequence != "" {
		m.graphics.wanted = placement{pic, r.Min.Add(offset)}
	}
	if len(note) == 0 && at.Page.Width > 0 {
		note = draw.Line{draw.Dim.F("%d×%d", at.Page.Width, at.Page.Height)}
	}
	return append(make([]draw.Line, offset.Y), draw.Indent(pic.Lines, offset.X)...), note
}

// reflowed is true if a call may have moved its element, whose box dates from
// before it: an outline on the picture from after would point at something else.
func reflowed(call *fold.Row) bool {
	if call.Reply == nil {
		return false
	}
	effects := call.Reply.Effects
	return effects.Navigated || call.Invocation.Tool == "scroll" || call.Invocation.Tool == "drag" ||
		slices.ContainsFunc(effects.Changes, func(c recordings.Change) bool { return c.Op != "CHANGED" })
}
