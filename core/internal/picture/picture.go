// Package picture draws refs on screenshots and makes them fit a reply.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
	_ "golang.org/x/image/webp" // for Size
)

// Mark is a labelled rectangle, in the picture's pixels.
type Mark struct {
	Label string
	Box   image.Rectangle
}

// Draw returns a picture with marks on it, as a JPEG or else a PNG.
func Draw(data []byte, marks []Mark, format string, quality int) ([]byte, error) {
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Rect, source, image.Point{}, draw.Src)
	ink := image.NewUniform(color.RGBA{R: 0xd0, G: 0x10, B: 0x60, A: 0xff})
	fill := func(r image.Rectangle) { draw.Draw(canvas, r, ink, image.Point{}, draw.Src) }
	for _, m := range marks {
		b := m.Box
		fill(image.Rect(b.Min.X, b.Min.Y, b.Max.X, b.Min.Y+1))
		fill(image.Rect(b.Min.X, b.Max.Y-1, b.Max.X, b.Max.Y))
		fill(image.Rect(b.Min.X, b.Min.Y, b.Min.X+1, b.Max.Y))
		fill(image.Rect(b.Max.X-1, b.Min.Y, b.Max.X, b.Max.Y))
	}
	// Labels come second, so that no outline runs through one.
	face := basicfont.Face7x13
	taken := make([]image.Rectangle, len(marks))
	for i, m := range marks {
		taken[i] = m.Box
	}
	for _, m := range marks {
		label := place(image.Pt(face.Advance*len(m.Label)+2, face.Height-2), m.Box, canvas.Rect, taken)
		taken = append(taken, label)
		at := label.Min
		fill(label)
		pen := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(at.X+1, at.Y+face.Ascent-1)}
		pen.DrawString(m.Label)
	}
	var out bytes.Buffer
	if format == "jpeg" {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality})
	} else {
		err = png.Encode(&out, canvas)
	}
	return out.Bytes(), err
}

// place finds a label room beside its box, where it cannot pass for a
// neighbour's, and failing that in the box's own corner.
func place(size image.Point, box, within image.Rectangle, taken []image.Rectangle) image.Rectangle {
	label := image.Rectangle{Max: size}
	right := image.Pt(box.Max.X, box.Min.Y)
	above := image.Pt(box.Min.X, box.Min.Y-size.Y)
	left := image.Pt(box.Min.X-size.X, box.Min.Y)
	for _, at := range []image.Point{right, above, left} {
		spot := label.Add(at)
		if spot.In(within) && !slices.ContainsFunc(taken, spot.Overlaps) {
			return spot
		}
	}
	return label.Add(image.Pt(max(0, box.Min.X), max(0, box.Min.Y)))
}

// Size reads a picture's width and height.
func Size(data []byte) (width, height int, err error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	return config.Width, config.Height, err
}

// Fit takes pictures until one is under limit bytes. It lowers the quality of a
// lossy one first, since small text survives that better than shrinking.
func Fit(limit int, scale float64, lossy bool, take func(scale float64, quality int) ([]byte, error)) ([]byte, error) {
	const good = 75
	const poor = 40
	for quality := good; ; {
		data, err := take(scale, quality)
		if err != nil || len(data) < limit {
			return data, err
		}
		excess := float64(len(data)) / float64(limit)
		if lossy && quality == good {
			quality = poor
			excess *= 0.6 // about what that saves
		}
		if excess > 1 {
			scale *= 0.93 / math.Sqrt(excess)
		}
	}
}
