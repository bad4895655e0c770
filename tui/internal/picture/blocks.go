package picture

import (
	"image"
	"image/color"

	"github.com/charmbracelet/colorprofile"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

var markColour = color.RGBA{R: 255, G: 45, B: 155, A: 255}

func outline(img *image.RGBA, inner image.Rectangle, thickness int) {
	if inner.Empty() {
		return
	}
	outer := inner.Inset(-thickness).Intersect(img.Rect)
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			if !image.Pt(x, y).In(inner) {
				img.SetRGBA(x, y, markColour)
			}
		}
	}
}

// halfBlocks has a cell for every two pixels, one above the other. It outlines mark in the image.
func halfBlocks(img *image.RGBA, mark image.Rectangle, profile colorprofile.Profile) [][]draw.Cell {
	outline(img, mark, 1)
	var rows [][]draw.Cell
	for y := 0; y < img.Rect.Dy(); y += 2 {
		row := make([]draw.Cell, img.Rect.Dx())
		for x := range row {
			look := draw.Look{Fore: nearest(img.RGBAAt(x, y), profile), Back: nearest(img.RGBAAt(x, y+1), profile)}
			row[x] = draw.Cell{Text: "▀", Look: look}
		}
		rows = append(rows, row)
	}
	return rows
}

// shades draws how far each cell is from the page's background, so that a page
// reads as ink on the terminal's own paper, and the mark as a block of #.
func shades(img *image.RGBA, mark image.Rectangle) [][]draw.Cell {
	paper := commonestBrightness(img)
	var rows [][]draw.Cell
	for y := 0; y < img.Rect.Dy(); y += 2 {
		row := make([]draw.Cell, img.Rect.Dx())
		for x := range row {
			distance := abs((brightness(img.RGBAAt(x, y))+brightness(img.RGBAAt(x, y+1)))/2 - paper)
			switch {
			case image.Rect(x, y, x+1, y+2).Overlaps(mark):
				row[x].Text = "#"
			case distance < 12:
				row[x].Text = " "
			default:
				row[x].Text = [...]string{"░", "▒", "▓", "█"}[min(distance/48, 3)]
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func commonestBrightness(img *image.RGBA) int {
	var counts [256]int
	commonest := 0
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			b := brightness(img.RGBAAt(x, y))
			counts[b]++
			if counts[b] > counts[commonest] {
				commonest = b
			}
		}
	}
	return commonest
}

func abs(n int) int { return max(n, -n) }
