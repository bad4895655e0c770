package draw

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Block is a painted rectangle of the screen. The zero Block has no rows.
type Block struct {
	text   string
	height int
}

// String is what the terminal is sent.
func (b Block) String() string { return b.text }

// Height counts rows.
func (b Block) Height() int { return b.height }

// Paint paints each line in exactly width columns.
func (t *Theme) Paint(lines []Line, width int) Block { return t.paint(lines, width, len(lines)) }

// paint leaves out the lines beyond height, and adds empty ones up to it.
func (t *Theme) paint(lines []Line, width, height int) Block {
	if height <= 0 {
		return Block{}
	}
	var out strings.Builder
	out.Grow(2 * max(width, 0) * height)
	for y := range height {
		if y > 0 {
			out.WriteByte('\n')
		}
		var line Line
		if y < len(lines) {
			line = lines[y]
		}
		t.write(&out, line, width)
	}
	return Block{text: out.String(), height: height}
}

// Resize cuts a block, which is width columns wide, or adds empty rows to it, to make it height rows.
func (b Block) Resize(width, height int) Block {
	switch {
	case b.height == height:
		return b
	case height <= 0:
		return Block{}
	}
	text := lipgloss.Place(width, height, lipgloss.Left, lipgloss.Top, b.text)
	return Block{text: lipgloss.NewStyle().MaxHeight(height).Render(text), height: height}
}

// Stack puts blocks of one width below each other. They need no aligning, which
// saves measuring every row again.
func Stack(blocks ...Block) Block {
	var texts []string
	height := 0
	for _, b := range blocks {
		if b.height > 0 {
			texts = append(texts, b.text)
			height += b.height
		}
	}
	return Block{text: strings.Join(texts, "\n"), height: height}
}

// Beside puts blocks next to each other, from left to right.
func Beside(blocks ...Block) Block {
	var texts []string
	height := 0
	for _, b := range blocks {
		texts = append(texts, b.text)
		height = max(height, b.height)
	}
	return Block{text: lipgloss.JoinHorizontal(lipgloss.Top, texts...), height: height}
}
