package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
)

const (
	stackGap     = 8
	stackHeight  = 2000
	stackQuality = 80
)

// Stack puts JPEGs one under another, as many as fit, and skips those that are
// empty or broken. It returns nil if none is left.
func Stack(pictures [][]byte) []byte {
	var parts []image.Image
	var size image.Point
	for _, data := range pictures {
		part, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil || len(parts) > 0 && size.Y+part.Bounds().Dy() > stackHeight {
			continue
		}
		if len(pictures) == 1 {
			return data
		}
		parts = append(parts, part)
		size.X = max(size.X, part.Bounds().Dx())
		size.Y += part.Bounds().Dy() + stackGap
	}
	if len(parts) == 0 {
		return nil
	}
	sheet := image.NewRGBA(image.Rect(0, 0, size.X, size.Y-stackGap))
	draw.Draw(sheet, sheet.Bounds(), image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	var at image.Point
	for _, part := range parts {
		draw.Draw(sheet, part.Bounds().Add(at), part, image.Point{}, draw.Src)
		at.Y += part.Bounds().Dy() + stackGap
	}
	var out bytes.Buffer
	_ = jpeg.Encode(&out, sheet, &jpeg.Options{Quality: stackQuality}) // to memory
	return out.Bytes()
}
