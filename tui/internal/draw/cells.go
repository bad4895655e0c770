package draw

import (
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Cell is one character of a picture. Colours that are nil are the terminal's own.
type Cell struct {
	// Text is one grapheme, or empty in the second column of a wide one.
	Text string
	Look
}

// Look is how a cell is painted.
type Look struct {
	Fore, Back               color.Color
	Bold, Underline, Reverse bool
}

func (l Look) sequence() string {
	style := ansi.Style{}.Reset()
	if l.Fore != nil {
		style = style.ForegroundColor(l.Fore)
	}
	if l.Back != nil {
		style = style.BackgroundColor(l.Back)
	}
	if l.Bold {
		style = style.Bold()
	}
	if l.Underline {
		style = style.Underline(true)
	}
	if l.Reverse {
		style = style.Reverse(true)
	}
	return style.String()
}

// Cells draws a row of a picture. Their text is made harmless like any other.
func Cells(row []Cell) Span {
	var out strings.Builder
	var look Look
	for _, cell := range row {
		if cell.Look != look {
			look = cell.Look
			out.WriteString(look.sequence())
		}
		out.WriteString(Plain(cell.Text))
	}
	return Span{text: out.String(), width: ansi.StringWidth(out.String()), painted: true}
}
