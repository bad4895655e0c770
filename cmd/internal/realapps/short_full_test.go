//go:build full

package realapps_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

// This is a short round of `make apps`, on its lightest application.
func TestRealApplicationsInShort(t *testing.T) {
	t.Parallel()
	r := record(t, realapps.Django)
	r.passes(t, []string{"run.zip", "--strict"})
	r.passesInPlaywright(t)
	wrongTotal := regressionsOf(realapps.Django)[0]
	if instead := r.catches(t, wrongTotal); instead != "" {
		t.Errorf("%s: %s", wrongTotal.name, instead)
	}
}
