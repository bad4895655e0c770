//go:build apps

package e2e

import "testing"

func TestTheDemoReplaysTwentyTimesInARow(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	home.Must("demo")
	for range 20 {
		home.exits(t, 0, "replay last --yes", "Same")
	}
}
