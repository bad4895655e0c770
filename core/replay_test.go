package core_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cmp"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// recorder is a workbench that records runs and replays them.
type recorder struct {
	*core.Workbench
	dir string
	// ctx, if set, is that of its replays.
	ctx context.Context
}

func newRecorder(t *testing.T) recorder {
	t.Helper()
	dir := t.TempDir()
	return recorder{Workbench: testkit.Open(t, core.Options{RecordingsDir: dir}), dir: dir}
}

// open reads the one recording whose id matches a pattern.
func (w recorder) open(t *testing.T, pattern string) *recordings.Recording {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(w.dir, pattern))
	r, err := recordings.Open(strings.Join(paths, " "))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func (w recorder) record(t *testing.T, run func(*testkit.Agent)) core.Replay {
	t.Helper()
	name := fmt.Sprintf("run%x", crc32.ChecksumIEEE([]byte(t.Name())))
	agent := testkit.Connect(t, w.Workbench, core.AgentOptions{Name: name, CloseTabs: true})
	run(agent)
	agent.Close()
	r := w.open(t, "*-"+name)
	return core.Replay{ID: r.Run().ID, Steps: r.Steps(), Blobs: r, Agent: core.AgentOptions{CloseTabs: true}}
}

// replays checks how a replay ends: "same", or how its first difference begins.
func (w recorder) replays(t *testing.T, r core.Replay, want string) core.ReplayResult {
	t.Helper()
	result, err := w.Replay(cmp.Or(w.ctx, timeouts.With(t.Context(), testkit.Timeouts())), r)
	got := "same"
	if step := result.Divergence(); step != nil {
		got = fmt.Sprint(step.N, ": ", step.Differences[0])
	}
	if err != nil || !strings.HasPrefix(got, want) {
		t.Fatalf("got %s, want %s: %v\n%+v", got, want, err, result.Steps)
	}
	return result
}

func timesReceived(site *testkit.Site, request string) int {
	return len(slices.DeleteFunc(site.Received(), func(r string) bool { return r != request }))
}
