package align

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestEveryStepAppearsOnceAndSurvivorsArePaired(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 4))
	for _, size := range []int{0, 1, 7, 60, 3000} {
		var a, b []Key
		survivors := 0
		for i := range size {
			key := Key{fmt.Sprint(rng.IntN(3)), fmt.Sprint(i)}
			switch rng.IntN(20) {
			case 0:
				a = append(a, key)
			case 1:
				b = append(b, key)
			default:
				a, b, survivors = append(a, key), append(b, key), survivors+1
			}
		}
		var next [2]int
		for _, pair := range Pairs(a, b) {
			for side, i := range pair {
				if i >= 0 && i != next[side] {
					t.Fatalf("size %d: index %d follows %d", size, i, next[side]-1)
				} else if i >= 0 {
					next[side]++
				}
			}
			if pair[0] >= 0 && pair[1] >= 0 && a[pair[0]] == b[pair[1]] {
				survivors--
			}
		}
		if next != [2]int{len(a), len(b)} || survivors != 0 {
			t.Errorf("size %d: reached %v, %d left unpaired", size, next, survivors)
		}
	}
}
