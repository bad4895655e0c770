//go:build full

package realapps_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

// This is a short round of `make apps`. Between them, the applications cover each way to run a task again.
func TestRealApplicationsInShort(t *testing.T) {
	t.Parallel()
	t.Run("gitea", func(t *testing.T) {
		t.Parallel()
		record(t, realapps.Gitea).passes(t, []string{"run.flow.yaml"})
	})
	t.Run("django", func(t *testing.T) {
		t.Parallel()
		r := record(t, realapps.Django)
		r.passes(t, []string{"run.zip", "--strict"})
		r.passesInPlaywright(t)
		wrongTotal := regressionsOf(realapps.Django)[0]
		if instead := r.catches(t, wrongTotal); instead != "" {
			t.Errorf("%s: %s", wrongTotal.name, instead)
		}
	})
	t.Run("syncthing", func(t *testing.T) {
		t.Parallel()
		r := record(t, realapps.Syncthing)
		r.passes(t, []string{"run.zip"})
		r.passesAsPlan(t)
	})
}
