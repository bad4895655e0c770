package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // what page events hold
	_ "image/png"  // what a reply may hold

	_ "golang.org/x/image/webp" // what a reply may hold
)

// maxPixels keeps a forged recording from exhausting memory.
const maxPixels = 64 << 20

func (r *Renderer) decode(data []byte) (image.Image, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.decoded != nil && bytes.Equal(data, r.data) {
		return r.decoded, nil
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("not a picture: %w", err)
	}
	pixels := config.Width * config.Height
	if pixels <= 0 || pixels > maxPixels {
		return nil, fmt.Errorf("cannot draw a picture of %d by %d pixels", config.Width, config.Height)
	}
	src, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("damaged picture: %w", err)
	}
	r.data = data
	r.decoded = src
	return src, nil
}

func toRGBA(src image.Image) *image.RGBA {
	dst := image.NewRGBA(src.Bounds())
	draw.Draw(dst, dst.Rect, src, dst.Rect.Min, draw.Src)
	return dst
}

// shrink averages the pixels under each new one, which keeps thin text visible.
func shrink(src image.Image, width, height int) *image.RGBA {
	average := averager(src)
	dst := image.NewRGBA(image.Rect(0, 0, width, height))
	w := src.Bounds().Dx()
	h := src.Bounds().Dy()
	for y := range height {
		for x := range width {
			x0 := x * w / width
			y0 := y * h / height
			dst.SetRGBA(x, y, average(image.Rect(x0, y0, max((x+1)*w/width, x0+1), max((y+1)*h/height, y0+1))))
		}
	}
	return dst
}

// averager gives the mean colour of parts of src. A JPEG is averaged in its own
// planes, since converting it whole would cost more than decoding it.
func averager(src image.Image) func(image.Rectangle) color.RGBA {
	if planes, ok := src.(*image.YCbCr); ok {
		return func(box image.Rectangle) color.RGBA {
			right := box.Max.X - 1
			bottom := box.Max.Y - 1
			chroma := func(plane []byte) uint8 {
				return mean(plane, planes.COffset(box.Min.X, box.Min.Y), planes.COffset(right, bottom), planes.CStride, 1)
			}
			luma := mean(planes.Y, planes.YOffset(box.Min.X, box.Min.Y), planes.YOffset(right, bottom), planes.YStride, 1)
			r, g, b := color.YCbCrToRGB(luma, chroma(planes.Cb), chroma(planes.Cr))
			return color.RGBA{R: r, G: g, B: b, A: 255}
		}
	}
	rgba := toRGBA(src)
	return func(box image.Rectangle) color.RGBA {
		first := rgba.PixOffset(box.Min.X, box.Min.Y)
		last := rgba.PixOffset(box.Max.X-1, box.Max.Y-1)
		channel := func(i int) uint8 { return mean(rgba.Pix, first+i, last+i, rgba.Stride, 4) }
		return color.RGBA{R: channel(0), G: channel(1), B: channel(2), A: 255}
	}
}

// mean averages the samples, step apart, of the box whose corners are at first and last.
func mean(plane []byte, first, last, stride, step int) uint8 {
	span := (last - first) % stride
	var sum, n int
	for start := first; start <= last; start += stride {
		row := plane[start : start+span+1]
		for i := 0; i < len(row); i += step {
			sum += int(row[i])
		}
		n += span/step + 1
	}
	return uint8(sum / n)
}
