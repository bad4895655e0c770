package transcript

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/recordings"
)

// The samples are from Claude Code 2.1.358 and Codex 0.177.3, run against a mock model.
// Their long texts are cut, and the lines that set the model up are left out.
var samples = []struct {
	name, path string
	call       Call
	cached     int
}{
	{name: "claude", path: "projects/-home-me-shop/1fe69d67.jsonl", call: Call{ID: "toolu_2"}, cached: 3100},
	{name: "claude", path: "projects/-home-me-shop/1fe69d67/subagents/agent-a1.jsonl", call: Call{ID: "toolu_2"}, cached: 3100},
	{name: "codex", path: "sessions/2026/12/29/rollout-2026-12-29T05-12-09-01a2c036.jsonl", call: Call{ID: "call_2", Thread: "01a2c036"}, cached: 3000},
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// lookOnce does not wait for more to be written.
func lookOnce(f *Follower, call Call) (recordings.Thought, bool) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return f.Await(ctx, call)
}

func TestACallIsFoundAsItsTranscriptGrows(t *testing.T) {
	t.Parallel()
	want := recordings.Thought{
		Asked:     "Tidy up the orders.",
		Reasoning: "Beta looks like a test order.",
		Said:      "Beta is a test order, so I will delete it.",
	}
	for _, sample := range samples {
		whole, err := os.ReadFile("testdata/" + sample.name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		home := filepath.Join(t.TempDir(), "a [home]")
		f := &Follower{Homes: Homes{Claude: home, Codex: home}}
		path := filepath.Join(home, sample.path)
		midLine := bytes.LastIndex(whole[:bytes.Index(whole, []byte(want.Said))], []byte("\n")) + 20
		write(t, path, whole[:midLine])
		first := Call{ID: sample.call.ID[:len(sample.call.ID)-1] + "1", Thread: sample.call.Thread}
		if got, _ := lookOnce(f, first); got.Said != "I will open the orders." || got.Usage.Output != 57 {
			t.Errorf("%s: the first call has %+v", sample.path, got)
		}
		write(t, path, whole)
		got, _ := f.Await(t.Context(), sample.call)
		want.Usage = recordings.Usage{Input: 3512, Cached: sample.cached, Output: 58}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", sample.path, diff)
		}
	}
}

func TestAnUnknownShapeGivesNothing(t *testing.T) {
	t.Parallel()
	for _, sample := range samples {
		home := t.TempDir()
		f := &Follower{Homes: Homes{Claude: home, Codex: home}}
		for _, text := range []string{"", "\xff{\n", `{"type":"assistant","message":7,"payload":[],"id":"` + sample.call.ID + "\"}\n"} {
			write(t, filepath.Join(home, sample.path), []byte(text))
			if got, found := lookOnce(f, sample.call); found {
				t.Errorf("%q gives %+v", text, got)
			}
		}
	}
}

func TestCallsOfOneResponseShareNoTokens(t *testing.T) {
	t.Parallel()
	var c conversation
	for _, id := range []string{"a", "b"} {
		parseClaude(&c, []byte(`{"type":"assistant","message":{"id":"m","content":[{"type":"tool_use","id":"`+id+`"}],"usage":{"output_tokens":9}}}`))
	}
	if c.calls["a"].Usage.Output != 9 || c.calls["b"].Usage.Output != 0 || !c.calls["b"].counted {
		t.Errorf("%+v and %+v", c.calls["a"], c.calls["b"])
	}
}
