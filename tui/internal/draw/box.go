package draw

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Box is a frame with text set into its top and bottom edges.
type Box struct {
	Ink Ink
	// Title and Note are at the left and right of the top edge.
	Title, Note Line
	// Keys and Foot are at the left and right of the bottom edge.
	Keys, Foot Line
	// Padding is the room between the left side and the rows.
	Padding int
	// Top and Len place a scroll thumb when Len rows do not fit.
	Top, Len int
}

// Frame paints rows in a box of exactly width by height cells. A row has
// width-2 columns, less the padding.
func (t *Theme) Frame(box Box, rows []Line, width, height int) Block {
	if width < 6 || height < 2 {
		return t.paint(nil, width, height)
	}
	// A Lip Gloss border cannot hold text, so the two edges that do are lines.
	border := lipgloss.RoundedBorder()
	top := edge{start: border.TopLeft, rule: border.Top, end: border.TopRight, left: box.Title, right: box.Note}
	bottom := edge{start: border.BottomLeft, rule: border.Bottom, end: border.BottomRight, left: box.Keys, right: box.Foot}
	return Stack(
		t.Paint([]Line{top.line(box.Ink, width)}, width),
		t.withSides(box, border, t.paint(rows, width-2-box.Padding, height-2)),
		t.Paint([]Line{bottom.line(box.Ink, width)}, width),
	)
}

func (t *Theme) withSides(box Box, border lipgloss.Border, inside Block) Block {
	if inside.height == 0 {
		return inside
	}
	// Lip Gloss takes the characters of a side in turn, one for each row.
	border.Right = box.scrollbar(border.Right, inside.height)
	style := lipgloss.NewStyle().Border(border, false, true).PaddingLeft(box.Padding)
	colour := t.palette.inks[box.Ink.meaning()]
	if colour != nil {
		inside.text = style.BorderForeground(colour).Render(inside.text)
		return inside
	}
	// A border can only have a colour. Without one, the ink's attributes are
	// turned on around the sides and off between them.
	around := t.escapesOf(box.Ink)
	text := style.Render(surround(inside.text, around.after, around.before))
	inside.text = surround(text, around.before, around.after)
	return inside
}

// surround puts before and after around every row of text.
func surround(text, before, after string) string {
	return before + strings.ReplaceAll(text, "\n", after+"\n"+before) + after
}

// scrollbar is the right side from top to bottom, with a thumb if the rows do not all fit.
func (b Box) scrollbar(side string, height int) string {
	if b.Len <= height || height < 2 {
		return side
	}
	size := max(height*height/b.Len, 1)
	hidden := b.Len - height
	above := min((b.Top*(height-size)+hidden-1)/hidden, height-size)
	thumb := lipgloss.ThickBorder().Right
	return strings.Repeat(side, above) + strings.Repeat(thumb, size) + strings.Repeat(side, height-above-size)
}

// edge is the top or the bottom of a box.
type edge struct {
	start, rule, end string
	left, right      Line
}

func (e edge) line(ink Ink, width int) Line {
	left := label(e.left, width-2)
	var right Line
	room := width - 3 - left.Width()
	if room >= min(e.right.Width()+2, 16) {
		right = label(e.right, room)
	}
	line := append(Line{ink.Rule(e.start, 1)}, left...)
	line = append(line, ink.Rule(e.rule, width-2-left.Width()-right.Width()))
	line = append(line, right...)
	return append(line, ink.Rule(e.end, 1))
}

// label is text with a space on each side, in at most room columns.
func label(text Line, room int) Line {
	if text.Width() == 0 || room < 3 {
		return nil
	}
	return Line{Gap(1)}.Add(text.Clip(room - 2)...).Add(Gap(1))
}
