package draw

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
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

func (i Ink) meaning() Ink { return i & 0xff }

func (i Ink) has(attribute Ink) bool { return i&attribute != 0 }

// palette has a terminal's colours. One that is nil is left to the terminal.
type palette struct {
	inks [colours]color.Color
	// selected and marked are backgrounds, and onBadge is the text on a badge.
	selected, marked, onBadge color.Color
}

func sixteenColours(dark bool) palette {
	p := palette{inks: [colours]color.Color{
		Accent: lipgloss.Blue,
		Good:   lipgloss.Green,
		Warn:   lipgloss.Yellow,
		Bad:    lipgloss.Red,
		Info:   lipgloss.Cyan,
		Human:  lipgloss.Magenta,
		teal:   lipgloss.Green,
		orange: lipgloss.Yellow,
	}}
	if dark {
		// Most terminals' blue, red and magenta are too dark to read on black.
		p.inks[Accent] = lipgloss.BrightCyan
		p.inks[Bad] = lipgloss.BrightRed
		p.inks[Human] = lipgloss.BrightMagenta
	}
	return p
}

func manyColours(profile colorprofile.Profile, dark bool) palette {
	pick := func(onLight, onDark string) color.Color {
		return lipgloss.LightDark(dark)(lipgloss.Color(onLight), lipgloss.Color(onDark))
	}
	p := palette{
		inks: [colours]color.Color{
			Dim:    pick("#5f6677", "#959cb0"),
			Faint:  pick("#a3a9b8", "#565d72"),
			Accent: pick("#3451d1", "#8fa8ff"),
			Good:   pick("#17753a", "#7fd88f"),
			Warn:   pick("#9a5b00", "#f5c062"),
			Bad:    pick("#c4242f", "#ff7a85"),
			Info:   pick("#08699c", "#6fcbf0"),
			Human:  pick("#8b36bd", "#d9a0f5"),
			teal:   pick("#0b7568", "#5fd7c0"),
			orange: pick("#b8480b", "#ffa36b"),
		},
		selected: pick("#dce4ff", "#2e3752"),
		marked:   pick("#eceef3", "#262a35"),
		onBadge:  pick("#ffffff", "#14161c"),
	}
	if profile == colorprofile.ANSI256 {
		// The nearest of 256 colours to a bluish grey is a teal.
		p.inks[Dim] = pick("241", "247")
		p.inks[Faint] = pick("248", "240")
		p.selected = pick("189", "237")
		p.marked = pick("255", "235")
	}
	return p
}

func (p palette) style(ink Ink) lipgloss.Style {
	style := lipgloss.NewStyle().Bold(ink.has(Bold)).Italic(ink.has(Italic))
	colour := p.inks[ink.meaning()]
	switch {
	case ink.has(Badge) && colour != nil && p.onBadge != nil:
		return style.Foreground(p.onBadge).Background(colour)
	case ink.has(Selected) && p.selected == nil:
		return style.Reverse(true)
	case ink.has(Badge):
		style = style.Reverse(true)
	case ink.has(Selected):
		style = style.Background(p.selected)
	case ink.has(Marked) && p.marked != nil:
		style = style.Background(p.marked)
	}
	if colour != nil {
		return style.Foreground(colour)
	}
	return style.Faint(ink.meaning() == Dim || ink.meaning() == Faint)
}

// Theme paints lines for one kind of terminal.
type Theme struct {
	// Colour is false where there are only attributes, as with NO_COLOR.
	Colour bool

	palette palette
	// escapes has what each ink's style puts around a text. A frame has hundreds
	// of spans, and rendering the style anew for each would double its time.
	escapes map[Ink]escapes
}

type escapes struct{ before, after string }

// NewTheme suits a terminal's colours and background. Ordinary text and the
// background are always left to the terminal.
func NewTheme(profile colorprofile.Profile, dark bool) *Theme {
	t := &Theme{Colour: profile >= colorprofile.ANSI, escapes: map[Ink]escapes{}}
	switch {
	case profile == colorprofile.ANSI:
		t.palette = sixteenColours(dark)
	case t.Colour:
		t.palette = manyColours(profile, dark)
	}
	return t
}

func (t *Theme) escapesOf(ink Ink) escapes {
	known, ok := t.escapes[ink]
	if ok {
		return known
	}
	const sample = "_"
	before, after, _ := strings.Cut(t.palette.style(ink).Render(sample), sample)
	if before == ansi.ResetStyle {
		// A style with nothing in it needs no escapes.
		before = ""
		after = ""
	}
	t.escapes[ink] = escapes{before: before, after: after}
	return t.escapes[ink]
}

// write paints a line in exactly width columns.
func (t *Theme) write(out *strings.Builder, line Line, width int) {
	for _, span := range line.Clip(width) {
		if span.text == "" {
			continue
		}
		around := t.escapesOf(span.ink)
		out.WriteString(around.before)
		out.WriteString(span.text)
		out.WriteString(around.after)
		if span.painted {
			out.WriteString(ansi.ResetStyle)
		}
		width -= span.width
	}
	out.WriteString(Gap(width).text)
}
