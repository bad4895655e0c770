package app

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-dev/pitwall/tui/internal/picture"
)

// graphics lays real pixels over the Screen pane's half blocks. The renderer
// knows only cells, so they are sent past it once a frame has been painted.
type graphics struct {
	picture.Graphics
	// asked is true when the terminal's answer decides the protocol.
	asked, sixel bool
	// last stays up while the next picture loads.
	last *picture.Picture
	// wanted is what this frame needs, and placed what was last sent or is about to be.
	wanted, placed placement
	serial         int
}

type placement struct {
	pic *picture.Picture
	at  image.Point
}

func (p placement) bounds() image.Rectangle {
	if p.pic == nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, p.pic.Cols, len(p.pic.Lines)).Add(p.at)
}

func (m *Model) detectGraphics() {
	protocol, settled := picture.Detect(m.config.Getenv)
	m.graphics.Protocol, m.graphics.asked = protocol, !settled
	if !settled || protocol == picture.Sixel {
		m.run(tea.Raw(picture.Query))
	}
}

// learnGraphics takes the terminal's answers, and reports whether msg was one.
func (m *Model) learnGraphics(msg tea.Msg) bool {
	g := &m.graphics
	switch msg := msg.(type) {
	case uv.CellSizeEvent:
		g.Cell = image.Pt(min(msg.Width, 64), min(msg.Height, 128))
	case uv.PrimaryDeviceAttributesEvent:
		g.sixel = len(msg) > 0 && slices.Contains(msg[1:], 4)
	default:
		return false
	}
	if g.asked && g.sixel && g.Cell.X > 0 {
		g.Protocol = picture.Sixel
	}
	return true
}

// resizeGraphics allows for a resize having wiped the picture, or changed the font.
func (m *Model) resizeGraphics() {
	if m.config.CellSize != nil {
		if cell := m.config.CellSize(); cell.X > 0 {
			m.learnGraphics(uv.CellSizeEvent{Width: cell.X, Height: cell.Y})
		}
	}
	if g := &m.graphics; g.placed.pic != nil {
		g.placed = placement{}
		m.run(tea.Raw(g.Erase()))
		if g.Protocol == picture.Sixel {
			m.run(tea.Raw(picture.Query))
		}
	}
}

func (m *Model) placeGraphics() {
	g := &m.graphics
	if g.wanted == g.placed {
		return
	}
	if g.placed.pic != nil && g.placed.bounds() != g.wanted.bounds() {
		if erase := g.Erase(); erase != "" {
			m.run(tea.Raw(erase))
		} else {
			m.run(tea.ClearScreen)
		}
	}
	g.placed = g.wanted
	g.serial++
	if p, serial := g.placed, g.serial; p.pic != nil {
		m.later(60*time.Millisecond, func() {
			if g.serial == serial {
				m.run(tea.Raw(ansi.SaveCursor + ansi.CursorPosition(p.at.X+1, p.at.Y+1) + p.pic.Sequence + ansi.RestoreCursor))
			}
		})
	}
}
