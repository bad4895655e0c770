//go:build apps

package realapps_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

var (
	replays = flag.Int("apps.replays", 20, "replays of each application")
	busy    = flag.Bool("apps.busy", true, "keep every core busy during the second half of them")
	missed  = flag.Int("apps.missed", 1, "regressions that may be missed")
)

// ways are the ways in which a run is replayed, as arguments of `pitwall replay`.
var ways = []struct {
	name string
	args []string
}{
	{name: "flow", args: []string{"run.flow.yaml"}},
	{name: "strict", args: []string{"run.zip", "--strict"}},
	{name: "flow", args: []string{"run.flow.yaml"}},
	{name: "recording", args: []string{"run.zip"}},
}

// score counts passes and tries by the kind of try.
type score map[string][2]int

func (s score) add(kind string, passed bool) {
	count := s[kind]
	if passed {
		count[0]++
	}
	count[1]++
	s[kind] = count
}

func TestRealApplications(t *testing.T) {
	total := score{}
	for _, kind := range realapps.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			r := record(t, kind)
			t.Run("exports", func(t *testing.T) {
				t.Run("plan", func(t *testing.T) { total.add("plan exports", r.passesAsPlan(t)) })
				t.Run("playwright", func(t *testing.T) { total.add("Playwright exports", r.passesInPlaywright(t)) })
			})
			t.Run("regressions", func(t *testing.T) {
				for _, planted := range regressionsOf(kind) {
					t.Run(planted.name, func(t *testing.T) {
						instead := r.catches(t, planted)
						total.add("regressions", instead == "")
						if instead != "" {
							t.Logf("missed: %s", instead)
						}
					})
				}
			})
			t.Run("replays", func(t *testing.T) {
				for i := range *replays {
					way := ways[i%len(ways)]
					t.Run(fmt.Sprint(i+1, " ", way.name), func(t *testing.T) {
						load := "as it is"
						if *busy && i >= (*replays+1)/2 {
							load = "busy"
							keepCoresBusy(t)
						}
						total.add(fmt.Sprintf("replays, %s, machine %s", way.name, load), r.passes(t, way.args))
					})
				}
			})
		})
	}
	for _, kind := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%s: %d of %d", kind, total[kind][0], total[kind][1])
	}
	caught := total["regressions"]
	if caught[1]-caught[0] > *missed {
		t.Errorf("only %d of %d regressions failed at the right step", caught[0], caught[1])
	}
}

// keepCoresBusy spins on every core until the test ends.
func keepCoresBusy(t *testing.T) {
	// The proxy runs in this process, and needs threads of its own.
	threads := runtime.GOMAXPROCS(3 * runtime.NumCPU())
	ctx, cancel := context.WithCancel(t.Context())
	var spinners sync.WaitGroup
	for range runtime.NumCPU() {
		spinners.Go(func() {
			for ctx.Err() == nil {
				continue
			}
		})
	}
	t.Cleanup(func() {
		cancel()
		spinners.Wait()
		runtime.GOMAXPROCS(threads)
	})
}
