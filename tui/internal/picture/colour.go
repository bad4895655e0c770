package picture

import (
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// leastContrast is how much brighter or darker, out of 255, text must be than its background.
const leastContrast = 60

func brightness(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }

// nearest is the colour that a terminal with colours has for c.
func nearest(c color.RGBA, profile colorprofile.Profile) color.Color {
	if profile == colorprofile.TrueColor {
		return c
	}
	// A small palette would turn near-greys into tints.
	low := min(c.R, c.G, c.B)
	high := max(c.R, c.G, c.B)
	isGrey := high-low < 48
	grey := low + (high-low)/2
	switch {
	case profile == colorprofile.ANSI256 && isGrey:
		return ansi.Convert256(color.RGBA{R: grey, G: grey, B: grey, A: 255})
	case profile == colorprofile.ANSI256:
		return ansi.Convert256(c)
	case isGrey:
		return basicGrey(grey)
	}
	// The first colours have a bit each for red, green and blue.
	var basic ansi.BasicColor
	for bit, channel := range []uint8{c.R, c.G, c.B} {
		if channel > grey {
			basic |= 1 << bit
		}
	}
	return basic
}

func basicGrey(grey uint8) ansi.BasicColor {
	switch {
	case grey < 90:
		return ansi.Black
	case grey < 170:
		return ansi.BrightBlack
	case grey < 238:
		return ansi.White
	}
	return ansi.BrightWhite
}

// textLook keeps a text's colour unless it could not be read on its background.
func textLook(fore, back color.RGBA, profile colorprofile.Profile) draw.Look {
	if profile < colorprofile.ANSI {
		return draw.Look{}
	}
	look := draw.Look{Fore: nearest(fore, profile), Back: nearest(back, profile)}
	if abs(brightness(look.Fore)-brightness(look.Back)) >= leastContrast {
		return look
	}
	look.Fore = nearest(color.RGBA{A: 255}, profile)
	if brightness(look.Back) < 128 {
		look.Fore = nearest(color.RGBA{R: 255, G: 255, B: 255, A: 255}, profile)
	}
	return look
}

// parseColour reads #rrggbb. Anything else is black.
func parseColour(hex string) color.RGBA {
	n, _ := strconv.ParseUint(strings.TrimPrefix(hex, "#"), 16, 24)
	return color.RGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 255}
}

func isAlike(a, b color.RGBA, tolerance int) bool {
	return max(abs(int(a.R)-int(b.R)), abs(int(a.G)-int(b.G)), abs(int(a.B)-int(b.B))) <= tolerance
}

// sampler reads the colours of a viewport's picture, by CSS pixels.
type sampler struct {
	src  image.Image
	page image.Point
}

func (s sampler) at(x, y int) color.RGBA {
	size := s.src.Bounds().Size()
	x = max(min(x*size.X/s.page.X, size.X-1), 0)
	y = max(min(y*size.Y/s.page.Y, size.Y-1), 0)
	if planes, isJPEG := s.src.(*image.YCbCr); isJPEG {
		c := planes.YCbCrAt(x, y)
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return color.RGBA{R: r, G: g, B: b, A: 255}
	}
	return color.RGBAModel.Convert(s.src.At(x, y)).(color.RGBA)
}

// samples adds the colours at a grid of n by n points of an area to a list.
func (s sampler) samples(list []color.RGBA, area image.Rectangle, n int) []color.RGBA {
	for row := range n {
		for column := range n {
			list = append(list, s.at(area.Min.X+(2*column+1)*area.Dx()/(2*n), area.Min.Y+(2*row+1)*area.Dy()/(2*n)))
		}
	}
	return list
}

// commonest is the colour that most samples are close to. Unlike the mean, it
// makes the page's own glyphs vanish and keeps edges sharp.
func commonest(samples []color.RGBA) color.RGBA {
	// JPEG leaves this much noise around text.
	const tolerance = 14
	var best color.RGBA
	most := 0
	for _, candidate := range samples {
		n := 0
		for _, other := range samples {
			if isAlike(candidate, other, tolerance) {
				n++
			}
		}
		if n > most {
			best = candidate
			most = n
		}
		if most > len(samples)/2 {
			break
		}
	}
	return meanOf(slices.DeleteFunc(samples, func(c color.RGBA) bool { return !isAlike(c, best, tolerance) }))
}

func meanOf(samples []color.RGBA) color.RGBA {
	var r, g, b int
	for _, c := range samples {
		r += int(c.R)
		g += int(c.G)
		b += int(c.B)
	}
	n := len(samples)
	return color.RGBA{R: uint8(r / n), G: uint8(g / n), B: uint8(b / n), A: 255}
}

// swatches gives colours that differ only by noise one value. That keeps flat
// areas flat, and a frame small enough for a slow connection.
type swatches []color.RGBA

func (s *swatches) match(c color.RGBA) color.RGBA {
	const most = 64
	for _, tolerance := range []int{3, 7} {
		for _, known := range *s {
			if isAlike(known, c, tolerance) {
				return known
			}
		}
	}
	if len(*s) < most {
		*s = append(*s, c)
	}
	return c
}
