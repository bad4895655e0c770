// Package picture draws a screenshot in a terminal: in half blocks anywhere, and
// in kitty, iTerm2 or sixel graphics where the terminal has them.
package picture

import (
	"image"
	"image/color"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Spec says how to draw a picture. It is comparable, so that it can be a cache key.
type Spec struct {
	// Cols and Rows are the room there is.
	Cols, Rows int
	// Mark is outlined. It is in the CSS pixels of a viewport PageWidth wide.
	Mark      recordings.Box
	PageWidth int
	// Colour is false to draw in shades.
	Colour bool
	// Coarse is true where there are 256 colours or fewer.
	Coarse   bool
	Graphics Graphics
}

// Picture is a screenshot ready to print.
type Picture struct {
	Cols int
	// Lines are the cells, which also lie beneath any graphics.
	Lines []draw.Line
	// Sequence draws the graphics at the cursor, if the terminal has any.
	Sequence string
}

// Renderer draws pictures. It keeps the last one decoded, since the calls of a
// fast run each mark their element in the same picture.
type Renderer struct {
	mu      sync.Mutex
	data    []byte
	decoded image.Image
}

// Render draws an image as large as fits.
func (r *Renderer) Render(data []byte, spec Spec) (*Picture, error) {
	src, err := r.decode(data)
	if err != nil {
		return nil, err
	}
	size := src.Bounds().Size()
	// A cell is about twice as high as it is wide.
	cols := max(min(spec.Cols, 2*spec.Rows*size.X/size.Y), 1)
	rows := max(min(spec.Rows, (cols*size.Y/size.X+1)/2), 1)
	small := shrink(src, cols, 2*rows)
	p := &Picture{Cols: cols}
	if spec.Colour {
		if spec.Coarse {
			neutralise(small)
		}
		outline(small, spec.mark(small), 1)
		p.Lines = halfBlocks(small)
	} else {
		p.Lines = shades(small, spec.mark(small))
	}
	if spec.Graphics.Protocol != Blocks {
		full := toRGBA(src)
		outline(full, spec.mark(full), max(size.X/300, 2))
		p.Sequence, err = spec.Graphics.encode(full, cols, rows)
	}
	return p, err
}

// mark is where Mark lies in img.
func (s Spec) mark(img *image.RGBA) image.Rectangle {
	if s.PageWidth <= 0 || s.Mark.Width <= 0 {
		return image.Rectangle{}
	}
	k, b := float64(img.Rect.Dx())/float64(s.PageWidth), s.Mark
	return image.Rect(int(b.X*k), int(b.Y*k), int((b.X+b.Width)*k)+1, int((b.Y+b.Height)*k)+1).Intersect(img.Rect)
}

// neutralise makes near-greys grey, which a small palette would turn into tints.
func neutralise(img *image.RGBA) {
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		if low, high := min(p[0], p[1], p[2]), max(p[0], p[1], p[2]); high-low < 48 {
			grey := low + (high-low)/2
			p[0], p[1], p[2] = grey, grey, grey
		}
	}
}

func outline(img *image.RGBA, inner image.Rectangle, thickness int) {
	if inner.Empty() {
		return
	}
	outer := inner.Inset(-thickness).Intersect(img.Rect)
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			if !image.Pt(x, y).In(inner) {
				img.SetRGBA(x, y, color.RGBA{R: 255, G: 45, B: 155, A: 255})
			}
		}
	}
}

func halfBlocks(img *image.RGBA) []draw.Line {
	var lines []draw.Line
	for y := 0; y < img.Rect.Dy(); y += 2 {
		var top, bottom []color.RGBA
		for x := range img.Rect.Dx() {
			top = append(top, img.RGBAAt(x, y))
			bottom = append(bottom, img.RGBAAt(x, y+1))
		}
		lines = append(lines, draw.Line{draw.HalfBlocks(top, bottom)})
	}
	return lines
}

// shades draws how far each cell is from the page's background, so that a page
// reads as ink on the terminal's own paper, and the mark as a block of #.
func shades(img *image.RGBA, mark image.Rectangle) []draw.Line {
	grey := func(x, y int) int { return int(color.GrayModel.Convert(img.RGBAAt(x, y)).(color.Gray).Y) }
	var counts [256]int
	paper := 0
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			g := grey(x, y)
			if counts[g]++; counts[g] > counts[paper] {
				paper = g
			}
		}
	}
	var lines []draw.Line
	for y := 0; y < img.Rect.Dy(); y += 2 {
		var b strings.Builder
		for x := range img.Rect.Dx() {
			d := (grey(x, y)+grey(x, y+1))/2 - paper
			switch d = max(d, -d); {
			case image.Rect(x, y, x+1, y+2).Overlaps(mark):
				b.WriteRune('#')
			case d < 12:
				b.WriteRune(' ')
			default:
				b.WriteRune([]rune("░▒▓█")[min(d/48, 3)])
			}
		}
		lines = append(lines, draw.Line{draw.Text.Span(b.String())})
	}
	return lines
}
