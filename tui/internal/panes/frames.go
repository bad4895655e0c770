package panes

import (
	"image"
	"slices"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// wheelRows is how far a notch of the mouse wheel scrolls a list.
const wheelRows = 3

// Hide says that the panes are not on the screen, so the mouse finds none.
func (d *Deck) Hide() { d.frames = nil }

// Draw lays out the panes in room, and paints them.
func (d *Deck) Draw(room image.Rectangle) draw.Block {
	d.frames = nil
	if d.Welcoming() {
		box := draw.Box{Ink: draw.Faint}
		rows := d.welcome.pane.Draw(Room{Rectangle: inside(room)}, &box)
		return d.Terminal.Theme.Frame(box, rows, room.Dx(), room.Dy())
	}
	var columns []draw.Block
	for _, frames := range (layout{deck: d, room: room}).columns() {
		var blocks []draw.Block
		for _, f := range frames {
			blocks = append(blocks, f.draw(d))
		}
		d.frames = append(d.frames, frames...)
		columns = append(columns, draw.Stack(blocks...))
	}
	return draw.Beside(columns...)
}

// DrawOverlay paints the open overlay in room. A brief one takes only the rows that it needs.
func (d *Deck) DrawOverlay(room image.Rectangle) draw.Block {
	box := draw.Box{Ink: draw.Accent, Title: (draw.Accent | draw.Bold).Line(d.overlay.Name)}
	rows := d.overlay.pane.Draw(Room{Rectangle: inside(room), Focused: true}, &box)
	height := room.Dy()
	if d.overlay.Place == BriefOverlay {
		height = min(height, len(rows)+2)
	}
	return d.Terminal.Theme.Frame(box, rows, room.Dx(), height)
}

// inside is what a frame's border leaves. Unlike Inset it keeps its width when no row is left.
func inside(r image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: r.Min.Add(image.Pt(1, 1)), Max: r.Max.Sub(image.Pt(1, 1))}
}

func (f *frame) draw(d *Deck) draw.Block {
	pane := d.content(f.front)
	focused := f.front == d.focus()
	box := draw.Box{Ink: draw.Faint, Title: f.tabBar(d, false)}
	if box.Title.Width() > f.Dx()-4 {
		box.Title = f.tabBar(d, true)
	}
	if focused && d.overlay == nil && !d.Prompts.Boxed() {
		box.Ink = draw.Accent
	}
	if pane.Filter() != "" {
		box.Keys = draw.Warn.Line("/" + pane.Filter())
	}
	rows := pane.Draw(Room{Rectangle: inside(f.Rectangle), Focused: focused, Sought: d.sought()}, &box)
	return d.Terminal.Theme.Frame(box, rows, f.Dx(), f.Dy())
}

// tabBar names a frame's panes, and counts the selected call's problems in each.
// A short one has only the numbers of the tabs that are not in front.
func (f *frame) tabBar(d *Deck, short bool) draw.Line {
	var bar draw.Line
	f.tabEnds = nil
	call := d.Session.Call()
	for i, tab := range f.tabs {
		if i > 0 {
			bar = append(bar, draw.Gap(2))
		}
		bar = append(bar, f.tabLabel(d, tab, short)...)
		if call != nil && tab.Problems != nil && call.Total(tab.Problems) > 0 {
			bar = append(bar, (draw.Bad | draw.Bold).Span(" "+draw.Short(call.Total(tab.Problems))+"!"))
		}
		f.tabEnds = append(f.tabEnds, f.Min.X+3+bar.Width())
	}
	return bar
}

func (f *frame) tabLabel(d *Deck, tab *slot, short bool) draw.Line {
	numberInk := draw.Dim
	nameInk := draw.Dim
	switch tab {
	case d.focus():
		numberInk = draw.Accent
		nameInk = draw.Accent | draw.Bold
	case f.front:
		numberInk = draw.Text
		nameInk = draw.Bold
	}
	switch {
	case tab == d.calls():
		return nameInk.Line(tab.Name)
	case tab == f.front && len(f.tabs) > 1 && !d.Terminal.Theme.Colour:
		return nameInk.Linef("[%d %s]", tab.number, tab.Name)
	case short && tab != f.front:
		return nameInk.Linef("%d", tab.number)
	}
	return draw.Line{numberInk.Spanf("%d ", tab.number), nameInk.Span(tab.Name)}
}

func (d *Deck) frameAt(at image.Point) *frame {
	for _, f := range d.frames {
		if at.In(f.Rectangle) {
			return f
		}
	}
	return nil
}

// Click gives the focus to the pane or tab at a cell of the screen. A click on
// the cursor of a pane that has the focus already opens that entry.
func (d *Deck) Click(at image.Point) {
	f := d.frameAt(at)
	if f == nil {
		return
	}
	tab := slices.IndexFunc(f.tabEnds, func(end int) bool { return at.X < end })
	if at.Y == f.Min.Y && tab >= 0 {
		d.focusOn(f.tabs[tab])
		return
	}
	hadFocus := f.front == d.focus()
	d.focusOn(f.front)
	rows := inside(f.Rectangle)
	if at.Y < rows.Min.Y || at.Y >= rows.Max.Y {
		return
	}
	pane := d.content(f.front)
	onCursor := pane.Click(at.Sub(rows.Min))
	if onCursor && hadFocus {
		pane.Open()
	}
}

// Wheel scrolls the pane at a cell of the screen, unless an overlay is open.
func (d *Deck) Wheel(at image.Point, notches int) {
	f := d.frameAt(at)
	if f != nil && !f.front.ScrollsCalls {
		notches *= wheelRows
	}
	if f == nil || d.overlay != nil {
		d.Active().Scroll(notches)
		return
	}
	d.content(f.front).Scroll(notches)
}
