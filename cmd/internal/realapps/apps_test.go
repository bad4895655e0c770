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
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

var (
	replays = flag.Int("apps.replays", 20, "replays of each application")
	busy    = flag.Bool("apps.busy", true, "keep every core busy during the second half of them; without it, the applications run side by side")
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
type score struct {
	mu     sync.Mutex
	passed map[string]int
	tried  map[string]int
}

func (s *score) add(t *testing.T, kind string, passed bool) {
	t.Helper()
	t.Logf("%s: passed is %t", kind, passed)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tried[kind]++
	if passed {
		s.passed[kind]++
	}
}

func TestRealApplications(t *testing.T) {
	total := &score{passed: map[string]int{}, tried: map[string]int{}}
	t.Cleanup(func() {
		for _, kind := range slices.Sorted(maps.Keys(total.tried)) {
			t.Logf("%s: %d of %d", kind, total.passed[kind], total.tried[kind])
		}
		if total.tried["regressions"]-total.passed["regressions"] > *missed {
			t.Errorf("more than %d regressions did not fail at the right step", *missed)
		}
	})
	for _, kind := range realapps.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			// One application's busy cores would be the others' too.
			if !*busy {
				t.Parallel()
			}
			r := record(t, kind)
			t.Run("exports", func(t *testing.T) {
				t.Run("plan", func(t *testing.T) { total.add(t, "plan exports", r.passesAsPlan(t)) })
				t.Run("playwright", func(t *testing.T) { total.add(t, "Playwright exports", r.passesInPlaywright(t)) })
			})
			t.Run("regressions", func(t *testing.T) { plantAll(t, r, regressionsOf(kind), total) })
			t.Run("replays", func(t *testing.T) { replayAll(t, r, total) })
		})
	}
}

func plantAll(t *testing.T, r *round, regressions []regression, total *score) {
	for _, planted := range regressions {
		t.Run(planted.name, func(t *testing.T) {
			instead := r.catches(t, planted)
			total.add(t, "regressions", instead == "")
			if instead != "" {
				t.Logf("missed: %s", instead)
			}
		})
	}
}

func replayAll(t *testing.T, r *round, total *score) {
	// A test that times out prints no figures.
	const oneReplay = 2 * time.Minute
	deadline, limited := t.Deadline()
	for i := range *replays {
		if limited && time.Until(deadline) < oneReplay {
			t.Fatalf("the time ran out after %d of %d replays", i, *replays)
		}
		way := ways[i%len(ways)]
		t.Run(fmt.Sprint(i+1, " ", way.name), func(t *testing.T) {
			load := "as it is"
			if *busy && i >= (*replays+1)/2 {
				load = "busy"
				keepCoresBusy(t)
			}
			total.add(t, fmt.Sprintf("replays, %s, machine %s", way.name, load), r.passes(t, way.args))
		})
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
