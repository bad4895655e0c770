// Package terminal knows the terminal's size, colours and graphics.
package terminal

import (
	"image"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// Terminal is what the terminal has said about itself so far.
type Terminal struct {
	Width, Height int
	Profile       colorprofile.Profile
	Theme         *draw.Theme
	Graphics      *Graphics
	// Reorders is true of a terminal that turns right-to-left text round by itself.
	Reorders bool

	loop *loop.Loop
	dark bool
}

// New assumes a dark terminal with every colour. cellSize may be nil.
func New(l *loop.Loop, cellSize func() image.Point) *Terminal {
	return &Terminal{
		Profile:  colorprofile.TrueColor,
		Theme:    draw.NewTheme(colorprofile.TrueColor, true),
		Graphics: &Graphics{loop: l, cellSize: cellSize},
		loop:     l,
		dark:     true,
	}
}

// Query asks the terminal what it can do.
func (t *Terminal) Query(getenv func(string) string) {
	t.loop.Run(tea.RequestBackgroundColor)
	t.Graphics.detect(getenv)
	t.Reorders = getenv("VTE_VERSION") != "" || getenv("KONSOLE_VERSION") != "" || getenv("TERM_PROGRAM") == "Apple_Terminal"
}

// Update takes what the terminal says about itself, and reports whether msg was that.
func (t *Terminal) Update(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		hasOtherHeight := t.Height != 0 && t.Height != msg.Height
		t.Width = msg.Width
		t.Height = msg.Height
		t.Graphics.reset()
		if hasOtherHeight {
			t.Redraw()
		}
	case tea.BackgroundColorMsg:
		t.dark = msg.IsDark()
		t.Theme = draw.NewTheme(t.Profile, t.dark)
	case tea.ColorProfileMsg:
		t.Profile = msg.Profile
		t.Theme = draw.NewTheme(t.Profile, t.dark)
	default:
		return t.Graphics.update(msg)
	}
	return true
}

// Redraw paints everything again. A frame that was on its way while the terminal was
// resized may have left it scrolling within the old height, so that is undone first.
func (t *Terminal) Redraw() {
	t.Graphics.reset()
	t.loop.Run(tea.Raw(ansi.SaveCursor + ansi.SetTopBottomMargins(0, 0) + ansi.RestoreCursor))
	t.loop.Run(tea.ClearScreen)
}
