//go:build full

package realapps_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

// This is a short round of `make apps`, on its lightest application. The flow has to pass
// most of the task to reach its fault, so the other ways take only the first steps.
func TestRealApplicationsInShort(t *testing.T) {
	t.Parallel()
	r := record(t, realapps.Django)
	for _, file := range []string{"start.zip", "run.spec.js"} {
		r.home.Must("export", "run.zip", "--steps", "1-10", "-o", file)
	}
	r.passes(t, []string{"start.zip", "--strict"})
	r.passesInPlaywright(t)
	if instead := r.catches(t, wrongCount()); instead != "" {
		t.Error(instead)
	}
}
