package draw

import (
	"image/color"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Ink is a meaning, which a theme turns into a colour, and some attributes.
type Ink uint16

// The meanings.
const (
	Text Ink = iota
	Dim
	Faint
	Accent
	Good
	Warn
	Bad
	Info
	Human
	teal
	orange
	colours
)

// The attributes.
const (
	Bold Ink = 1 << (8 + iota)
	Italic
	// Badge swaps the colour into the background.
	Badge
	// Selected is the row under the cursor of the pane that has the focus.
	Selected
	// Marked is that row in any other pane.
	Marked
)

// AgentInk tells the nth agent from its neighbours.
func AgentInk(n int) Ink {
	inks := [...]Ink{Info, orange, teal, Human, Accent, Good}
	return inks[n%len(inks)]
}

// Theme paints lines for one kind of terminal.
type Theme struct {
	// Colour is false where there are only attributes, as with NO_COLOR.
	Colour bool

	inks             [colours]color.Color
	selected, marked color.Color
	onBadge          color.Color
	sequences        map[Ink]string
}

// NewTheme suits a terminal's colours and background. Ordinary text and the
// background are always left to the terminal.
func NewTheme(profile colorprofile.Profile, dark bool) *Theme {
	t := &Theme{Colour: profile >= colorprofile.ANSI, sequences: map[Ink]string{}}
	rgb := func(v uint32) color.Color {
		return color.RGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 255}
	}
	switch {
	case !t.Colour:
	case profile == colorprofile.ANSI:
		t.inks = [colours]color.Color{
			Accent: ansi.Blue, Good: ansi.Green, Warn: ansi.Yellow, Bad: ansi.Red,
			Info: ansi.Cyan, Human: ansi.Magenta, teal: ansi.Green, orange: ansi.Yellow,
		}
	case dark:
		t.inks = [colours]color.Color{
			Dim: rgb(0x959cb0), Faint: rgb(0x565d72), Accent: rgb(0x8fa8ff), Good: rgb(0x7fd88f), Warn: rgb(0xf5c062),
			Bad: rgb(0xff7a85), Info: rgb(0x6fcbf0), Human: rgb(0xd9a0f5), teal: rgb(0x5fd7c0), orange: rgb(0xffa36b),
		}
		t.selected, t.marked, t.onBadge = rgb(0x2e3752), rgb(0x262a35), rgb(0x14161c)
	default:
		t.inks = [colours]color.Color{
			Dim: rgb(0x5f6677), Faint: rgb(0xa3a9b8), Accent: rgb(0x3451d1), Good: rgb(0x17753a), Warn: rgb(0x9a5b00),
			Bad: rgb(0xc4242f), Info: rgb(0x08699c), Human: rgb(0x8b36bd), teal: rgb(0x0b7568), orange: rgb(0xb8480b),
		}
		t.selected, t.marked, t.onBadge = rgb(0xdce4ff), rgb(0xeceef3), rgb(0xffffff)
	}
	if profile == colorprofile.ANSI256 {
		// The nearest of 256 colours to a bluish grey is a teal.
		greys := [4]ansi.IndexedColor{241, 248, 189, 255}
		if dark {
			greys = [4]ansi.IndexedColor{247, 240, 237, 235}
		}
		t.inks[Dim], t.inks[Faint], t.selected, t.marked = greys[0], greys[1], greys[2], greys[3]
	}
	return t
}

// Paint turns lines into what a terminal is sent.
func (t *Theme) Paint(lines []Line) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, s := range line {
			if s.text == "" {
				continue
			}
			seq := t.sequence(s.ink)
			b.WriteString(seq)
			b.WriteString(s.text)
			if seq != "" || s.painted {
				b.WriteString(ansi.ResetStyle)
			}
		}
	}
	return b.String()
}

func (t *Theme) sequence(ink Ink) string {
	seq, ok := t.sequences[ink]
	if !ok {
		if style := t.style(ink); len(style) > 0 {
			seq = style.String()
		}
		t.sequences[ink] = seq
	}
	return seq
}

func (t *Theme) style(ink Ink) ansi.Style {
	var s ansi.Style
	if ink&Bold != 0 {
		s = s.Bold()
	}
	if ink&Italic != 0 {
		s = s.Italic(true)
	}
	meaning := ink & 0xff
	fg := t.inks[meaning]
	switch {
	case ink&Badge != 0 && fg != nil && t.onBadge != nil:
		return s.ForegroundColor(t.onBadge).BackgroundColor(fg)
	case ink&Selected != 0 && t.selected == nil:
		return s.Reverse(true)
	case ink&Badge != 0:
		s = s.Reverse(true)
	case ink&Selected != 0:
		s = s.BackgroundColor(t.selected)
	case ink&Marked != 0 && t.marked != nil:
		s = s.BackgroundColor(t.marked)
	}
	switch {
	case fg != nil:
		s = s.ForegroundColor(fg)
	case meaning == Dim || meaning == Faint:
		s = s.Faint()
	}
	return s
}
