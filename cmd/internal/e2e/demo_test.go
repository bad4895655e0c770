package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheDemoWithoutChromeSaysHowToGetIt(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "chrome")
	if out := NewHome(t).Run("demo", "--chrome", missing); out.Exit == 0 || !strings.Contains(out.Stderr, missing) {
		t.Errorf("got %+v", out)
	}
}
