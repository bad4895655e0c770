package picture

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"math"

	"golang.org/x/image/draw"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Cut returns a part of a JPEG of the viewport, no larger than within. The viewport's
// width and the part are in CSS pixels, and so is the result if it fits.
func Cut(data []byte, viewWidth float64, part recordings.Box, within image.Point) ([]byte, error) {
	whole, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	density := float64(whole.Bounds().Dx()) / viewWidth
	from := scaled(part, density).Intersect(whole.Bounds())
	shrink := min(1, float64(within.X)/part.Width, float64(within.Y)/part.Height)
	cut := image.NewRGBA(scaled(recordings.Box{Width: part.Width, Height: part.Height}, shrink))
	if from.Empty() || cut.Rect.Empty() {
		return nil, errors.New("the part is outside the picture")
	}
	draw.BiLinear.Scale(cut, cut.Rect, whole, from, draw.Src, nil)
	var out bytes.Buffer
	err = jpeg.Encode(&out, cut, &jpeg.Options{Quality: stackQuality})
	return out.Bytes(), err
}

func scaled(b recordings.Box, by float64) image.Rectangle {
	pixel := func(v float64) int { return int(math.Round(v * by)) }
	return image.Rect(pixel(b.X), pixel(b.Y), pixel(b.X+b.Width), pixel(b.Y+b.Height))
}
