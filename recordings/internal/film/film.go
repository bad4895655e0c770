// Package film makes a GIF of pictures with captions.
package film

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"strings"
	"time"
	"unicode"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// The measures, in pixels. The width is that of a comment in a pull request.
const (
	width         = 880
	tallestPage   = 660
	captionHeight = 56
	margin        = 12
	fontSize      = 16
	outlineWidth  = 3
)

var (
	backdrop     = color.RGBA{R: 0x14, G: 0x16, B: 0x1c, A: 0xff}
	titleColour  = color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	noteColour   = color.RGBA{R: 0xb4, G: 0xbb, B: 0xcc, A: 0xff}
	alarmColour  = color.RGBA{R: 0xff, G: 0x7a, B: 0x85, A: 0xff}
	markerColour = color.RGBA{R: 0xe6, G: 0x00, B: 0x7e, A: 0xff}
)

// Frame is a picture over two lines of text.
type Frame struct {
	// Page may be nil. Outlines are in its pixels.
	Page     image.Image
	Outlines []image.Rectangle

	Title, Note string
	// Alarming puts the note in red.
	Alarming bool
	Stays    time.Duration
}

// Film is the frames so far.
type Film struct {
	// LacksGlyphs is true once a caption has had a character that the font has not.
	LacksGlyphs bool

	face font.Face
	// stage is where pages go.
	stage image.Rectangle
	// shown is what a viewer has by now. It is nil before the first frame.
	shown *image.RGBA
	gif   gif.GIF
}

// New makes a film in the shape of a page. With a size of zero it has only captions.
func New(page image.Point) (*Film, error) {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	height := 0
	if page.X > 0 && page.Y > 0 {
		height = int(min(float64(width)*float64(page.Y)/float64(page.X), tallestPage))
	}
	return &Film{face: face, stage: image.Rect(0, 0, width, height)}, nil
}

// Add draws a frame.
func (f *Film) Add(frame Frame) {
	canvas := image.NewRGBA(image.Rect(0, 0, width, f.stage.Dy()+captionHeight))
	fill(canvas, canvas.Bounds(), backdrop)
	if frame.Page != nil {
		f.drawPage(canvas, frame)
	}
	ink := noteColour
	if frame.Alarming {
		ink = alarmColour
	}
	f.write(canvas, frame.Title, titleColour, f.stage.Dy()+23)
	f.write(canvas, frame.Note, ink, f.stage.Dy()+45)

	f.gif.Image = append(f.gif.Image, difference(f.shown, canvas))
	f.gif.Delay = append(f.gif.Delay, hundredths(frame.Stays))
	f.gif.Disposal = append(f.gif.Disposal, gif.DisposalNone)
	f.shown = canvas
}

// Hold makes the last frame stay for at least this long.
func (f *Film) Hold(d time.Duration) {
	last := len(f.gif.Delay) - 1
	f.gif.Delay[last] = max(f.gif.Delay[last], hundredths(d))
}

// Encode writes the GIF, which loops.
func (f *Film) Encode(w io.Writer) error { return gif.EncodeAll(w, &f.gif) }

func hundredths(d time.Duration) int { return int(d / (10 * time.Millisecond)) }

// drawPage fits the page into the middle of the stage.
func (f *Film) drawPage(canvas *image.RGBA, frame Frame) {
	from := frame.Page.Bounds()
	scale := min(float64(f.stage.Dx())/float64(from.Dx()), float64(f.stage.Dy())/float64(from.Dy()))
	scaled := func(p image.Point) image.Point {
		return image.Pt(int(float64(p.X)*scale+0.5), int(float64(p.Y)*scale+0.5))
	}
	corner := f.stage.Size().Sub(scaled(from.Size())).Div(2)
	place := func(r image.Rectangle) image.Rectangle {
		return image.Rectangle{Min: scaled(r.Min), Max: scaled(r.Max)}.Add(corner)
	}
	draw.BiLinear.Scale(canvas, place(from), frame.Page, from, draw.Src, nil)
	for _, element := range frame.Outlines {
		outer := place(element).Inset(-outlineWidth - 1).Intersect(f.stage)
		inner := outer.Inset(outlineWidth)
		fill(canvas, image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), markerColour)
		fill(canvas, image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y), markerColour)
		fill(canvas, image.Rect(outer.Min.X, outer.Min.Y, inner.Min.X, outer.Max.Y), markerColour)
		fill(canvas, image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y), markerColour)
	}
}

func fill(canvas *image.RGBA, r image.Rectangle, c color.Color) {
	draw.Draw(canvas, r, image.NewUniform(c), image.Point{}, draw.Src)
}

// write draws as much of a text as fits on one line.
func (f *Film) write(canvas *image.RGBA, text string, ink color.Color, baseline int) {
	pen := font.Drawer{Dst: canvas, Src: image.NewUniform(ink), Face: f.face, Dot: fixed.P(margin, baseline)}
	for _, char := range strings.Join(strings.Fields(text), " ") {
		if !unicode.IsGraphic(char) {
			continue
		}
		if pen.Dot.X.Ceil() > width-margin-2*fontSize {
			pen.DrawString("…")
			return
		}
		_, known := f.face.GlyphAdvance(char)
		f.LacksGlyphs = f.LacksGlyphs || !known
		pen.DrawString(string(char))
	}
}
