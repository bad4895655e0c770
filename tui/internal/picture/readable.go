package picture

import (
	"image"
	"image/color"

	"github.com/charmbracelet/colorprofile"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Text is read best where a cell stands for 8 by 16 CSS pixels. A page that nearly
// fits is squeezed, and one that has room to spare is stretched, within these bounds.
var (
	readingCell  = image.Pt(8, 16)
	largestCell  = image.Pt(9, 21)
	smallestCell = image.Pt(6, 14)
)

// grid lays cells over a whole viewport.
type grid struct{ page, cells image.Point }

func newGrid(page, room image.Point) grid {
	along := func(pixels, room, smallest, reading, largest int) int {
		if pixels > room*largest {
			return pixels / reading
		}
		return max(min(room, pixels/smallest), 1)
	}
	return grid{page: page, cells: image.Pt(
		along(page.X, room.X, smallestCell.X, readingCell.X, largestCell.X),
		along(page.Y, room.Y, smallestCell.Y, readingCell.Y, largestCell.Y),
	)}
}

// cellAt is the cell that a point is in.
func (g grid) cellAt(p image.Point) image.Point {
	return image.Pt(p.X*g.cells.X/g.page.X, p.Y*g.cells.Y/g.page.Y)
}

// columnAt is the column that begins nearest to x.
func (g grid) columnAt(x int) int { return (2*x*g.cells.X + g.page.X) / (2 * g.page.X) }

// pixels is the part of the page that some cells stand for.
func (g grid) pixels(cells image.Rectangle) image.Rectangle {
	corner := func(p image.Point) image.Point { return image.Pt(p.X*g.page.X/g.cells.X, p.Y*g.page.Y/g.cells.Y) }
	return image.Rectangle{Min: corner(cells.Min), Max: corner(cells.Max)}
}

// halves is the grid of half cells.
func (g grid) halves() grid { return grid{page: g.page, cells: image.Pt(g.cells.X, 2*g.cells.Y)} }

// cover is the cells that a part of the page touches.
func (g grid) cover(r image.Rectangle) image.Rectangle {
	if r.Empty() {
		return image.Rectangle{}
	}
	one := image.Pt(1, 1)
	return image.Rectangle{Min: g.cellAt(r.Min), Max: g.cellAt(r.Max.Sub(one)).Add(one)}
}

// window is the cells to show: those around a part of the page, or else those from where the text begins.
func (g grid) window(room image.Point, around image.Rectangle, runs []recordings.TextRun) image.Rectangle {
	size := image.Pt(min(room.X, g.cells.X), min(room.Y, g.cells.Y))
	corner := g.cellAt(Middle(around)).Sub(size.Div(2))
	if around.Empty() {
		var text image.Rectangle
		for _, run := range runs {
			text = text.Union(Rect(run.Box))
		}
		corner = g.cellAt(text.Min).Sub(image.Pt(3, 1))
	} else if g.cover(around).Dx() > size.X {
		// The start of a wide field or heading says more than its middle.
		corner.X = g.cellAt(around.Min).X - 2
	} else if around.Dx() > 1 {
		// What stands before an element on its line says which one it is. A mere point is where the user has panned to.
		start := min(corner.X, g.cellAt(lineStart(around, runs)).X-2)
		corner.X = max(start, min(corner.X, g.cover(around).Max.X+3-size.X))
	}
	corner.X = max(min(corner.X, g.cells.X-size.X), 0)
	corner.Y = max(min(corner.Y, g.cells.Y-size.Y), 0)
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// lineStart is where the text on an element's line begins.
func lineStart(element image.Rectangle, runs []recordings.TextRun) image.Point {
	start := element.Min
	for _, run := range runs {
		box := Rect(run.Box)
		if box.Min.Y < element.Max.Y && box.Max.Y > element.Min.Y {
			start.X = min(start.X, box.Min.X)
		}
	}
	return start
}

// canvas is the part of a page that is being drawn.
type canvas struct {
	grid
	colours  sampler
	swatches swatches
	layout   recordings.Layout
	spec     Spec
	// window is in cells of the grid. cells and points count from its corner.
	window image.Rectangle
	cells  [][]draw.Cell
	points map[image.Point]image.Point
}

// readable draws a page's text over its colours.
func readable(src image.Image, layout recordings.Layout, spec Spec) *Picture {
	page := image.Pt(layout.Width, layout.Height)
	room := image.Pt(max(spec.Cols, 1), max(spec.Rows, 1))
	c := &canvas{
		grid:    newGrid(page, room),
		colours: sampler{src: src, page: page},
		layout:  layout,
		spec:    spec,
		points:  map[image.Point]image.Point{},
	}
	c.window = c.grid.window(room, spec.Around, layout.Runs)
	pieces := arrange(layout.Runs, c.grid, spec.Reorders)
	c.paintBackground(pieces)
	for _, p := range pieces {
		c.write(p)
	}
	return &Picture{
		Cols:   c.window.Dx(),
		Lines:  linesOf(c.cells),
		Page:   image.Rectangle{Max: page},
		Window: c.pixels(c.window),
		points: c.points,
	}
}

// backgroundOf is the colour behind some text. Large, bold glyphs can outnumber
// it inside their box, so the rows at its top and bottom count for more.
func (c *canvas) backgroundOf(box image.Rectangle) color.RGBA {
	samples := c.colours.samples(nil, box, 5)
	samples = c.colours.samples(samples, image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+2), 3)
	samples = c.colours.samples(samples, image.Rect(box.Min.X, box.Max.Y-2, box.Max.X, box.Max.Y), 3)
	inside := commonest(samples)
	// JPEG tints what is close to glyphs, so the colour further out is the truer one, if it is the same.
	outside := commonest(c.colours.samples(nil, image.Rect(box.Max.X+8, box.Min.Y, box.Max.X+24, box.Max.Y), 3))
	if isAlike(inside, outside, 16) {
		return c.swatches.match(outside)
	}
	return c.swatches.match(inside)
}

func (c *canvas) paintBackground(pieces []*piece) {
	halves := c.halves()
	corner := image.Pt(c.window.Min.X, 2*c.window.Min.Y)
	img := image.NewRGBA(image.Rect(0, 0, c.window.Dx(), 2*c.window.Dy()))
	var buffer [16]color.RGBA
	// fill gives the half cells whose middle is in a part of the page a colour each.
	fill := func(part image.Rectangle, colourOf func(image.Rectangle) color.RGBA) {
		cells := halves.cover(part).Sub(corner).Intersect(img.Rect)
		for y := cells.Min.Y; y < cells.Max.Y; y++ {
			for x := cells.Min.X; x < cells.Max.X; x++ {
				area := halves.pixels(image.Rect(x, y, x+1, y+1).Add(corner))
				if Middle(area).In(part) {
					img.SetRGBA(x, y, colourOf(area))
				}
			}
		}
	}
	fill(image.Rectangle{Max: c.page}, func(area image.Rectangle) color.RGBA {
		return c.swatches.match(commonest(c.colours.samples(buffer[:0], area, 4)))
	})
	for _, photo := range c.layout.Images {
		fill(Rect(photo), func(area image.Rectangle) color.RGBA { return meanOf(c.colours.samples(buffer[:0], area, 4)) })
	}
	for _, p := range pieces {
		p.background = c.backgroundOf(p.box)
		fill(p.box, func(image.Rectangle) color.RGBA { return p.background })
	}
	if c.spec.Profile < colorprofile.ANSI {
		c.cells = paleShades(img)
		c.frame(c.markedCells(pieces))
		return
	}
	marked := c.markedCells(pieces)
	mark := image.Rect(marked.Min.X, 2*marked.Min.Y, marked.Max.X, 2*marked.Max.Y)
	c.cells = halfBlocks(img, mark, c.spec.Profile)
	for _, row := range c.cells {
		for x, cell := range row {
			if cell.Fore == cell.Back {
				row[x] = draw.Cell{Text: " ", Look: draw.Look{Back: cell.Back}}
			}
		}
	}
}

// markedCells are those of the marked element and of its text, from the window's corner.
func (c *canvas) markedCells(pieces []*piece) image.Rectangle {
	mark := c.spec.Mark
	if mark.Empty() {
		return image.Rectangle{}
	}
	// The outline goes around the cells, so it takes the place of the element's own edge.
	inner := image.Rect(mark.Min.X+3, mark.Min.Y+8, mark.Max.X-3, mark.Max.Y-8)
	if mark.Dx() <= 6 || mark.Dy() <= 26 {
		inner = image.Rect(mark.Min.X, Middle(mark).Y, mark.Max.X, Middle(mark).Y+1)
	}
	cells := c.cover(inner)
	for _, p := range pieces {
		if Middle(p.box).In(mark) {
			cells = cells.Union(image.Rect(p.at.X, p.at.Y, p.at.X+p.width, p.at.Y+1))
		}
	}
	return cells.Sub(c.window.Min)
}

const paleShade = "░"

// paleShades leaves the paper blank and shades all else lightly, so that text stands out.
func paleShades(img *image.RGBA) [][]draw.Cell {
	cells := shades(img, image.Rectangle{})
	for _, row := range cells {
		for x, cell := range row {
			row[x].Text = paleShade
			if cell.Text == " " || cell.Text == "░" {
				row[x].Text = " "
			}
		}
	}
	return cells
}

// frame draws # around some cells, for a terminal without colours.
func (c *canvas) frame(inner image.Rectangle) {
	if inner.Empty() {
		return
	}
	outer := inner.Inset(-1).Intersect(c.window.Sub(c.window.Min))
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			if !image.Pt(x, y).In(inner) {
				c.cells[y][x].Text = "#"
			}
		}
	}
}

