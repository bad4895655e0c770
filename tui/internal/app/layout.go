package app

import (
	"image"
	"slices"

	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// area is a frame on the screen.
type area struct {
	image.Rectangle
	// pane is in view; tabs are those that share the frame.
	pane pane
	tabs []pane
	// tabEnds are the columns at which each tab's label ends.
	tabEnds []int
	// owners are the timeline's entries, a row of the screen each.
	owners []*fold.Row
}

// layout shares out r. A large terminal shows several panes beside the calls, a
// low one has them there as tabs, and a narrow one puts the tabs below.
func (s *session) layout(r image.Rectangle, screenHeight int) []area {
	all := []pane{callPane, pagePane, diffPane, networkPane, consolePane, cortexPane, screenPane}
	frame := func(r image.Rectangle, tabs ...pane) area {
		a := area{Rectangle: r, pane: tabs[0], tabs: tabs}
		if i := slices.IndexFunc(s.tabs, func(p pane) bool { return slices.Contains(tabs, p) }); i >= 0 {
			a.pane = s.tabs[i]
		}
		return a
	}
	w, h := r.Dx(), r.Dy()
	if s.zoom || h < 10 {
		if s.focus == callsPane {
			return []area{frame(r, callsPane)}
		}
		return []area{frame(r, all...)}
	}
	wide := w >= 120 && screenHeight >= 28 && h >= 18
	if !wide && w < 140 {
		calls := h * 11 / 20
		if s.focus != callsPane {
			calls = max(h/4, 4)
		}
		top, bottom := splitRows(r, calls)
		return []area{frame(top, callsPane), frame(bottom, all...)}
	}
	left, right := r, r
	left.Max.X = r.Min.X + min(w*9/20, 96)
	right.Min.X = left.Max.X
	if !wide {
		return []area{frame(left, callsPane), frame(right, all...)}
	}

	var areas []area
	tabs := []pane{callPane, pagePane, cortexPane}
	if screenHeight >= 40 {
		calls, screen := splitRows(left, h-min(h*9/20, left.Dx()*9/32+2))
		areas = []area{frame(calls, callsPane), frame(screen, screenPane)}
	} else {
		areas, tabs = []area{frame(left, callsPane)}, append(tabs, screenPane)
	}
	if s.hasDetail() {
		return append(areas, frame(right, s.focus))
	}
	// Of the three small panes, the one with the focus gets the main one's room.
	small := max(h/6, min(h/5, 5), 4)
	heights := map[pane]int{diffPane: small, networkPane: small, consolePane: small}
	main := h - 3*small
	if heights[s.focus] > 0 {
		heights[s.focus] += main / 2
		main -= main / 2
	}
	top, rest := splitRows(right, main)
	areas = append(areas, frame(top, tabs...))
	for _, p := range []pane{diffPane, networkPane, consolePane} {
		top, rest = splitRows(rest, heights[p])
		areas = append(areas, frame(top, p))
	}
	return areas
}

func splitRows(r image.Rectangle, n int) (top, bottom image.Rectangle) {
	top, bottom = r, r
	top.Max.Y = r.Min.Y + n
	bottom.Min.Y = top.Max.Y
	return top, bottom
}
