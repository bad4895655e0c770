package panes

import (
	"image"
	"slices"
)

// frame is a box on the screen.
type frame struct {
	image.Rectangle
	// tabs share the frame, and front is the one in view.
	tabs  []*slot
	front *slot
	// tabEnds are the screen's columns at which each tab's label ends.
	tabEnds []int
}

// column is frames from top to bottom.
type column []*frame

// layout shares out the room between the header and the footer.
type layout struct {
	deck *Deck
	room image.Rectangle
}

// columns go from left to right. A large terminal shows several panes beside the
// calls, a low one has them there as tabs, and a narrow one puts the tabs below.
func (l layout) columns() []column {
	d := l.deck
	width := l.room.Dx()
	height := l.room.Dy()
	others := d.panes[1:]
	onCalls := d.focus() == d.calls()
	alone := d.zoomed || height < 10
	left, right := splitColumns(l.room, min(width*9/20, 96))
	switch {
	case alone && onCalls:
		return []column{{l.frame(l.room, d.calls())}}
	case alone:
		return []column{{l.frame(l.room, others...)}}
	case width >= 120 && height >= 18 && d.Terminal.Height >= 28:
		return l.large(left, right)
	case width >= 140:
		return []column{{l.frame(left, d.calls())}, {l.frame(right, others...)}}
	}
	callsHeight := max(height/4, 4)
	if onCalls {
		callsHeight = height * 11 / 20
	}
	top, bottom := splitRows(l.room, callsHeight)
	return []column{{l.frame(top, d.calls()), l.frame(bottom, others...)}}
}

func (l layout) large(left, right image.Rectangle) []column {
	d := l.deck
	first := column{l.frame(left, d.calls())}
	main := l.panesAt(Main, UnderCalls)
	under := l.panesAt(UnderCalls)
	if d.Terminal.Height >= 40 && len(under) > 0 {
		// A 16:9 page fills the width at this height, as a cell is twice as high as wide.
		pageHeight := left.Dx()*9/32 + 2
		top, bottom := splitRows(left, left.Dy()-min(left.Dy()*9/20, pageHeight))
		first = column{l.frame(top, d.calls()), l.frame(bottom, under...)}
		main = l.panesAt(Main)
	}
	if d.detail != nil {
		return []column{first, {l.frame(right, d.focus())}}
	}
	return []column{first, l.mainAndSides(right, main)}
}

// mainAndSides gives half of the main frame's room to a side pane that has the focus.
func (l layout) mainAndSides(room image.Rectangle, main []*slot) column {
	sides := l.panesAt(Side)
	heights, total := l.sideHeights(sides, room.Dy())
	mainHeight := room.Dy() - total
	if focused := slices.Index(sides, l.deck.focus()); focused >= 0 {
		heights[focused] += mainHeight / 2
		mainHeight -= mainHeight / 2
	}
	top, rest := splitRows(room, mainHeight)
	frames := column{l.frame(top, main...)}
	for i, side := range sides {
		top, rest = splitRows(rest, heights[i])
		frames = append(frames, l.frame(top, side))
	}
	return frames
}

// sideHeights gives each side pane one row, and more in turn to those that can fill
// them, until they have half of the height.
func (l layout) sideHeights(sides []*slot, height int) (heights []int, total int) {
	const border = 2
	call := l.deck.Session.Call()
	wants := make([]int, len(sides))
	for i, side := range sides {
		if call != nil && side.Wants != nil {
			wants[i] = side.Wants(call)
		}
	}
	heights = slices.Repeat([]int{border + 1}, len(sides))
	total = len(sides) * (border + 1)
	for rows := 2; rows+border <= height/3; rows++ {
		for i := range sides {
			if wants[i] >= rows && total < (height+1)/2 {
				heights[i]++
				total++
			}
		}
	}
	return heights, total
}

func (l layout) panesAt(places ...Place) []*slot {
	return slices.DeleteFunc(slices.Clone(l.deck.panes), func(s *slot) bool { return !slices.Contains(places, s.Place) })
}

// frame puts the tab in front that had the focus last.
func (l layout) frame(r image.Rectangle, tabs ...*slot) *frame {
	for _, s := range l.deck.arrangement.recent {
		if slices.Contains(tabs, s) {
			return &frame{Rectangle: r, tabs: tabs, front: s}
		}
	}
	return &frame{Rectangle: r, tabs: tabs, front: tabs[0]}
}

func splitRows(r image.Rectangle, n int) (top, bottom image.Rectangle) {
	top = r
	top.Max.Y = r.Min.Y + n
	bottom = r
	bottom.Min.Y = top.Max.Y
	return top, bottom
}

func splitColumns(r image.Rectangle, n int) (left, right image.Rectangle) {
	left = r
	left.Max.X = r.Min.X + n
	right = r
	right.Min.X = left.Max.X
	return left, right
}