// write puts a piece's characters into the cells that are in the window.
func (c *canvas) write(p *piece) {
	at := p.at.Sub(c.window.Min)
	if at.Y < 0 || at.Y >= len(c.cells) {
		return
	}
	row := c.cells[at.Y]
	look := textLook(parseColour(p.run.Color), p.background, c.spec.Profile)
	look.Bold = p.run.Bold
	look.Underline = p.isField()
	if p.spaced && at.X > 0 && at.X <= len(row) {
		row[at.X-1] = draw.Cell{Text: " ", Look: draw.Look{Back: look.Back}}
	}
	for _, x := range []int{at.X - 1, at.X + p.width} {
		// Without colours, words are lost in the shading that touches them.
		if x >= 0 && x < len(row) && row[x].Text == paleShade && c.spec.Profile < colorprofile.ANSI {
			row[x].Text = " "
		}
	}
	column := 0
	for i, g := range p.glyphs {
		x := at.X + column
		column += g.width
		if x < 0 || x+g.width > len(row) {
			continue
		}
		look.Reverse = p.hasCaret && i == p.caret
		for extra := range g.width {
			row[x+extra] = draw.Cell{Look: look}
			c.points[image.Pt(x+extra, at.Y)] = image.Pt(p.box.Min.X+(2*column-g.width)*p.box.Dx()/(2*p.width), Middle(p.box).Y)
		}
		row[x].Text = g.text
	}
}
