//go:build full

package realapps_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

// This is a short round of `make apps`: each application gets its flow, one
// regression, and one of the other ways to run its task again.
func TestRealApplicationsInShort(t *testing.T) {
	t.Parallel()
	besides := map[string]func(*round, *testing.T) bool{
		"gitea":     (*round).passesAsPlan,
		"django":    (*round).passesInPlaywright,
		"syncthing": func(r *round, t *testing.T) bool { return r.passes(t, []string{"run.zip"}) },
	}
	for _, kind := range realapps.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			r := record(t, kind)
			r.passes(t, ways[0].args)
			planted := regressionsOf(kind)[0]
			if missed := r.catches(t, planted); missed != "" {
				t.Errorf("%s: %s", planted.name, missed)
			}
			besides[kind.Name](r, t)
		})
	}
}
