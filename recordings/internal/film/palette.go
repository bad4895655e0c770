package film

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

const (
	// noise is how far a channel may differ for a pixel to count as unchanged. Any
	// more, and a pale panel shows through the white page that follows it.
	noise = 1
	// paletteSize is enough for a page, and a smaller palette makes a smaller file.
	paletteSize = 128
)

// difference is the part of next that differs from shown, which may be nil, with the
// rest transparent. The pixels that it leaves alone are copied back into next.
func difference(shown, next *image.RGBA) *image.Paletted {
	changed := func(x, y int) bool { return shown == nil || !alike(shown.RGBAAt(x, y), next.RGBAAt(x, y)) }
	var bounds image.Rectangle
	shades := map[shade]*tally{}
	for y := range next.Rect.Dy() {
		for x := range next.Rect.Dx() {
			if !changed(x, y) {
				next.SetRGBA(x, y, shown.RGBAAt(x, y))
				continue
			}
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			c := next.RGBAAt(x, y)
			if shades[shadeOf(c)] == nil {
				shades[shadeOf(c)] = &tally{}
			}
			shades[shadeOf(c)].add(c)
		}
	}
	if bounds.Empty() {
		bounds = image.Rect(0, 0, 1, 1) // a frame must have a pixel
	}
	frame := image.NewPaletted(bounds, choosePalette(shades))
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if changed(x, y) {
				frame.SetColorIndex(x, y, shades[shadeOf(next.RGBAAt(x, y))].index)
			}
		}
	}
	return frame
}

func alike(a, b color.RGBA) bool {
	apart := func(x, y uint8) uint8 { return max(x, y) - min(x, y) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B)) <= noise
}

// shade is a colour with six bits a channel.
type shade uint32

func shadeOf(c color.RGBA) shade { return shade(c.R>>2)<<12 | shade(c.G>>2)<<6 | shade(c.B>>2) }

// tally adds up the pixels of one shade.
type tally struct {
	pixels, r, g, b int
	// index is the nearest colour of the palette, and distance the square of how far that is.
	index    uint8
	distance int
}

func (t *tally) add(c color.RGBA) {
	t.pixels++
	t.r += int(c.R)
	t.g += int(c.G)
	t.b += int(c.B)
}

func (t *tally) mean() color.RGBA {
	return color.RGBA{R: uint8(t.r / t.pixels), G: uint8(t.g / t.pixels), B: uint8(t.b / t.pixels), A: 0xff}
}

// choosePalette gives each shade its index. After the transparent colour, it keeps taking
// the shade that the colours so far serve worst. A page's flat colours so stay exact,
// and there is no dithering, which would blur text and swell the file.
func choosePalette(shades map[shade]*tally) color.Palette {
	const farthest = 3 * 256 * 256
	var tallies []*tally
	for _, key := range slices.Sorted(maps.Keys(shades)) {
		shades[key].distance = farthest
		tallies = append(tallies, shades[key])
	}
	palette := color.Palette{color.RGBA{}}
	for range min(len(tallies), paletteSize-1) {
		worst := slices.MaxFunc(tallies, func(a, b *tally) int { return cmp.Compare(a.pixels*a.distance, b.pixels*b.distance) })
		added := worst.mean()
		for _, t := range tallies {
			distance := squaredDistance(t.mean(), added)
			if distance < t.distance {
				t.distance = distance
				t.index = uint8(len(palette))
			}
		}
		palette = append(palette, added)
	}
	return palette
}

func squaredDistance(a, b color.RGBA) int {
	square := func(x, y uint8) int { return (int(x) - int(y)) * (int(x) - int(y)) }
	return square(a.R, b.R) + square(a.G, b.G) + square(a.B, b.B)
}
