// Package align lines up two sequences of steps.
package align

// Key is what is known of a step. Steps of one Kind can be paired, and those
// that also share their Detail are paired first.
type Key struct{ Kind, Detail string }

// window bounds the table, and so how far apart two runs can drift and still be
// brought together again.
const window = 1024

// Pairs returns every index of a and of b once, in order: {i, j} for a pair, and
// -1 in place of the partner of a step that has none.
func Pairs(a, b []Key) [][2]int {
	var pairs [][2]int
	var i, j int
	for i < len(a) || j < len(b) {
		if i < len(a) && j < len(b) && a[i] == b[j] {
			pairs = append(pairs, [2]int{i, j})
			i++
			j++
			continue
		}
		x := a[i:min(i+window, len(a))]
		y := b[j:min(j+window, len(b))]
		path := best(x, y)
		if i+len(x) < len(a) || j+len(y) < len(b) {
			// The far end was lined up without seeing what follows it.
			path = path[:window/2]
		}
		for _, m := range path {
			pair := [2]int{-1, -1}
			if m.takesA {
				pair[0] = i
				i++
			}
			if m.takesB {
				pair[1] = j
				j++
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// move is one row of an alignment. It takes the next step of a, of b, or of both.
type move struct{ takesA, takesB bool }

// best returns the moves of the best alignment.
func best(a, b []Key) (path []move) {
	width := len(b) + 1
	score := make([]int16, (len(a)+1)*width)
	paired := func(i, j int) int16 {
		switch rest := score[(i+1)*width+j+1]; {
		case a[i] == b[j]:
			return rest + 3
		case a[i].Kind == b[j].Kind:
			return rest + 1
		}
		return -1
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			score[i*width+j] = max(paired(i, j), score[(i+1)*width+j], score[i*width+j+1])
		}
	}
	var i, j int
	for i < len(a) || j < len(b) {
		switch here := score[i*width+j]; {
		case i < len(a) && j < len(b) && here == paired(i, j):
			path = append(path, move{takesA: true, takesB: true})
			i++
			j++
		case i < len(a) && here == score[(i+1)*width+j]:
			path = append(path, move{takesA: true})
			i++
		default:
			path = append(path, move{takesB: true})
			j++
		}
	}
	return path
}
