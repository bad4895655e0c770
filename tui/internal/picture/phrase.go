package picture

import (
	"image"
	"image/color"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/bidi"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// iconSign stands for a control that shows no text.
const iconSign = "◈"

// glyph is what a terminal draws in one or two columns.
type glyph struct {
	text  string
	width int
}

// piece is a run, or a part of one, with its place among the cells.
type piece struct {
	run    recordings.TextRun
	box    image.Rectangle
	glyphs []glyph
	width  int
	// caret is the glyph that stands for the caret.
	caret    int
	hasCaret bool

	at image.Point
	// spaced is true if a space parts it from the text before it.
	spaced     bool
	background color.RGBA
}

func (p *piece) isField() bool {
	return p.run.Kind == recordings.RunField || p.run.Kind == recordings.RunPlaceholder || p.run.Kind == recordings.RunSelect
}

func glyphsOf(text string) []glyph {
	var glyphs []glyph
	for text != "" {
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		if width > 0 {
			glyphs = append(glyphs, glyph{text: cluster, width: width})
		}
	}
	return glyphs
}

func widthOf(glyphs []glyph) int {
	width := 0
	for _, g := range glyphs {
		width += g.width
	}
	return width
}

// visualOrder gives a line's glyphs from left to right.
func visualOrder(text string, rtl bool) []glyph {
	var paragraph bidi.Paragraph
	var options []bidi.Option
	if rtl {
		options = append(options, bidi.DefaultDirection(bidi.RightToLeft))
	}
	if !strings.ContainsFunc(text, isRightToLeft) {
		return glyphsOf(text)
	}
	_, _ = paragraph.SetString(text, options...) // Order fails too
	order, err := paragraph.Order()
	if err != nil {
		return glyphsOf(text)
	}
	var runs [][]glyph
	for i := range order.NumRuns() {
		run := order.Run(i)
		glyphs := glyphsOf(run.String())
		if run.Direction() == bidi.RightToLeft {
			glyphs = glyphsOf(mirrored.Replace(run.String()))
			slices.Reverse(glyphs)
		}
		runs = append(runs, glyphs)
	}
	if rtl || !strings.ContainsFunc(text, isLeftToRight) {
		slices.Reverse(runs)
	}
	return slices.Concat(runs...)
}

var mirrored = strings.NewReplacer("(", ")", ")", "(", "[", "]", "]", "[", "<", ">", ">", "<", "«", "»", "»", "«")

func isRightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

func isLeftToRight(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.L
}

// piecesOf makes a piece of each run that shows something.
func piecesOf(runs []recordings.TextRun, g grid, reorders bool) []*piece {
	var pieces []*piece
	for _, run := range runs {
		p := newPiece(run, g, reorders)
		if p.width > 0 && p.box.Overlaps(image.Rectangle{Max: g.page}) {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// newPiece gives a run its glyphs and the column that it would like.
func newPiece(run recordings.TextRun, g grid, reorders bool) *piece {
	p := &piece{run: run, box: Rect(run.Box)}
	text := draw.Plain(run.Shown())
	if run.Kind == recordings.RunIcon {
		text = iconSign
	}
	p.glyphs = glyphsOf(text)
	if !reorders {
		p.glyphs = visualOrder(text, run.RTL)
	}
	p.at.X = g.columnAt(p.box.Min.X)
	room := min(g.columnAt(p.box.Max.X)-p.at.X, g.cells.X)
	if p.isField() {
		p.fitField(max(room, 2))
	}
	p.width = widthOf(p.glyphs)
	switch {
	case run.Kind == recordings.RunIcon || run.Kind == recordings.RunButton:
		p.at.X += (room - p.width) / 2
	case run.RTL:
		p.at.X += room - p.width
	}
	return p
}

// fitField makes a field's glyphs as wide as the field, with its caret or its arrow.
func (p *piece) fitField(room int) {
	blank := glyph{text: " ", width: 1}
	isSelect := p.run.Kind == recordings.RunSelect
	typing := p.run.Focused && p.run.Kind == recordings.RunField
	// Text that fits the field on the page may need more room in cells.
	most := room*4/3 + 1
	for widthOf(p.glyphs[:min(len(p.glyphs), most+1)]) > most {
		if typing {
			p.glyphs = p.glyphs[max(len(p.glyphs)-most, 1):]
		} else {
			p.glyphs = p.glyphs[:min(len(p.glyphs)-1, most)]
		}
	}
	p.hasCaret = p.run.Focused
	var end []glyph
	if typing {
		p.caret = len(p.glyphs)
		p.glyphs = append(p.glyphs, blank)
	} else if isSelect {
		end = []glyph{blank, {text: "▾", width: 1}}
	}
	padding := slices.Repeat([]glyph{blank}, max(room-widthOf(p.glyphs)-len(end), 0))
	if p.run.RTL {
		p.glyphs = slices.Concat(end, padding, p.glyphs)
		p.caret = max(len(padding)-1, 0)
		return
	}
	p.glyphs = slices.Concat(p.glyphs, padding, end)
}

// phrase is pieces that follow each other closely on a line of the page, and stay together.
type phrase struct {
	pieces []*piece
	box    image.Rectangle
	// middle is the height of its line.
	middle int
	// column is where it begins, and width counts its spaces too.
	column, width int
	// taken is true once it has joined the line above, and wrapped of a row of a longer text.
	taken, wrapped bool
}

// isInLineWith is true if one phrase lies over or under the other on the page.
func (ph *phrase) isInLineWith(other *phrase) bool {
	return ph.box.Min.X < other.box.Max.X && other.box.Min.X < ph.box.Max.X
}

func (ph *phrase) isUnderWrapped(other *phrase) bool {
	return other.wrapped && other.middle < ph.middle && ph.isInLineWith(other)
}

// canWrap is true of a long line of text that is read from the left.
func (ph *phrase) canWrap() bool {
	return ph.width > narrowestLane && !slices.ContainsFunc(ph.pieces, func(p *piece) bool { return p.run.RTL || p.isField() })
}

// phrasesOf groups pieces, and lists the phrases from the top of the page down.
func phrasesOf(pieces []*piece) []*phrase {
	const sameLine, widestSpace = 5, 12
	slices.SortStableFunc(pieces, func(a, b *piece) int { return Middle(a.box).Y - Middle(b.box).Y })
	var phrases []*phrase
	for len(pieces) > 0 {
		middle := Middle(pieces[0].box).Y
		n := sort.Search(len(pieces), func(i int) bool { return Middle(pieces[i].box).Y > middle+sameLine })
		line := pieces[:n]
		pieces = pieces[n:]
		middle = Middle(line[n/2].box).Y
		slices.SortStableFunc(line, func(a, b *piece) int { return a.box.Min.X - b.box.Min.X })
		var current *phrase
		for _, p := range line {
			if current == nil || p.box.Min.X-current.box.Max.X > widestSpace {
				current = &phrase{middle: middle, column: p.at.X}
				phrases = append(phrases, current)
			}
			current.add(p)
		}
	}
	return phrases
}

func (ph *phrase) add(p *piece) {
	if len(ph.pieces) > 0 {
		last := ph.pieces[len(ph.pieces)-1]
		startsLine := Middle(p.box).Y > last.box.Max.Y
		p.spaced = p.box.Min.X-last.box.Max.X >= 2 || startsLine || p.run.Kind != "" || last.run.Kind != ""
	}
	if p.spaced {
		ph.width++
	}
	ph.width += p.width
	ph.pieces = append(ph.pieces, p)
	ph.box = ph.box.Union(p.box)
}

// cutAt keeps the words that fit in width columns, and returns the rest, or nil.
func (ph *phrase) cutAt(width int) *phrase {
	pieces := ph.pieces
	rest := &phrase{middle: ph.middle, column: ph.column}
	*ph = phrase{middle: ph.middle, column: ph.column}
	for _, p := range pieces {
		room := width - ph.width - 1
		p.spaced = false
		if len(rest.pieces) > 0 {
			rest.add(p)
			continue
		}
		tail := p.cutAt(room)
		if p.width > 0 {
			ph.add(p)
		}
		if tail != nil {
			rest.add(tail)
		}
	}
	if len(rest.pieces) == 0 {
		return nil
	}
	return rest
}

// cutAt keeps what fits in width columns, up to a space if there is one, and returns the rest, or nil.
func (p *piece) cutAt(width int) *piece {
	if p.width <= width {
		return nil
	}
	var fit, space, used int
	for ; used+p.glyphs[fit].width <= width; fit++ {
		used += p.glyphs[fit].width
		if p.glyphs[fit].text == " " {
			space = fit + 1
		}
	}
	const longestWord = 24
	if fit-space < longestWord {
		fit = space
	}
	tail := *p
	tail.glyphs = p.glyphs[fit:]
	tail.width = widthOf(tail.glyphs)
	tail.caret -= fit
	tail.box.Min.X += p.box.Dx() * (p.width - tail.width) / p.width
	p.glyphs = p.glyphs[:fit]
	p.width -= tail.width
	p.box.Max.X = tail.box.Min.X
	return &tail
}
