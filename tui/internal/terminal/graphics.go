package terminal

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
)

const (
	// sixelAttribute is how a terminal says among its attributes that it has sixel.
	sixelAttribute = 4
	// paintDelay lets the renderer paint the cells before the pixels go over them.
	paintDelay = 60 * time.Millisecond
)

// Graphics lays real pixels over a picture's half blocks. The renderer knows
// only cells, so the pixels are sent past it once a frame has been painted.
type Graphics struct {
	picture.Graphics

	loop     *loop.Loop
	cellSize func() image.Point
	// asked is true when the terminal's answer decides the protocol.
	asked    bool
	hasSixel bool
	// wanted is what this frame needs, and placed what was last sent or is about to be.
	wanted, placed placement
	timer          loop.Timer
}

type placement struct {
	picture *picture.Picture
	at      image.Point
}

func (p placement) bounds() image.Rectangle {
	if p.picture == nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, p.picture.Cols, len(p.picture.Lines)).Add(p.at)
}

func (g *Graphics) detect(getenv func(string) string) {
	protocol, certain := picture.Detect(getenv)
	g.Protocol = protocol
	g.asked = !certain
	if g.asked || protocol == picture.Sixel {
		g.loop.Run(tea.Raw(picture.Query))
	}
}

// update takes the terminal's answers, and reports whether msg was one.
func (g *Graphics) update(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case uv.CellSizeEvent:
		g.Cell = image.Pt(min(msg.Width, 64), min(msg.Height, 128))
	case uv.PrimaryDeviceAttributesEvent:
		g.hasSixel = len(msg) > 0 && slices.Contains(msg[1:], sixelAttribute)
	default:
		return false
	}
	if g.asked && g.hasSixel && g.Cell.X > 0 {
		g.Protocol = picture.Sixel
	}
	return true
}

// reset allows for a resize having wiped the picture, or changed the font.
func (g *Graphics) reset() {
	if g.cellSize != nil {
		cell := g.cellSize()
		if cell.X > 0 {
			g.update(uv.CellSizeEvent{Width: cell.X, Height: cell.Y})
		}
	}
	if g.placed.picture == nil {
		return
	}
	g.placed = placement{}
	g.loop.Run(tea.Raw(g.Erase()))
	if g.Protocol == picture.Sixel {
		g.loop.Run(tea.Raw(picture.Query))
	}
}

// Show asks for a picture's pixels in the frame that is being drawn.
func (g *Graphics) Show(p *picture.Picture, at image.Point) {
	if p.Sequence != "" {
		g.wanted = placement{picture: p, at: at}
	}
}

// EndFrame sends the pixels that the frame asked for, or removes those it did not.
func (g *Graphics) EndFrame() {
	wanted := g.wanted
	g.wanted = placement{}
	if wanted == g.placed {
		return
	}
	if g.placed.picture != nil && g.placed.bounds() != wanted.bounds() {
		g.remove()
	}
	g.placed = wanted
	if wanted.picture == nil {
		g.timer.Stop()
		return
	}
	g.timer.Set(g.loop, paintDelay, func() {
		move := ansi.CursorPosition(wanted.at.X+1, wanted.at.Y+1)
		g.loop.Run(tea.Raw(ansi.SaveCursor + move + wanted.picture.Sequence + ansi.RestoreCursor))
	})
}

func (g *Graphics) remove() {
	erase := g.Erase()
	if erase == "" {
		g.loop.Run(tea.ClearScreen)
		return
	}
	g.loop.Run(tea.Raw(erase))
}
