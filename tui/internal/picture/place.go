package picture

import (
	"image"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// reach is how many rows below its own a phrase may go to find room.
	reach = 3
	// A phrase may push its neighbours aside by this many columns before it is wrapped instead.
	lineOverhang      = 12
	paragraphOverhang = 3
	// A line shorter than shortestProse is never wrapped just to keep its place, nor is any into fewer than narrowestLane.
	shortestProse = 60
	narrowestLane = 24
)

// arrange gives each run a place among the cells. A cell is wider than most of a
// page's characters, so text moves aside, or to a row nearby, to stay whole, and
// paragraphs are wrapped anew. They spread into the margins only if text would else be lost.
func arrange(runs []recordings.TextRun, g grid, reorders bool) []*piece {
	var s *sheet
	for _, useMargins := range []bool{false, true} {
		s = &sheet{grid: g, rows: make([]row, g.cells.Y), useMargins: useMargins}
		s.fill(phrasesOf(piecesOf(runs, g, reorders)))
		if !s.lost {
			break
		}
	}
	var placed []*piece
	for y, r := range s.rows {
		placed = append(placed, r.spread(y, g.cells.X)...)
	}
	return placed
}

// sheet is the rows of cells, as they fill with phrases from the top of the page down.
type sheet struct {
	grid
	rows       []row
	useMargins bool
	// lost is true once some text has found no room.
	lost bool
}

// lane is the columns that a phrase has to itself.
type lane struct{ left, width int }

func (s *sheet) fill(phrases []*phrase) {
	for i, ph := range phrases {
		if ph.taken {
			continue
		}
		if !ph.canWrap() {
			s.place(ph)
			continue
		}
		lines := paragraphFrom(phrases[i:])
		own := s.laneOf(lines, phrases)
		if !overflows(lines, own) {
			s.place(ph)
			continue
		}
		s.wrap(joined(lines), s.firstRowFor(ph), own)
	}
}

// paragraphFrom lists the first of some phrases and the later lines of its paragraph.
func paragraphFrom(phrases []*phrase) []*phrase {
	lines := []*phrase{phrases[0]}
	paragraph := phrases[0].pieces[len(phrases[0].pieces)-1].run.Paragraph
	for _, ph := range phrases[1:] {
		// Each frame numbers its own paragraphs, so the line must be close too.
		last := lines[len(lines)-1]
		isNext := ph.middle-last.middle < 3*last.box.Dy() && ph.isInLineWith(lines[0])
		if paragraph != 0 && ph.pieces[0].run.Paragraph == paragraph && isNext && !ph.taken {
			lines = append(lines, ph)
		}
	}
	return lines
}

func overflows(lines []*phrase, own lane) bool {
	first := lines[0]
	switch {
	case own.width < narrowestLane:
		return false
	case len(lines) > 1:
		return first.width > own.width+paragraphOverhang
	}
	return first.width >= shortestProse && first.width > own.width+lineOverhang
}

// joined makes one phrase of a paragraph's lines.
func joined(lines []*phrase) *phrase {
	whole := &phrase{middle: lines[0].middle}
	for _, line := range lines {
		line.taken = true
		for _, p := range line.pieces {
			whole.add(p)
		}
	}
	return whole
}

// laneOf is the room between what stands to the left and to the right of some lines.
func (s *sheet) laneOf(lines, all []*phrase) lane {
	// Wrapped text runs on below its own box.
	const nearby = 48
	var box image.Rectangle
	for _, line := range lines {
		box = box.Union(line.box)
	}
	left := s.columnAt(box.Min.X)
	margin := 0
	right := s.cells.X
	for _, other := range all {
		switch {
		case other.middle < box.Min.Y-nearby || other.middle > box.Max.Y+nearby:
		case other.box.Min.X >= box.Max.X:
			right = min(right, other.column-1)
		case other.box.Max.X <= box.Min.X:
			margin = max(margin, other.column+other.width+2)
		}
	}
	if s.useMargins {
		left = min(left, margin)
	}
	return lane{left: left, width: right - left}
}

func (s *sheet) ownRow(ph *phrase) int {
	return max(min(s.cellAt(image.Pt(0, ph.middle)).Y, len(s.rows)-1), 0)
}

// firstRowFor is a phrase's own row, or the first below wrapped text that has run on over it.
func (s *sheet) firstRowFor(ph *phrase) int {
	own := s.ownRow(ph)
	for y := len(s.rows) - 1; y >= own; y-- {
		if slices.ContainsFunc(s.rows[y], ph.isUnderWrapped) {
			return y + 1
		}
	}
	return own
}

// place puts a phrase on its own row or one of the next. If none has room, it is
// wrapped into the room that they have.
func (s *sheet) place(ph *phrase) {
	first := s.firstRowFor(ph)
	latest := min(s.ownRow(ph)+2*reach, len(s.rows)-1)
	if first > latest {
		// The end of a paragraph gives way, as what follows it may be a button.
		first = latest
		s.lost = true
		for y := first; y < len(s.rows); y++ {
			s.rows[y] = slices.DeleteFunc(s.rows[y], ph.isUnderWrapped)
		}
	}
	for y := first; y < min(first+reach, len(s.rows)); y++ {
		if s.rows[y].takes(ph, s.cells.X) {
			s.rows[y] = append(s.rows[y], ph)
			return
		}
	}
	if s.rows[first].used()+ph.width <= s.cells.X {
		s.rows[first] = append(s.rows[first], ph)
		return
	}
	s.wrap(ph, first, lane{left: ph.column, width: s.cells.X})
}

// wrap puts a phrase on as many rows as it needs. What is left at the bottom is lost.
func (s *sheet) wrap(ph *phrase, first int, own lane) {
	box := ph.box
	for y := first; y < len(s.rows) && ph != nil; y++ {
		rest := ph.cutAt(min(own.width, s.cells.X-s.rows[y].used()))
		ph.box = box
		ph.column = own.left
		ph.wrapped = true
		if ph.width > 0 {
			s.rows[y] = append(s.rows[y], ph)
		}
		ph = rest
	}
	s.lost = s.lost || ph != nil
}

// row is the phrases on one row of cells.
type row []*phrase

func (r row) used() int {
	used := 0
	for _, ph := range r {
		used += ph.width + 1
	}
	return used
}

// takes is true if a phrase fits, and lies neither over nor under another on the page.
func (r row) takes(ph *phrase, width int) bool {
	return r.used()+ph.width <= width && !slices.ContainsFunc(r, ph.isInLineWith)
}

// spread pushes phrases to the right where they collide, and back where they then leave the page.
func (r row) spread(y, width int) []*piece {
	slices.SortStableFunc(r, func(a, b *phrase) int { return a.box.Min.X - b.box.Min.X })
	free := 0
	for _, ph := range r {
		ph.column = max(ph.column, free)
		free = ph.column + ph.width + 1
	}
	end := width
	var pieces []*piece
	for _, ph := range slices.Backward(r) {
		ph.column = min(ph.column, end-ph.width)
		end = ph.column - 1
		x := ph.column
		for _, p := range ph.pieces {
			if p.spaced {
				x++
			}
			p.at = image.Pt(x, y)
			x += p.width
		}
		pieces = append(pieces, ph.pieces...)
	}
	return pieces
}
