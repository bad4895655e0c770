package sources

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Before version 5, Vite's React plugin put lines for hot updates at the top of a file
// before the lines of its tags were noted: 19 in a file with components, else 3.
const (
	longPreamble  = 19
	shortPreamble = 3
)

// checkedJSX holds the place that React 18 gives against the original file, where a
// map has that. A line at which no tag opens is corrected or left out.
func (s *Scripts) checkedJSX(ctx context.Context, l *listing, place Place, tag string) Place {
	scripts, project := s.snapshot(l)
	for _, in := range slices.Backward(scripts) {
		if project.base == "" || in.path != project.base+place.File {
			continue
		}
		m := s.mapOf(ctx, l, in)
		if m == nil || len(m.contents) != 1 {
			continue
		}
		for _, content := range m.contents {
			return correctJSX(place, tag, content, m.hasPreamble())
		}
	}
	return place
}

// hasPreamble is true if a script begins with many lines that are not in the original.
// The first few may hold its imports all the same.
func (m *sourceMap) hasPreamble() bool {
	const (
		from = 6
		to   = 14
	)
	for line := from; line <= to; line++ {
		if _, err := m.find(line, math.MaxInt32); err == nil {
			return false
		}
	}
	return true
}

// correctJSX takes an empty tag to mean any.
func correctJSX(place Place, tag, content string, hasPreamble bool) Place {
	if content == "" || place.Column == 0 {
		return place
	}
	shifts := []int{0, longPreamble, shortPreamble}
	if hasPreamble {
		shifts = []int{longPreamble, 0, shortPreamble}
	}
	lines := strings.Split(content, "\n")
	for _, shift := range shifts {
		i := place.Line - shift - 1
		if i >= 0 && i < len(lines) && opensAt(lines[i], place.Column, tag) {
			place.Line -= shift
			return place
		}
	}
	return Place{File: place.File}
}

// opensAt reports whether a tag opens at a column. A capital is a component, which
// may be a variable that holds any tag's name.
func opensAt(line string, column int, tag string) bool {
	runes := []rune(line)
	if column < 1 || column >= len(runes) || runes[column-1] != '<' {
		return false
	}
	return strings.HasPrefix(string(runes[column:]), tag) || unicode.IsUpper(runes[column])
}
