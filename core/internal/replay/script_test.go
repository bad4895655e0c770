package replay

import (
	"fmt"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

func imported(t *testing.T) []recordings.Step {
	t.Helper()
	steps, err := recordings.ImportRecorder([]byte(`{"steps":[{"type":"navigate","url":"http://localhost:80/a"},
		{"type":"click","selectors":["aria/Delete"]},{"type":"waitForExpression","expression":"true"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

func TestRisksAreFoundWhateverTheFileSays(t *testing.T) {
	t.Parallel()
	s, _ := NewScript(imported(t), 0, 0, "https://staging.test/")
	want := `[step 2: click "Delete" on https://staging.test (name) step 3: wait_for on https://staging.test (script)]`
	if got := fmt.Sprint(s.Risks()); got != want {
		t.Error(got)
	}
}

func TestOnlyTheRunsOwnOriginIsRebased(t *testing.T) {
	t.Parallel()
	s, _ := NewScript(imported(t), 0, 0, "https://staging.test")
	for text, want := range map[string]string{
		"http://localhost:80/a?b": "https://staging.test/a?b", "localhost:80": "https://staging.test",
		"http://localhost:8080/": "http://localhost:8080/", "url=http://localhost:80/a": "url=https://staging.test/a",
	} {
		if got := s.rebase(text); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestBadRangesAndBaseURLsAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		from, until int
		base        string
	}{{4, 0, ""}, {3, 2, ""}, {0, 0, "localhost:3000"}, {0, 0, "http://a.test/app"}} {
		if _, err := NewScript(imported(t), c.from, c.until, c.base); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}
