// Package picture draws a page in a terminal. Anywhere, that is its real text over
// coloured half blocks, or an overview in half blocks alone; a terminal with kitty,
// iTerm2 or sixel graphics can have the picture itself.
package picture

import (
	"image"
	"sync"

	"github.com/charmbracelet/colorprofile"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Spec says how to draw a page. It is comparable, so that it can be a cache key.
type Spec struct {
	// Cols and Rows are the room there is.
	Cols, Rows int
	// Whole asks for the whole picture without text, which is all that a page without a layout has.
	Whole bool
	// Around is what to show of a page that is too large to be read whole. Without
	// it, that is where the text begins.
	Around image.Rectangle
	// Mark is outlined. Like Around it is in the CSS pixels of a viewport PageWidth wide.
	Mark      image.Rectangle
	PageWidth int

	Profile colorprofile.Profile
	// Reorders is true of a terminal that turns right-to-left text round by itself.
	Reorders bool
	Graphics Graphics
}

// Picture is a page ready to print.
type Picture struct {
	Cols int
	// Lines are the cells, which also lie beneath any graphics.
	Lines []draw.Line
	// Sequence draws the graphics at the cursor, if the terminal has any.
	Sequence string
	// Page is the viewport and Window the part of it that is shown, in CSS pixels.
	Page, Window image.Rectangle

	// points say where the characters are on the page, as text may not fit its own place.
	points map[image.Point]image.Point
}

// PointAt is the point of the page that a cell of the picture stands for.
func (p *Picture) PointAt(cell image.Point) image.Point {
	point, isText := p.points[cell]
	if isText {
		return point
	}
	x := (2*cell.X + 1) * p.Window.Dx() / (2 * p.Cols)
	y := (2*cell.Y + 1) * p.Window.Dy() / (2 * len(p.Lines))
	return p.Window.Min.Add(image.Pt(x, y))
}

// Rect is a box in whole pixels.
func Rect(b recordings.Box) image.Rectangle {
	// A forged recording must not overflow the arithmetic.
	whole := func(n float64) int { return int(max(min(n, 1<<20), -1<<20)) }
	return image.Rect(whole(b.X), whole(b.Y), whole(b.X+b.Width), whole(b.Y+b.Height))
}

// Middle is the middle of a rectangle.
func Middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// Renderer draws pages. It keeps the last picture decoded, since panning and
// pointing draw the same one again.
type Renderer struct {
	mu      sync.Mutex
	data    []byte
	decoded image.Image
}

// Render draws a page from its picture and its layout, which may be zero.
func (r *Renderer) Render(data []byte, layout recordings.Layout, spec Spec) (*Picture, error) {
	src, err := r.decode(data)
	if err != nil {
		return nil, err
	}
	if spec.Whole || !isPlausible(layout) {
		return whole(src, spec)
	}
	return readable(src, layout, spec), nil
}

func isPlausible(layout recordings.Layout) bool {
	const largest = 1 << 14
	return min(layout.Width, layout.Height) > 0 && max(layout.Width, layout.Height) <= largest
}

// whole draws an image as large as fits.
func whole(src image.Image, spec Spec) (*Picture, error) {
	size := src.Bounds().Size()
	// A cell is about twice as high as it is wide.
	cols := max(min(spec.Cols, 2*spec.Rows*size.X/size.Y), 1)
	rows := max(min(spec.Rows, (cols*size.Y/size.X+1)/2), 1)
	page := image.Rect(0, 0, spec.PageWidth, spec.PageWidth*size.Y/size.X)
	p := &Picture{Cols: cols, Page: page, Window: page}

	small := shrink(src, cols, 2*rows)
	if spec.Profile < colorprofile.ANSI {
		p.Lines = linesOf(shades(small, spec.markIn(small)))
	} else {
		p.Lines = linesOf(halfBlocks(small, spec.markIn(small), spec.Profile))
	}
	if spec.Graphics.Protocol == Blocks {
		return p, nil
	}
	full := toRGBA(src)
	outline(full, spec.markIn(full), max(size.X/300, 2))
	var err error
	p.Sequence, err = spec.Graphics.encode(full, cols, rows)
	return p, err
}

// markIn is where Mark lies in an image of the whole viewport.
func (s Spec) markIn(img *image.RGBA) image.Rectangle {
	if s.PageWidth <= 0 || s.Mark.Empty() {
		return image.Rectangle{}
	}
	scale := func(p image.Point) image.Point { return p.Mul(img.Rect.Dx()).Div(s.PageWidth) }
	return image.Rectangle{Min: scale(s.Mark.Min), Max: scale(s.Mark.Max).Add(image.Pt(1, 1))}.Intersect(img.Rect)
}

func linesOf(cells [][]draw.Cell) []draw.Line {
	var lines []draw.Line
	for _, row := range cells {
		lines = append(lines, draw.Line{draw.Cells(row)})
	}
	return lines
}
