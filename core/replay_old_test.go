package core_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// The tour was recorded by the first release, which wrote no typed facts. So this
// also holds what the tools say of themselves against what is read from its words.
func TestARecordingOfTheFirstReleaseReplaysWhole(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Handle("/", http.FileServer(http.Dir("../recordings/testdata/tour-site")))
	old, err := recordings.Open("../recordings/testdata/tour")
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close()
	w := newRecorder(t)
	replay := core.Replay{ID: "tour", Steps: old.Steps(), Blobs: old, BaseURL: site.URL, Agent: core.AgentOptions{CloseTabs: true}}
	preview, err := replay.Preview()
	if err != nil {
		t.Fatal(err)
	}
	risks := strings.Join(preview.Risks, "\n")
	if strings.Count(risks, "(script)") != 2 || strings.Contains(risks, "unreadable") || strings.Contains(risks, "unknown") {
		t.Errorf("risks:\n%s", risks)
	}

	result := w.replays(t, replay, "same")

	again := w.open(t, result.Recording).Steps()
	if len(result.Steps) != 34 || len(again) != 34 {
		t.Fatalf("ran %d steps and recorded %d", len(result.Steps), len(again))
	}
	for i, ran := range result.Steps {
		was := replay.Steps[ran.N-1]
		if len(ran.Notes) > 0 {
			t.Errorf("step %d: %q", ran.N, ran.Notes)
		}
		if len(was.Reply.Outcome.Filled) > 0 {
			continue // the replay leaves out the field that failed
		}
		if factsOf(was) != factsOf(again[i]) {
			t.Errorf("step %d\nwas %s\nnow %s", ran.N, factsOf(was), factsOf(again[i]))
		}
	}
}

func factsOf(step recordings.Step) string {
	outcome := step.Reply.Outcome
	outcome.Chosen = nil // the first release did not record it
	facts, _ := json.Marshal([]any{step.Intent(), outcome})
	return strings.ReplaceAll(string(facts), step.Origin(), "")
}
