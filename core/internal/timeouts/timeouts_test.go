package timeouts

import (
	"testing"
	"time"
)

func TestSlowdownIsThreadsForEachCore(t *testing.T) {
	for load, want := range map[string][2]float64{
		"0.20 0.10 0.05 2/300 77\n":  {1, 1},
		"6.00 1.00 1.00 9/300 77\n":  {4, 3},
		"37.0 20.0 9.00 90/300 77\n": {slowest, slowest},
		"":                           {1, 1},
	} {
		now, lately := slowdowns(load, 2)
		if now != want[0] || lately != want[1] {
			t.Errorf("%q: got %v and %v, want %v", load, now, lately, want)
		}
	}
}

func TestALimitStretchesByAMinuteAtMost(t *testing.T) {
	busy := Set{slowdown: 4}
	if busy.Stretch(time.Second) != 4*time.Second || busy.Stretch(30*time.Second) != 90*time.Second {
		t.Errorf("got %s and %s", busy.Stretch(time.Second), busy.Stretch(30*time.Second))
	}
	if got := Default().Stretch(time.Second); got != time.Second {
		t.Errorf("an agent's second became %s", got)
	}
}

func TestSlowTurnsStretchAWaitUpToALimit(t *testing.T) {
	for turn, want := range map[time.Duration]time.Duration{
		50 * time.Millisecond:  time.Second,
		400 * time.Millisecond: 4 * time.Second,
		5 * time.Second:        slowest * time.Second,
	} {
		p := NewPatience(100 * time.Millisecond)
		p.last = p.began
		waited := turn
		for !p.outlastsAt(p.began.Add(waited), time.Second) {
			waited += turn
		}
		if waited != want {
			t.Errorf("turns of %s: waited %s, want %s", turn, waited, want)
		}
	}
}
